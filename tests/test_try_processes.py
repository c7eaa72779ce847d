"""Real runs of scripts that need no framework: counting steps, limits, and the user's files."""

import os
import signal
import threading
import time
from pathlib import Path

import pytest
from trials import Scripts

from advisor import AdvisorError
from advisor.trying.differences import compare
from advisor.trying.messages import EndedEarly, StepLoop, TimedSteps, Window

LOOP = "\nfor step in range(10**9):  # steps\n    pass\n"


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    return Scripts(tmp_path, monkeypatch)


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


def then_loop(scripts, script, **options):
    return scripts.steps(script.strip("\n") + LOOP, **options)


def is_gone(pid):
    for _ in range(500):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


def test_a_run_ends_after_its_window_with_no_clean_up(scripts, shared):
    script = f"""
        import pathlib
        try:
            for step in range(10**9):  # steps
                for part in range(5):
                    pathlib.Path("{shared}/step").write_text(str(step))
        finally:
            pathlib.Path("{shared}/step").write_text("cleaned up")
    """
    timed = scripts.steps(script, writable=[shared])
    assert timed.step_ns > 0 and not any(timed.computed.samples.values())
    assert (shared / "step").read_text() == "6"


EPOCHS = """
    import time
    import work
    for row in range(20):
        time.sleep(0.001)
    for epoch in range({epochs}):
        work.train()
"""


@pytest.mark.parametrize("loop", [StepLoop(), StepLoop("step", "work.py", range(3, 4))], ids=["found", "named"])
def test_the_steps_may_be_in_an_imported_file_and_span_epochs(scripts, loop):
    (scripts.project / "work.py").write_text(
        "import time\ndef train():\n    for _ in range(40):\n        time.sleep(0.02)\n"
    )
    timed = scripts.steps(EPOCHS.format(epochs=9), loop=loop, window=Window(3, 4, 50))
    assert isinstance(timed, TimedSteps), timed
    assert timed.loop.file.endswith("/work.py") and 0.02e9 <= timed.step_ns < 0.4e9
    assert [Path(name).name for name in timed.survey.files] == ["app.py", "work.py"]
    assert not list(scripts.project.rglob("*.pyc"))


def test_timing_ends_once_it_has_lasted(scripts):
    endless = "import time\nwhile True:\n    time.sleep(0.02)\n"
    timed = scripts.steps(endless, window=Window(3, 4, 5000, longest_s=0.2))
    assert 1 <= timed.steps <= 11


def test_thousands_of_steps_of_microseconds_are_timed(scripts):
    timed = then_loop(scripts, "", window=Window(3, 4, 5000))
    assert isinstance(timed, TimedSteps), timed
    assert timed.steps == 5000


def test_a_script_that_ends_early_names_its_loop(scripts):
    outcome = scripts.steps("import time\nfor _ in range(5):\n    time.sleep(0.01)\n")
    assert (outcome.steps, outcome.loop.lines) == (5, range(2, 3))
    assert scripts.steps("pass") == EndedEarly(0)


ARRAYS = """
import numpy as np
data, state = np.linspace(1, 2, 5000), {"level": np.ones(3)}
for step in range(10**9):  # steps
    total = data.reshape(50, 100).sum(1)
    state["level"] *= 0.5
"""


@pytest.mark.parametrize(
    ("old", "new", "is_right"),
    [
        ("data.reshape(50, 100).sum(1)", "data.reshape(50, 100) @ np.ones(100)", True),
        ("for step in range(10**9):", "\n\nstep = 0\nwhile True:", True),
        ("data.reshape(50, 100).sum(1)", "data.reshape(100, 50).sum(0)", False),
        ("*= 0.5", "*= 0.6", False),
        ('    state["level"] *= 0.5', "", False),
        ("    total =", "    if step == 0: total =", True),
    ],
)
def test_the_arrays_that_a_step_writes_show_a_wrong_edit(scripts, old, new, is_right):
    pytest.importorskip("numpy")
    script = ARRAYS.lstrip()
    edited = {scripts.project / "app.py": script.replace(old, new).encode()}
    plain, after = scripts.steps(script), scripts.steps(script, edited)
    assert {name.split()[0] for name in plain.computed.samples["arrays"]} == {"total", "state['level']"}
    [arrays] = compare([plain], [after]).differences
    assert (arrays.edited < 1e-12) == is_right and (is_right or arrays.edited > 0.1)


def test_a_project_that_is_installed_as_editable_gets_its_edit_in_a_working_copy(scripts, monkeypatch, tmp_path):
    monkeypatch.setattr("advisor.trying.isolation.views._Overlaid.works", lambda _: False)
    (scripts.project / "src").mkdir()
    (scripts.project / "src/mine.py").write_text("EDITED = False")
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.path.append({str(scripts.project / 'src')!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    edited = {scripts.project / "src/mine.py": b"EDITED = True"}
    assert isinstance(then_loop(scripts, "import mine\nassert mine.EDITED", edited=edited), TimedSteps)


def test_no_edit_is_made_in_a_folder_that_is_really_written(scripts, shared):
    with pytest.raises(AdvisorError, match="would be really written"):
        then_loop(scripts, "", edited={shared / "work.py": b""}, writable=[shared])
    assert not list(shared.iterdir())


def test_the_script_runs_as_python_would_run_it(scripts):
    script = """
import os, sys
assert __name__ == "__main__" and sys.argv[1:] == ["--lr", "3"] and sys.path[0] == os.getcwd(), (sys.argv, sys.path)
assert not {"pydantic", "jinja2", "yaml", "typer"} & set(sys.modules)
"""
    for command in (["app.py"], ["-m", "app"]):
        assert isinstance(then_loop(scripts, script, command=[*command, "--lr", "3"]), TimedSteps)


@pytest.mark.parametrize(
    ("script", "failure", "words"),
    [
        ("raise ValueError('bad shape\\nmore')", "crashed", "ValueError: bad shape"),
        ("import os; os.abort()", "crashed", "killed by signal 6"),
        ("import sys; sys.exit('no data')", "crashed", "status 1. no data"),
        ("raise RuntimeError('CUDA out of memory. Tried to')", "out-of-memory", "Tried to"),
        ("bytearray(2**60)", "out-of-memory", "MemoryError"),
    ],
)
def test_a_failure_is_named(scripts, script, failure, words):
    outcome = scripts.steps(script)
    assert outcome.failure == failure and words in outcome.message


STUBBORN = """
    import os, pathlib, signal, time
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.fork()
    pathlib.Path("{folder}", str(os.getpid())).touch()
    time.sleep(600)
"""


def test_the_time_limit_ends_the_whole_group(scripts, shared):
    outcome = scripts.steps(STUBBORN.format(folder=shared), writable=[shared], limit_s=4)
    assert outcome.failure == "timed-out"
    assert [is_gone(path.name) for path in shared.iterdir()] == [True, True]


def test_ctrl_c_ends_the_whole_group(scripts, shared):
    def interrupt():
        while len(list(shared.iterdir())) < 2:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        scripts.steps(STUBBORN.format(folder=shared), writable=[shared])
    signal.signal(signal.SIGINT, before)
    assert [is_gone(path.name) for path in shared.iterdir()] == [True, True]
    assert not list(scripts.scratch.glob("tmp*"))


def test_every_run_draws_the_same_numbers(scripts):
    pytest.importorskip("numpy")
    script = """
        import random, numpy as np
        raise ValueError((random.random(), np.random.rand(), np.random.default_rng().random(), hash("a")))
    """
    first, second = scripts.steps(script), scripts.steps(script)
    assert first == second and first.message.count(",") == 3
