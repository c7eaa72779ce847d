"""The gate on runs with several kinds of step, other work, ranks, other hosts and memory."""

import json
import random
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ROOT
from sides import reviewed
from stepped_runs import HOST, Step, at, collected, decodes, drawn, every, prefills, steps, traced

USUAL = steps()
SHORTER_AND_SHORTER = [Step(length=length) for length in range(512, 128, -32)]
SLOW_HOST = HOST.model_copy(update={"processor": "EPYC", "python_loop_ns": 1.7 * HOST.python_loop_ns})
LINES = {"batch = next(data)": 3, "loss = model(batch)": 7}


def served(requests, tokens, prefill=None, decode=None):
    return (prefills(1, **prefill or {}) + decodes(tokens, **decode or {})) * requests


def iterations(**fields):
    return steps(3, **{"rollouts": 12, "updates": 4, "batch": 8, "rollout_ms": 0.3, **fields})


def times(factor, lines=LINES):
    return {text: factor * ms for text, ms in lines.items()}


def gate(advisor, base, head, policy="", **recording):
    return reviewed(
        advisor, traced("head.json", head, 2, **recording), traced("base.json", base, 1, **recording), policy
    )


# A base, a head, and the words of the headline. "Failed" is exit 1, "Cannot tell" 2 and "Passed" 0.
CASES = {
    "recompiles": (USUAL, every(5, USUAL, compile_ms=65), "Failed", "The run is 3.4x slower", "'compile' is new"),
    "compiles longer": (every(5, USUAL, compile_ms=20), every(5, USUAL, compile_ms=290), "Failed", "'compile' takes"),
    "recompiles no more": (every(5, USUAL, compile_ms=65), USUAL, "Passed", "3.4x faster"),
    "slower evaluation": (every(10, USUAL, evaluations=4), every(10, USUAL, evaluations=40), "Failed", "'evaluate'"),
    "saves more often": (every(10, USUAL, save_ms=50), every(4, USUAL, save_ms=50), "Failed", "in 2 -> 5 steps"),
    "one slower save": (at([11], USUAL, save_ms=20), at([11], USUAL, save_ms=600), "Cannot tell", "only once"),
    "evaluates at other steps": (at([0, 10], USUAL, evaluations=8), at([9, 19], USUAL, evaluations=8), "Passed"),
    "slow first steps": (USUAL, at(range(9), USUAL, slowdown=8), "Failed"),
    "slower start": (at([0], USUAL, compile_ms=400), at([0], USUAL, compile_ms=4000), "Failed", "start-up takes"),
    "like start": (at([0], USUAL, compile_ms=400), at([0], USUAL, compile_ms=480), "Passed"),
    "one stall": (USUAL, at([13], USUAL, host_ms=3000), "Cannot tell", "One slow step", "--repeat 5"),
    "one hiccup": (USUAL, at([13], USUAL, host_ms=4), "Passed"),
    "a stall of the base": (at([13], USUAL, host_ms=500), USUAL, "Passed"),
    "a stall of the base hides": (at([13], USUAL, slowdown=30), steps(slowdown=1.5), "Cannot tell", "hides"),
    "shorter": (every(10, USUAL, evaluations=8, save_ms=50), steps(6), "Passed", "is the same"),
    "shorter and slower": (every(10, USUAL, save_ms=500), steps(6, slowdown=1.5), "Failed", "48% slower"),
    "longer than the base": (steps(6), every(10, USUAL, save_ms=90), "Cannot tell", "same number of steps"),
    "halved batch": (USUAL, steps(batch=16, slowdown=1.9), "Failed", "down from 1.52M", "32 -> 16 samples"),
    "doubled batch": (USUAL, steps(batch=64, slowdown=0.8), "Passed", "up from 1.52M", "faster for its work"),
    "more accumulation": (steps(8, passes=2), steps(8, passes=4), "Passed", "64 -> 128 samples"),
    "less, and slower": (steps(8, passes=4), steps(8, passes=2, slowdown=1.8), "Failed", "80% slower for its work"),
    "micro-batches": (steps(8, batch=64), steps(8, passes=2), "Passed"),
    "shorter sequences": (USUAL, steps(length=128), "Passed", "8,192 -> 4,096 tokens"),
    "longer sequences, or padding": (USUAL, steps(length=512), "Cannot tell", "set 'unit'"),
    "the same tokens, repacked": (USUAL, steps(length=512, batch=16), "Passed"),
    "another draw": (drawn(1), drawn(7), "Passed", "the same for its work"),
    "another draw, slower": (drawn(1), drawn(7, slowdown=1.15), "Failed", "% slower for its work"),
    "more prefills": (served(2, 20), served(12, 3), "Passed", "A decode step is the same"),
    "longer prompts": (served(4, 10), served(4, 10, prefill={"length": 2048}), "Passed"),
    "fuller batches": (served(4, 10), served(4, 10, decode={"batch": 64}), "Passed"),
    "fuller and slower": (served(4, 10), served(4, 10, decode={"batch": 32, "slowdown": 2}), "Cannot tell", "load"),
    "a rare prefill is slower": (served(3, 40), served(3, 40, prefill={"slowdown": 3}), "Failed", "'prefill' takes"),
    "the mix hides": (served(12, 3), served(2, 20, decode={"slowdown": 1.5}), "Failed", "aten::mm is 50% slower"),
    "slower rollouts": (iterations(), iterations(rollout_ms=1), "Failed", "'rollout' takes"),
    "fewer rollouts": (iterations(rollouts=32), iterations(rollouts=16), "Cannot tell", "another mix"),
    "only decoding": (prefills(8, 4096) + decodes(5), decodes(30, slowdown=1.6), "Failed", "A decode step is"),
    "compiles a step later": (at([0], USUAL, compile_ms=400), at([1], USUAL, compile_ms=400), "Passed", "the same"),
    "short batches are slower": (
        drawn(1, 20),
        [replace(one, slowdown=3 if one.length < 100 else 1) for one in drawn(1, 20)],
        "Failed",
    ),
    "halved batch, as many saves": (
        every(10, USUAL, save_ms=50),
        every(10, steps(batch=16), save_ms=50),
        "Failed",
        "521,995 tokens a second, down from 78",
        "step 'save' takes 50 ms -> 100 ms",
    ),
    "halved batch, one save": (at([11], USUAL, save_ms=90), at([11], steps(batch=16), save_ms=90), "Cannot tell"),
    "halved batch, the same epochs": (
        every(5, steps(10), save_ms=50),
        every(10, steps(batch=16), save_ms=50),
        "Passed",
    ),
    "less accumulation, as many evaluations": (
        every(4, steps(8, passes=4), evaluations=20),
        every(4, steps(8), evaluations=20),
        "Failed",
        "'evaluate' takes",
    ),
    "doubled batch, slower saves": (
        every(10, USUAL, save_ms=50),
        every(5, steps(10, batch=64), save_ms=100),
        "Failed",
        "step 'save' takes 100 ms -> 200 ms",
    ),
    "evaluates, in the reverse order": (
        every(4, SHORTER_AND_SHORTER, evaluations=2),
        every(4, SHORTER_AND_SHORTER, evaluations=2)[::-1],
        "Passed",
        "A step is the same (",
    ),
    "many rollouts": (iterations(rollouts=32), iterations(rollouts=64), "Passed", "32 -> 64 'rollout' steps"),
    "many rollouts, two updates": (iterations(rollouts=40, updates=2), iterations(rollouts=64, updates=2), "Passed"),
    "longer iterations": (iterations(), iterations(rollouts=24, updates=8), "Passed"),
}


