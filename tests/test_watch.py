"""Watching a program's loops, with no GPU. ADVISOR_TEST_PYTHONS may list other Pythons to run these in."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import advisor
from advisor import marks
from advisor.collect.watch.loops import Step, Work
from advisor.collect.watch.summary import whole_periods
from advisor.collect.watch.work import work_in

PYTHONS = [sys.executable, *os.environ.get("ADVISOR_TEST_PYTHONS", "").split()]
# Each call of work() stands for a launch, and waits until the sampler has seen its caller.
WATCH = """
import json, runpy, sys, time, types
from advisor.collect.agent.sites import SiteFinder
from advisor.collect.watch.loops import Work
from advisor.collect.watch.summary import summary_of
from advisor.collect.watch.watcher import Watcher

def work(sign="gpu", seconds=0.0002, samples=None):
    while not (watcher.tracker.knows(sys._getframe(1).f_code) or watcher.tracker.is_marked):
        time.sleep(0.002)
    watcher.tracker.note("gpu")
    watcher.tracker.note_update() if sign == "optimizer" else watcher.tracker.note(sign)
    if samples:
        watcher.tracker.visits[-1].work = Work(samples, "sample")
    time.sleep(seconds)

def fail(error):
    print(repr(error))

observer = types.SimpleNamespace(on_step=lambda *_: None, on_loops_left=lambda: None)
watcher = Watcher(observer, SiteFinder("$^"), lambda: 0, fail)
interval = sys.getswitchinterval()
watcher.start()
watcher.start_timing()
runpy.run_path("app.py", {"work": work, "watcher": watcher}, "__main__")
watcher.stop()
while sys.getswitchinterval() != interval:
    time.sleep(0.002)