@pytest.mark.parametrize("name", CASES)
def test_kinds_of_step(advisor, name):
    base, head, verdict, *words = CASES[name]
    status, review, _ = gate(advisor, base, head)
    assert review["headline"].startswith(verdict)
    assert status == ["Passed", "Failed", "Cannot tell"].index(verdict)
    assert [word for word in words if word not in review["headline"]] == []


@pytest.mark.parametrize("seed", range(6))
def test_reordering_steps_changes_no_verdict(advisor, seed):
    draw = random.Random(seed)
    base = drawn(seed, 12)
    head = [replace(step, slowdown=(1, 1.3)[seed % 2]) for step in base]
    assert gate(advisor, draw.sample(base, 12), draw.sample(head, 12))[0] == gate(advisor, base, head)[0] == seed % 2


@pytest.mark.parametrize("seed", range(12))
def test_slowing_any_tenth_of_a_run_by_3x_never_passes(advisor, seed):
    draw = random.Random(seed)
    first = (0, 18, draw.randrange(19))[seed % 3]
    tenth = draw.sample(range(20), 2) if seed % 3 == 2 and seed > 5 else (first, first + 1)
    slower = {"slowdown": 3} if seed % 2 else {"host_ms": 10.8}
    assert gate(advisor, USUAL, at(tenth, USUAL, **slower))[0] != 0


@pytest.mark.parametrize(("period", "counts"), [(10, (4, 40)), (5, (10, 60)), (2, (2, 12))])
def test_steps_that_nothing_marks(advisor, period, counts):
    few, many = (every(period, USUAL, evaluations=count) for count in counts)
    status, _, changes = gate(advisor, few, many, marks=False)
    assert (status, changes["step time"]["outcome"], changes["evaluate"]["outcome"]) == (1, "same", "worse")
    assert gate(advisor, many, few, marks=False)[0] == 0


@pytest.mark.parametrize("counts", [(15, 30), (5, 10)], ids=["the last of three", "the only one"])
def test_an_evaluation_that_ends_an_unmarked_run_is_like_the_others(advisor, counts):
    short, long = (every(5, steps(count), evaluations=20) for count in counts)
    for base, head in ((short, long), (long, short)):
        status, _, changes = gate(advisor, base, head, marks=False)
        assert (status, changes["step time"]["outcome"], changes["evaluate"]["outcome"]) == (0, "same", "same")


@pytest.mark.parametrize("marks", [False, True])
def test_an_evaluation_in_every_step_is_no_more_work(advisor, marks):
    assert gate(advisor, steps(8), steps(8, evaluations=3), marks=marks)[0] == 1
    said = advisor("explain", traced("head.json", steps(8, evaluations=3), marks=marks), "--format", "json")
    assert json.loads(said.out)["program"]["step_kinds"][0]["units"] == 32 * 256


def test_without_shapes_as_many_saves_for_less_work_are_no_pass(advisor):
    base, head = (every(5, steps(batch=batch), save_ms=50) for batch in (32, 16))
    status, review, _ = gate(advisor, base, head, shapes=False)
    assert (status, "'save' steps may cost" in review["headline"]) == (2, True)


def test_without_shapes_another_batch_is_no_pass_and_no_failure(advisor):
    for head in (steps(batch=16, slowdown=1.9), steps(batch=64)):
        status, review, _ = gate(advisor, USUAL, head, shapes=False)
        assert (status, "record_shapes=True" in review["headline"]) == (2, True)


@pytest.mark.parametrize(("unit", "status"), [("token", 0), ("sample", 1)])
def test_the_policy_says_what_work_is(advisor, unit, status):
    assert gate(advisor, USUAL, steps(length=512), f'[check]\nunit = "{unit}"')[0] == status


def test_other_work_names_no_cause_and_blames_no_part(advisor):
    _, review, changes = gate(advisor, USUAL, steps(batch=16, slowdown=1.9))
    assert {change["name"] for change in changes.values() if change["failures"]} == {
        "step time",
        "all kernels",
        "wall time",
    }
    assert (review["work"], {change["cause"] for change in changes.values()}) == ("amount", {None})


def test_what_a_shorter_run_did_not_reach_is_not_removed(advisor):
    _, _, changes = gate(advisor, at([15], USUAL, save_ms=50, waiting_ms=1), steps(6))
    assert changes["save"]["outcome"] == "not-reached"
    assert "removed" not in {change["outcome"] for change in changes.values()}


@pytest.mark.parametrize(
    "head", [every(5, USUAL, compile_ms=65), at([0], USUAL, host_ms=900), steps(batch=8, slowdown=3)]
)
def test_the_printed_waiver_accepts_it(advisor, head):
    assert advisor(*shlex.split(gate(advisor, USUAL, head)[1]["accept"])[1:]).status == 0
    assert gate(advisor, USUAL, head, Path("advisor.toml").read_text())[0] == 0


def test_a_stored_baseline_holds_every_kind(advisor):
    base, head = traced("base.json", served(4, 10)), traced("head.json", served(4, 10, prefill={"slowdown": 3}))
    advisor("baseline", base, "-o", "stored.json")
    assert reviewed(advisor, head, "stored.json")[2] == reviewed(advisor, head, base)[2]


def test_a_doubt_shows_its_figures_and_is_an_error_in_every_format(advisor):
    sides = traced("head.json", at([13], USUAL, host_ms=3000)), "--baseline", traced("base.json", USUAL)
    for form, word in (("markdown", "step time"), ("github", "::error"), ("junit", "<error"), ("text", "In one step")):
        result = advisor("check", *sides, "--format", form, "--advisory")
        assert (result.status, word in result.out) == (2, True)


def test_timestamps_of_zero_are_no_pass(advisor):
    content = json.loads(Path(traced("head.json", steps(host_ms=8))).read_text())
    for event in content["traceEvents"]:
        event["ts"] = 0
    Path("head.json").write_text(json.dumps(content))
    assert reviewed(advisor, "head.json", traced("base.json", USUAL))[0] == 2