assert sys.gettrace() is None
print(json.dumps(list(summary_of(watcher, True).kinds.values())))
"""


@pytest.fixture(params=PYTHONS, ids=lambda path: "this" if path == sys.executable else path)
def kinds_of(request, tmp_path):
    def run(script):
        (tmp_path / "site-packages").mkdir()
        (tmp_path / "site-packages/watching.py").write_text(WATCH)
        (tmp_path / "app.py").write_text("work(seconds=0.05)\n" + textwrap.dedent(script).lstrip("\n"))
        command, variables = [request.param, "site-packages/watching.py"], {**os.environ, "PYTHONPATH": str(ROOT)}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return {kind["name"]: kind for kind in json.loads(done.stdout)}

    return run


def outline(kinds):
    return {name: (kind["parent"], kind["count"]) for name, kind in kinds.items()}


@pytest.mark.parametrize(
    "script",
    [
        "for _ in range(20):\n    work()",
        "for _ in range(20): work()",
        "for _ in zip(\n    range(20),\n    range(30),\n):\n    work(\n        'gpu',\n    )",
        "n = 0\nwhile n < 20:\n    n += 1\n    work()",
        "n = 0\nwhile True:\n    if n == 20:\n        break\n    n += 1\n    work()",
        "for n in range(20):\n    try:\n        work()\n        1 / (n % 2)\n    except Exception:\n        continue",
        "def some():\n    for n in range(20):\n        yield n\nfor _ in some():\n    [work() for _ in ()], work()",
        "for _ in range(20):\n    for layer in work, work, work:\n        layer()",
    ],
    ids=["for", "one line", "many lines", "while", "break", "continue", "generator", "layers"],
)
def test_each_form_of_loop_is_counted(kinds_of, script):
    assert outline(kinds_of(script + "\n")) == {"step": (None, 20)}


def test_micro_batches_nest_in_a_step_and_epochs_only_arrange_them(kinds_of):
    kinds = kinds_of(
        """
        for epoch in range(2):
            for batch in range(6):
                for part in range(4):
                    work("backward", 0.002)
                for parameter in range(3):
                    work(seconds=0)
                work("optimizer")
        """
    )
    assert outline(kinds) == {"train": (None, 12), "micro-batch": ("train", 48)}


def test_an_update_in_the_last_micro_batch_belongs_to_the_loop_around_it(kinds_of):
    kinds = kinds_of(
        """
        for step in range(8):
            for part in range(3):
                work("backward")
                if part == 2:
                    work("optimizer")
        """
    )
    assert outline(kinds) == {"train": (None, 8), "micro-batch": ("train", 24)}


def test_a_rollout_and_its_updates_are_one_iteration(kinds_of):
    kinds = kinds_of(
        """
        for iteration in range(5):
            for move in range(10):
                work("model", 0.002, samples=8)
            work("model", samples=8)
            for epoch in range(2):
                for batch in range(4):
                    work("model", samples=20), work("optimizer", 0.002)
        """
    )
    assert outline(kinds) == {"iteration": (None, 5), "rollout": ("iteration", 50), "update": ("iteration", 40)}
    assert set(kinds["iteration"]["units"]) == {80}


def test_an_epoch_of_two_batches_holds_the_train_steps(kinds_of):
    kinds = kinds_of(
        """
        def train():
            for batch in range(2):
                work("loader"), work("model", 0.002), work("optimizer")
        def evaluate():
            for batch in range(3):
                work("loader"), work("model", 0.002)
        for epoch in range(8):
            work()
            train(), evaluate()
        """
    )
    assert {name: kind["parent"] for name, kind in kinds.items()} == {
        "epoch": None,
        "train": "epoch",
        "evaluate": "epoch",
    }


def test_a_trainers_loop_that_is_found_late_takes_the_updates_and_adds_up_its_batches(kinds_of):
    kinds = kinds_of(
        """
        from advisor.collect.watch.loops import Work
        def epoch():
            for batch in range(10):
                work("gpu")
                watcher.tracker.note_batch(1, Work(4, "sample")), watcher.tracker.note_batch(1, Work(4, "sample"))
                watcher.tracker.note_batch(2, Work(100, "sample"))
                work("optimizer")
        for number in range(3):
            if not number:
                work("optimizer")  # as the first steps of `epoch` look before it is followed
            epoch()
        """
    )
    assert list(kinds) == ["train"] and kinds["train"]["site"][1] == 4 and set(kinds["train"]["units"]) == {8}


def test_a_librarys_function_that_fills_every_step_is_not_taken_for_one_long_call(kinds_of):
    kinds = kinds_of(
        """
        library = {}
        source = "import time\\ndef walk():\\n    for _ in range(10):\\n        time.sleep(0.001)"
        exec(compile(source, "/site-packages/library.py", "exec"), library)
        for _ in range(80):
            work(seconds=0)
            library["walk"]()
        assert not watcher.tracker.knows(library["walk"].__code__)
        """
    )
    assert outline(kinds) == {"step": (None, 80)}


def test_an_evaluation_now_and_then_is_a_kind_beside_training_and_no_part_of_its_time(kinds_of):
    kinds = kinds_of(
        """
        def evaluate():
            work(seconds=0.05)
            for batch in range(5):
                work("model", 0.06)
        for step in range(12):
            work("optimizer")
            if step % 6 == 3:
                evaluate()
        """
    )
    assert outline(kinds) == {"train": (None, 12), "evaluate": (None, 10)}
    assert max(kinds["train"]["durations_ns"]) < min(kinds["evaluate"]["durations_ns"]) * 5


BEHIND_A_WRAPPER = """
    def wrapper():
        evaluate()
    def evaluate():
        for _ in range(3):
            work("model", {seconds})
    for step in range({steps}):
        work("optimizer", 0.01)
        if step % {every} == {every} - 1:
            wrapper()
    """


def test_a_short_loop_of_every_step_is_no_kind_though_most_of_its_visits_go_unseen(kinds_of):
    assert list(kinds_of(BEHIND_A_WRAPPER.format(seconds=0.0005, steps=200, every=1))) == ["train"]


def test_an_evaluation_behind_a_wrapper_is_still_a_kind(kinds_of):
    assert list(kinds_of(BEHIND_A_WRAPPER.format(seconds=0.2, steps=12, every=6))) == ["train", "evaluate"]


def test_a_generation_has_a_prefill_and_tokens(kinds_of):
    kinds = kinds_of(
        """
        def generate():
            work("model", 0.03)
            for token in range(6):
                work("model", 0.005)
        generate()
        for prompt in range(5):
            generate()
        """
    )
    assert {name: kind["parent"] for name, kind in kinds.items()} == {
        "generate": None,
        "prefill": "generate",
        "decode": "generate",
    }
    assert min(kinds["prefill"]["durations_ns"]) >= 30e6


def test_a_loop_that_gives_the_gpu_nothing_is_no_step(kinds_of):
    script = "total = 0\nfor n in range(5000):\n    total += n\nfor _ in range(9):\n    work()\n"
    assert outline(kinds_of(script)) == {"step": (None, 9)}


def test_a_fork_leaves_the_watch(kinds_of):
    script = """
        import os, warnings, advisor.marks
        warnings.simplefilter("ignore")
        for _ in range(4):
            work()
            if not os.fork():
                os._exit(advisor.marks.listener is not None)
            assert not os.wait()[1]
        """
    assert outline(kinds_of(script)) == {"step": (None, 4)}


def test_marked_steps_take_the_place_of_the_loops(kinds_of):
    kinds = kinds_of(
        """
        import advisor
        for n in range(12):
            work()
            advisor.step(units=n, kind="solve" if n % 3 else "refine")
        """
    )
    assert outline(kinds) == {"refine": (None, 4), "solve": (None, 8)}
    assert set(kinds["solve"]["units"]) <= {2, 4, 5, 7, 8, 10, 11} and kinds["solve"]["unit"] == "unit"


def test_a_mark_does_nothing_unwatched_and_never_raises(monkeypatch):
    assert advisor.step(8, "train") is None
    heard = []
    monkeypatch.setattr(marks, "listener", lambda *mark: heard.append(mark))
    for units in (3, 2.5, None, "many", -1, float("nan"), object()):
        advisor.step(units)
    assert heard == [("step", 3), ("step", 2.5), *[("step", None)] * 5]


@given(st.integers(2, 9), st.integers(0, 8), st.integers(50, 80))
def test_a_periodic_stall_counts_at_its_weight_wherever_the_timing_begins(period, phase, length):
    steps = [Step(1 + 10 * period * ((number + phase) % period == 0), None, None) for number in range(length)]
    kept = whole_periods(steps)
    assert sum(step.time_ns for step in kept) == 11 * len(kept)


def test_a_list_of_records_holds_a_sample_in_each_and_not_one_for_each_box():
    torch = pytest.importorskip("torch")
    images, targets = (torch.ones(3, 8, 9), torch.ones(3, 7, 8)), [{"boxes": torch.ones(n, 4)} for n in (7, 5)]
    assert work_in((images, targets), 2) == work_in((object(), targets), 2) == work_in(targets, 2) == Work(2, "sample")
    two_texts = [{"input_ids": torch.ones(2, 16, dtype=torch.int64)}] * 2
    assert work_in((two_texts, torch.ones(2)), 2) == Work(32, "token")