def ranks(folder, late, **fields):
    for rank in range(3):
        program = steps(6, waiting_ms=0.3, **fields) if rank == late else steps(6, waiting_ms=5.3 if fields else 0.3)
        traced(f"{folder}/{rank}.json", program, rank, rank=(rank, 3))
    return folder


@pytest.mark.parametrize(("fields", "why"), [({"slowdown": 1.95}, "aten::mm"), ({"host_ms": 5}, "the GPU is idle")])
def test_the_late_rank_is_named_and_not_those_that_wait(advisor, fields, why):
    status, review, _ = reviewed(advisor, ranks("head", 2, **fields), ranks("base", None))
    assert (status, "A step on rank 2" in review["headline"], why in review["headline"]) == (1, True, True)
    assert "nccl" not in review["accept"]


def test_another_rank_that_is_as_late_is_no_slowdown(advisor):
    assert reviewed(advisor, ranks("head", 2, host_ms=5), ranks("base", 0, host_ms=5))[0] == 0


@pytest.mark.parametrize(
    ("head", "status", "words"),
    [
        ({"lines_ms": times(1.15)}, 0, "may be 15% slower"),
        ({"lines_ms": {**LINES, "audit(batch)": 1}}, 1, "the host spends 1 ms more at train.py:3"),
        ({"lines_ms": {"batch = next(data)": 3, "loss = model(*batch)": 7.6}}, 0, "the same"),
        ({"lines_ms": times(0.9, {**LINES, "audit(batch)": 1})}, 1, "but the host spends 900 us more"),
        ({"lines_ms": {**LINES, "loss = model(batch)": 2}}, 0, "5 ms less at train.py:2"),
        ({"lines_ms": times(1.4, {**LINES, "audit(batch)": 1})}, 1, "1.4 ms more at train.py:3"),
        ({"lines_ms": LINES, "start_up_s": 20}, 1, "start-up takes 5 s -> 20 s"),
        ({"lines_ms": times(1.72), "host": SLOW_HOST, "start_up_s": 11}, 0, "The hosts differ"),
        ({"lines_ms": times(1.72), "host": SLOW_HOST, "program": steps(5, slowdown=1.3)}, 1, "GPU time is 29% slower"),
        ({"lines_ms": times(1.72), "host": SLOW_HOST, "program": steps(5, launches=8)}, 1, "launches a step rose"),
        ({"lines_ms": times(8), "host": SLOW_HOST}, 2, "more than the other host accounts for"),
        ({"lines_ms": {**times(1.7), "audit(batch)": 12}, "host": SLOW_HOST}, 1, "more at train.py:3"),
    ],
)
def test_the_hosts_time(advisor, head, status, words):
    advisor("baseline", collected("base.json", LINES), "-o", "stored.json")
    got, review, _ = reviewed(advisor, collected("head.json", **head), "stored.json")
    assert (got, words in review["headline"]) == (status, True), review["headline"]
    assert "model(batch)" not in Path("stored.json").read_text()


@pytest.mark.parametrize(
    ("batch", "gigabytes", "policy", "status"),
    [
        (32, 1.05, "", 0),
        (32, 1.3, "", 1),
        (32, 1.3, "memory_tolerance_pct = 40", 0),
        (64, 1.8, "", 0),
        (64, 1.8, 'memory_budget = "1.5 GB"', 1),
        (32, 0, 'memory_budget = "1.5 GB"', 2),
    ],
)
def test_the_peak_of_memory(advisor, batch, gigabytes, policy, status):
    head = traced("head.json", steps(4, batch=batch), peak_bytes=round(gigabytes * 1e9))
    got, review, _ = reviewed(advisor, head, traced("base.json", steps(4), peak_bytes=10**9), f"[check]\n{policy}")
    assert (got, "memory" in review["headline"]) == (status, status > 0), review["headline"]


def test_real_reruns_pass_and_a_planted_line_is_named(advisor):
    folder = ROOT / "benchmarks/recordings/gate_host/second"
    advisor("baseline", folder / "same-0.json.gz", "-o", "stored.json")
    assert reviewed(advisor, folder / "same-2.json.gz", "stored.json")[0] == 0
    result = advisor("check", folder / "new-1.json.gz", "--baseline", "stored.json", "--format", "github")
    assert (result.status, result.out.partition("::h")[0]) == (1, "::error file=train.py,line=33,title=host-work")
