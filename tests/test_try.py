"""`advisor try` on a simulated runner: its plan, its search, its verdicts, and the reports that follow."""

import csv
import importlib.util
import io
import itertools
import json
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLE
from hypothesis import given
from hypothesis import strategies as st
from trials import SIMULATED, Effect, Simulation

from advisor import readers
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.rulebook import faults
from advisor.model.trial import Difference, KernelShape, Trial, TriedEdit
from advisor.model.watch import HostSample, Watch
from advisor.services.service import Service
from advisor.trying import diffs, program_edits
from advisor.trying.differences import of_series
from advisor.trying.inside import kernel_edits
from advisor.trying.patches import read_patch
from advisor.trying.programs import ProgramSearch, timing_of
from advisor.trying.search import Search
from advisor.trying.source import Sources
from advisor.trying.verdicts import assess
from benchmarks.trying import judge_program

RECORDINGS = ROOT / "benchmarks/recordings/whole_programs"
FIXES = ROOT / "benchmarks/recordings/fixes"
# Its findings call for TF32 and for autocast, and its optimizer is fused.
NETWORK = RECORDINGS / "tuning/sparse_autoencoder.json.gz"
LOADER = RECORDINGS / "tuning/photo_classifier.json.gz"


@pytest.fixture
def simulate(advisor, tmp_path, monkeypatch):
    (tmp_path / "app.py").write_text(SIMULATED)
    monkeypatch.setattr(Service, "require_gpu", lambda _: None)

    def run(recording, simulation, *options):
        monkeypatch.setattr(Service, "script_runner", lambda *_: simulation)
        return advisor("try", "app.py", "--from", recording, *options)

    return run


def explained(advisor, *options):
    return json.loads(advisor("explain", "run.json", "--format", "json", *options).out)


def verdicts(advisor):
    trials = explained(advisor)["trials"]
    return {"+".join(edit["experiment"] for edit in one["edits"]): one["failure"] or one["verdict"] for one in trials}


def finding(findings, rule):
    return next(one for one in findings if one["rule"] == rule)


def test_every_experiment_can_run_and_every_rule_names_real_ones(rulebook):
    known = {*knowledge().facts, "value", "host_cores"}
    for name, experiment in knowledge().trying.experiments.items():
        actions = program_edits.ACTIONS if experiment.scope == "program" else kernel_edits.ACTIONS
        parts = [*experiment.values, experiment.edit, *filter(None, [experiment.when])]
        assert {way.action for way in experiment.ways} <= set(actions)
        assert {used for part in parts for used in part.names} <= known
        is_named = any(name in rule.experiments for rule in rulebook.rules.values())
        assert (is_named or experiment.unprompted or experiment.on_request) and name not in rulebook.rules
        assert f"`{name}`" in (ROOT / "docs/reference/experiments.md").read_text()
    assert [fault for rule in rulebook.rules.values() for fault in faults(rule, list(rulebook.rules))] == []


def test_winners_run_in_turns_with_the_plain_script_and_then_together(simulate, advisor):
    simulation = Simulation({"tf32": Effect(1.5), "autocast": Effect(2, difference=0.01)})
    done = simulate(NETWORK, simulation, "--only", "tf32", "--only", "autocast")
    first, second = simulation.log[1:3]
    turns = ["plain", first, second, "plain", second, first, "plain", "autocast+tf32", "plain", "autocast+tf32"]
    assert done.status == 0 and simulation.log == turns
    assert "about 10 times" in done.out and "a step is 3.00x faster with autocast + tf32" in done.out
    assert "The largest difference is 1%, in the loss; two unedited runs agree. It changes" in " ".join(
        done.out.split()
    )
    assert done.out.count('+torch.set_float32_matmul_precision("high")') == 1 and "Exactly this ran" in done.out
    assert advisor("convert", "run.json", "--format", "patch").status == 0
    [patched] = diffs.applied(Path("advisor.diff").read_text()).values()
    assert b"autocast" in patched and b'"high"' in patched and Path("app.py").read_text() == SIMULATED
    stored = Path("run.json").read_text()
    assert "verdict" not in stored and "speedup" not in stored and '"edited_ns":[50000000.0,50000000.0]' in stored


def test_a_measurement_reorders_the_advice_in_every_format(simulate, advisor):
    before = json.loads(advisor("explain", NETWORK, "--format", "json").out)["do_first"]["actions"]
    best, next_best = (action["finding"]["rule"] for action in before[:2])
    experiments = {"tf32-off": "tf32", "mixed-precision-off": "autocast"}
    simulate(NETWORK, Simulation({experiments[best]: Effect(1.3), experiments[next_best]: Effect(6)}))
    report = explained(advisor)
    top = report["do_first"]["actions"][0]["finding"]
    assert (top["rule"], top["speedup"]["basis"], top["speedup"]["estimate"]) == (next_best, "measured", 6)
    assert top["predicted"] == before[1]["finding"]["speedup"] and report["do_first"]["together"] >= 7.8
    assert "6.00x faster, measured" in advisor("explain", "run.json").out
    assert "6.00x faster, measured" in advisor("explain", "run.json", "--format", "markdown").out
    assert '<a href="#tried">measured</a>' in advisor("explain", "run.json", "--format", "html").out
    *_, program = csv.DictReader(io.StringIO(advisor("explain", "run.json", "--format", "csv").out))
    assert (program["rule"], program["basis"]) == (next_best, "measured")


@pytest.mark.parametrize(
    ("effect", "reason"),
    [(Effect(1.0), "too-little-gain"), (Effect(0.3), "too-little-gain"), (Effect(3, difference=0.2), "wrong-results")],
)
def test_refuted_advice_is_withdrawn_after_two_runs_or_one_with_wrong_results(simulate, advisor, effect, reason):
    simulation = Simulation({"tf32": effect})
    assert "no edit that was tried pays" in simulate(NETWORK, simulation, "--only", "tf32").out
    assert simulation.log.count("tf32") == (1 if reason == "wrong-results" else 2)
    report = explained(advisor)
    withdrawn = finding(report["program"]["findings"], "tf32-off")
    assert (withdrawn["withdrawn"], withdrawn["severity"], withdrawn["fix"]) == (reason, "note", None)
    assert "tf32-off" not in [action["finding"]["rule"] for action in report["do_first"]["actions"]]
    assert "set_float32_matmul_precision" not in advisor("explain", "run.json").out
    assert "withdrawn" in advisor("explain", "run.json", "--why", "tf32-off").out


@pytest.mark.parametrize("failure", ["crashed", "out-of-memory", "timed-out"])
def test_a_failure_leaves_the_prediction_and_the_other_edits_alone(simulate, advisor, failure):
    simulation = Simulation({"autocast": Effect(failure=failure), "tf32": Effect(2)})
    assert simulate(NETWORK, simulation, "--only", "tf32", "--only", "autocast").status == 0
    assert verdicts(advisor) == {"tf32": "pays", "autocast": failure} and simulation.log.count("autocast") == 1
    assert finding(explained(advisor)["program"]["findings"], "mixed-precision-off")["speedup"]["basis"] == "predicted"


def test_slow_steps_among_fast_ones_do_not_refute_an_edit(simulate, advisor):
    done = simulate(NETWORK, Simulation({"autocast": Effect(0.25, shortest_share=0.05), "tf32": Effect(0.25)}))
    assert verdicts(advisor) == {"autocast": "not-reached", "tf32": "slower"}
    assert "one took 20 ms, and their mean is 400 ms" in " ".join(done.out.split())


def test_a_second_value_waits_for_the_other_experiments(simulate):
    simulate(NETWORK, simulation := Simulation(), "--only", "larger-batch", "--only", "cudnn-benchmark")
    assert simulation.log[1:3] == ["larger-batch", "cudnn-benchmark"]


def test_one_disturbed_run_is_repeated(simulate, advisor):
    effect = Effect(0.25, shortest_share=0.05)

    def calm_down():
        effect.speedup, effect.shortest_share = (2, 1) if "autocast" in simulation.log else (0.25, 0.05)
        return 1

    simulate(NETWORK, simulation := Simulation({"autocast": effect}, calm_down), "--only", "autocast")
    assert verdicts(advisor) == {"autocast": "pays"}


def test_steps_that_are_slow_for_some_shapes_only_do_not_refute_an_edit(simulate, advisor):
    simulate(
        NETWORK, Simulation({"autocast": Effect(0.8, shortest_share=0.5), "tf32": Effect(0.5, shortest_share=0.5)})
    )
    assert verdicts(advisor) == {"autocast": "not-reached", "tf32": "slower"}


def test_noise_buys_more_runs_and_seldom_a_false_gain(simulate, advisor):
    outcomes, runs = [], []
    for seed in range(10):
        generator = random.Random(seed)
        simulation = Simulation(noise=lambda generator=generator: generator.lognormvariate(0, 0.06))
        simulate(NETWORK, simulation, "--only", "tf32")
        outcomes.append(assess(readers.read(Path("run.json")).trials[0], 1.1).verdict)
        runs.append(simulation.log.count("tf32"))
    assert "pays" not in outcomes and 2 < max(runs) <= knowledge().trying.method.most_runs


def test_the_budget_bounds_the_whole(simulate, advisor):
    simulation = Simulation({"tf32": Effect(2), "autocast": Effect(2)})
    done = simulate(NETWORK, simulation, "--only", "tf32", "--only", "autocast", "--budget", 25)
    assert "may end it early" in done.out and "budget ran out" in done.err and simulation.clock <= 25
    assert sorted(verdicts(advisor).values()) == ["not-run", "pays"] and "(one run each)" in done.out


def test_ctrl_c_keeps_what_was_measured_and_a_later_try_adds_to_it(simulate, advisor):
    done = simulate(NETWORK, Simulation({"tf32": Effect(2)}, interrupt_at=3), "--only", "tf32")
    assert done.status == 130 and "2.00x faster" in done.out and verdicts(advisor) == {"tf32": "pays"}
    simulate("run.json", Simulation(interrupt_at=0), "--only", "tf32")
    simulate("tried.json", Simulation(), "--only", "autocast")
    assert verdicts(advisor) == {"tf32": "pays", "autocast": "no-gain"}


def test_a_short_script_gets_a_short_window(simulate, advisor):
    simulate(LOADER, Simulation({"fused-optimizer": Effect(1.4)}, script_steps=8), "--only", "fused-optimizer")
    assert verdicts(advisor) == {"fused-optimizer": "pays"}
    done = simulate(LOADER, Simulation(script_steps=3), "--only", "fused-optimizer")
    assert done.status == 2 and "app.py: The script ended after 3 steps" in done.err


def test_an_edit_with_no_line_to_make_it_on_costs_no_run(simulate, advisor):
    simulation = Simulation()
    simulate(NETWORK, simulation, "--only", "channels-last")
    assert simulation.log == ["plain"] and verdicts(advisor) == {"channels-last": "not-applicable"}
    assert advisor("convert", "run.json", "--format", "patch").refused("no diff that paid")


def test_a_cheap_edit_is_tried_unasked_while_the_budget_allows(simulate, advisor):
    products = RECORDINGS / "tuning/label_propagation.json.gz"
    assert "where they apply" in simulate(products, Simulation({"fused-optimizer": Effect(1.4)})).out
    assert verdicts(advisor) == {"tf32": "no-gain", "autocast": "no-gain", "fused-optimizer": "pays"}
    done = simulate(products, Simulation({"fused-optimizer": Effect(1.4), "tf32": Effect(2)}), "--budget", 70)
    assert verdicts(advisor) == {"tf32": "pays", "autocast": "no-gain", "fused-optimizer": "not-run"}
    assert "Raise --budget" in done.err


def test_no_diff_is_shown_unless_its_results_agreed(simulate, advisor):
    done = simulate(NETWORK, Simulation({"tf32": Effect(3, difference=0.2)}), "--only", "tf32", "-v")
    assert "rejected for its results" in done.out and "+torch" not in done.out
    assert explained(advisor)["trials"][0]["diff"] is None


def test_training_on_larger_batches_is_timed_by_the_sample_and_never_patched_in(simulate, advisor):
    simulation = Simulation({"larger-batch": Effect(1.8, work=2), "tf32": Effect(1.3)})
    said = " ".join(simulate(NETWORK, simulation, "--only", "larger-batch=2", "--only", "tf32").out.split())
    assert verdicts(advisor) == {"larger-batch": "unverified", "tf32": "pays"}
    assert "1.80x faster, but" in said and "2 times the samples" in said and "batch_size=16" not in said


PATCH = diffs.unified("app.py", SIMULATED, SIMULATED.replace("model(batch)", "patched(batch)"))


@dataclass
class Counters:
    counters: bool = True


@pytest.fixture
def patched(simulate, advisor, monkeypatch):
    monkeypatch.setattr(Service, "trying_options", lambda *_: Counters())
    Path("change.diff").write_text(PATCH)

    def run(effect, **settings):
        simulation = Simulation({"patch": effect}, recording=NETWORK, **settings)
        monkeypatch.setattr(Service, "script_runner", lambda *_: simulation)
        return advisor("try", "app.py", "--patch", "change.diff"), simulation.log

    return run


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_patch_gets_its_gain_its_range_and_what_limits_the_program_next(patched, advisor, is_applied):
    if is_applied:
        Path("app.py").write_text(SIMULATED.replace("model(batch)", "patched(batch)"))
    done, log = patched(Effect(2), noise=itertools.cycle([1, 1.01, 0.99]).__next__)
    assert done.status == 0 and log == ["recording", *["plain", "patch"] * 3, "plain"]
    assert "change.diff: 2.00x faster (1.96-2.04x)" in done.out and "The results are identical" in done.out
    assert "With the patch" in done.out and "tf32-off" in done.out
    assert "patch" not in [one["rule"] for one in explained(advisor)["program"]["findings"]]


def test_a_patchs_quick_steps_do_not_make_the_unedited_runs_long(simulate):
    simulation = Simulation({"patch": Effect(500)})
    timing = timing_of(readers.read(NETWORK), 2e5, {})
    search = Search(simulation, 300, 1, 1.05, Sources(simulation.real), True, print)
    Path("change.diff").write_text(PATCH)
    ProgramSearch(search, timing).run_patch(read_patch(Path("change.diff")).variant())
    assert timing.window.timed == 5000 and set(simulation.timed_steps) == {30}


@pytest.mark.parametrize(
    ("effect", "words"),
    [(Effect(2, difference=0.5), "rejected for its results"), (Effect(failure="crashed"), "It broke.")],
)
def test_a_bad_patch_is_run_once_and_gets_no_further_advice(patched, effect, words):
    done, log = patched(effect)
    assert done.status == 0 and words in done.out and log.count("patch") == 1 and "With the patch" not in done.out


def test_a_patch_that_fails_only_after_the_timed_steps_does_not_pay(patched):
    done, _ = patched(Effect(2), fails_when_recorded=True)
    assert "change.diff: crashed" in done.out and "With the patch" not in done.out


def test_an_edit_that_no_rule_advised_becomes_a_finding(simulate, advisor):
    simulate(LOADER, Simulation({"cudnn-benchmark": Effect(9)}), "--only", "cudnn-benchmark")
    top = explained(advisor)["do_first"]["actions"][0]["finding"]
    assert top["rule"] == "cudnn-benchmark" and "cudnn.benchmark = True" in top["fix"]
    assert "cudnn-benchmark" in advisor("explain", "run.json", "--format", "html").out


def test_kernels_share_a_process_until_one_crashes_and_a_wrong_variant_never_wins(simulate, advisor):
    effects = {
        "float-literals": Effect(4, difference=1e-6),
        ("grid-blocks", 1056): Effect(failure="crashed"),
        ("grid-blocks", 4224): Effect(9),
        ("block-threads", 128): Effect(50, difference=0.5),
        ("block-threads", 1024): Effect(1.5),
    }
    simulation = Simulation(effects)
    done = simulate(SAMPLE, simulation)
    assert simulation.log == ["kernels"] * 3 and "rejected for its results, at 50.0x" in done.out
    kernels = {kernel["name"]: kernel["findings"] for kernel in explained(advisor)["kernels"]}
    assert finding(kernels["relax"], "fp64")["speedup"] == {"estimate": 4, "low": 4, "high": 4, "basis": "measured"}
    best = kernels["clip"][0]
    assert (best["rule"], best["speedup"]["estimate"]) == ("grid-blocks+block-threads", 13.5)
    assert "4224 blocks" in best["fix"] and "1024 threads" in best["fix"]
    assert kernels["transpose"][0]["speedup"]["basis"] == "predicted"
    assert {trial["kernel"] for trial in explained(advisor, "--kernel", "relax")["trials"]} == {"relax"}
    assert "the kernel 4.00x faster, measured" in advisor("explain", "run.json").out


def test_only_the_whole_of_a_rules_advice_can_refute_it(simulate, advisor):
    simulate(ROOT / "samples/nbody-1.json.gz", Simulation({"fast-math": Effect(0.9)}))
    findings = explained(advisor)["kernels"][0]["findings"]
    assert finding(findings, "slow-math")["withdrawn"] and finding(findings, "small-grid")["severity"] == "warning"


def test_a_dry_run_from_a_recording_needs_no_gpu_and_writes_nothing(advisor, tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit(1)")
    done = advisor("try", "app.py", "--from", NETWORK, "--dry-run")
    assert done.status == 0 and "for tf32-off, predicted" in done.out and not (tmp_path / "run.json").exists()
    (tmp_path / "advisor.toml").write_text("change_numbers = false")
    assert "tf32" not in advisor("try", "app.py", "--from", NETWORK, "--dry-run").out
    assert "Nothing to try" in advisor("try", "app.py", "--from", NETWORK, "--dry-run", "--only", "fast-math").out


def planned(advisor, recording):
    Path("app.py").touch()
    done = advisor("try", "app.py", "--from", recording, "--dry-run")
    assert done.status == 0
    return done.out


def test_the_plan_fuses_only_an_optimizer_that_has_a_fused_form(advisor):
    assert "fused-optimizer" in planned(advisor, FIXES / "fused_optimizer.json.gz")
    assert "fused-optimizer" not in planned(advisor, FIXES / "compiled_optimizer.json.gz")  # RMSprop


def test_the_plan_does_not_fuse_an_optimizer_that_is_fused_already(advisor):
    assert "fused-optimizer" not in planned(advisor, NETWORK)


@pytest.mark.parametrize(("function", "is_planned"), [("transformers.Trainer.train", True), ("backward", False)])
def test_the_plan_merges_micro_batches_unless_the_samples_show_no_trainer(advisor, function, is_planned):
    trace = FIXES / "merged_micro_batches.json.gz"
    assert "merged-batches" in planned(advisor, trace)
    run = readers.read(trace)
    run.watch = Watch(startup_ns=1, is_whole=True, kinds=[], samples=[HostSample(function=function, time_ns=1)])
    Path("sampled.json").write_text(run.to_json())
    assert ("merged-batches" in planned(advisor, "sampled.json")) == is_planned


def test_the_manual_shows_a_real_plan(advisor):
    done = advisor("try", ROOT / "samples/app.py", "--from", SAMPLE, "--dry-run")
    assert "\n".join(done.out.splitlines()[:6]) in (ROOT / "docs/trying.md").read_text()


def test_planning_from_a_recording_spends_none_of_the_budget(simulate):
    slow_host = Simulation()
    slow_host.now = itertools.count(step=7).__next__
    assert "the 50 s left of the budget" in " ".join(
        simulate(NETWORK, slow_host, "--dry-run", "--budget", 50).out.split()
    )


def test_a_users_rule_names_experiments(advisor, tmp_path):
    (tmp_path / "app.py").touch()
    rule = "id: mine\ncause: mine\nwhen: registers > 0\nsays: Always.\ntry: [{}]\n"
    (tmp_path / "mine.yaml").write_text(rule.format("restrict"))
    assert advisor("try", "app.py", "--from", SAMPLE, "--dry-run", "--rules", "mine.yaml").out.count("restrict") == 4
    for name, words in (("restict", "Did you mean 'restrict'"), ("tf32", "scope: program")):
        (tmp_path / "mine.yaml").write_text(rule.format(name))
        assert advisor("rules", "list", "--rules", "mine.yaml").refused("mine.yaml:5", words)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["none.py"], "no such script"),
        (["/bin/true"], "no Python script"),
        (["-o", "app.py", "app.py"], "input too"),
        (["app.py", "--budget", "0"], "positive"),
        (["app.py", "--also", "compil"], "Did you mean 'compile'"),
        (["app.py", "--only", "tf32=2"], "takes no value"),
        (["app.py", "--only", "loader-workers=-1"], "whole number"),
        (["app.py", "--allow-writes", "none"], "not a folder"),
        (["app.py", "--from", "none.json"], "cannot be read"),
        (["app.py", "--patch", "app.py"], "no unified diff"),
        (["app.py", "--patch", "app.py", "--only", "tf32"], "that edit alone"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(advisor, tmp_path, arguments, words):
    (tmp_path / "app.py").touch()
    assert advisor("try", *arguments).refused(words)


@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="needs a machine without a GPU")
def test_without_a_gpu_it_says_so(advisor, tmp_path):
    (tmp_path / "app.py").touch()
    assert advisor("try", "app.py").refused("NVIDIA GPU", "'try'")


def test_text_from_a_script_stays_text(advisor, tmp_path):
    run, nasty = readers.read(NETWORK), "<script>\x1b[31m"
    edits = [TriedEdit(experiment="newer", words=nasty)]
    run.trials = [
        Trial(edits=edits, failure="crashed", message=nasty),
        Trial(
            edits=edits,
            plain_ns=[9, 9],
            edited_ns=[3, 3],
            diff=nasty,
            diff_ran=True,
            differences=[Difference(of=nasty, edited=0)],
        ),
    ]
    (tmp_path / "run.json").write_text(run.to_json())
    assert "\x1b" not in (text := advisor("explain", "run.json", "-v").out) and "<script>?" in text
    for form in ("html", "markdown"):
        done = advisor("explain", "run.json", "--format", form)
        assert done.status == 0 and "<script>?" not in done.out and "\x1b" not in done.out


times = st.lists(st.floats(1, 1e12), max_size=5)


@given(times, times, st.floats(0, 1), st.floats(0, 1), st.sampled_from(["float32", "int32", "bfloat16"]))
def test_no_kernel_variant_is_accepted_beyond_its_tolerance(plain_ns, edited_ns, edited, plain, kind):
    trial = Trial(
        edits=[TriedEdit(experiment="fast-math", words="")],
        kernel=KernelShape("mine", None, None),
        plain_ns=plain_ns,
        edited_ns=edited_ns,
        differences=[Difference(of="float64", edited=0, plain=0), Difference(of=kind, edited=edited, plain=plain)],
    )
    report = assess(trial, 1.1)
    tolerance = {"float32": 0.001, "int32": 0, "bfloat16": 0.03}[kind]
    assert not report.gains or (max(edited, plain) <= tolerance and report.speedup.estimate > 1)
    assert report.speedup is None or report.speedup.low <= report.speedup.estimate <= report.speedup.high


@pytest.mark.parametrize(("edited", "difference"), [([2.0, 4.0], 0), ([2.2, 4.0], 0.05), ([float("nan"), 4.0], 1)])
def test_a_difference_is_a_share_of_the_largest_value(edited, difference):
    assert of_series([2.0, 4.0], edited) == pytest.approx(difference)


ENDLESS = """
    import os, time
    import numpy, standin_gpu as gpu
    try:
        for step in range(10**9):
            gpu.launch("cupy_first")
            gpu.launch("cupy_second")
            result = numpy.full(3, step + 0.5)
            time.sleep(0.005 if os.environ.get("CUPY_TF32") else 0.1)
    finally:
        open("model.txt", "w").write("untrained")
"""


def test_from_the_recording_to_the_patch_on_the_stand_in(standin):
    pytest.importorskip("numpy")
    standin.write("app.py", ENDLESS)
    standin.write("model.txt", "trained")
    done = standin.advisor("try", "app.py", "--lr", "3e-4", "--only", "cupy-tf32")
    assert done.returncode == 0 and done.stderr.startswith("advisor: app.py will run several times"), done.stderr
    run = standin.read()
    [trial] = run.trials
    assert run.origin.script == "app.py" and trial.failure is None and min(trial.plain_ns) >= 0.1e9
    assert '+os.environ["CUPY_TF32"] = "1"' in done.stdout and "The results are identical" in done.stdout
    assert (standin.folder / "model.txt").read_text() == "trained"


def test_an_agent_measures_its_own_patch(standin, monkeypatch):
    pytest.importorskip("numpy")
    tools = pytest.importorskip("advisor.mcp_server").Tools(None, None)
    standin.write("app.py", ENDLESS)
    before = (standin.folder / "app.py").read_text()
    diff = diffs.unified("app.py", before, "print('noise')\n" + before.replace("else 0.1", "else 0.02"))
    for name, value in standin.variables.items():
        monkeypatch.setenv(name, value)
    answer = json.loads(tools.try_patch("app.py", diff, ["--steps", "1"], str(standin.folder)))
    assert (answer["verdict"], answer["results"]) == ("pays", "same") and answer["speedup"]["low"] > 1
    assert "With the patch" in str(answer) and [path.name for path in standin.folder.iterdir()] == ["app.py"]
    assert (standin.folder / "app.py").read_text() == before


OWN_KERNEL = """
    import cupy as cp, standin_gpu as gpu
    kernel = cp.RawKernel('extern "C" __global__ void mine(float* x) { x[threadIdx.x] += 0.1; }', "mine")
    values = cp.zeros(32)
    while True:
        kernel((1,), (32,), (values,))
        gpu.launch("mine")
        gpu.launch("from_an_unknown_library")
"""


@pytest.mark.skipif(not (importlib.util.find_spec("numpy") and shutil.which("g++")), reason="needs NumPy and g++")
def test_only_kernels_with_source_get_counters_and_trials(standin):
    standin.write("app.py", OWN_KERNEL)
    path = f"{standin.variables['PYTHONPATH']}:{ROOT / 'tests/on_host'}"
    done = standin.advisor("try", "app.py", "--only", "float-literals", PYTHONPATH=path)
    assert done.returncode == 0 and "second run reads their counters" in done.stderr, done.stderr
    trial = standin.read().trials[-1]
    assert trial.kernel.name == "mine" and "+= 0.1f;" in trial.diff and trial.differences[0].edited == 0


@pytest.mark.parametrize(
    ("measured", "by_hand", "is_met"),
    [(2.0, 2.1, True), (2.0, 2.4, False), (1.0, 2.0, False), (1.0, 1.02, True), (2.0, 1.02, False)],
)
def test_the_benchmark_holds_a_trial_against_the_edit_by_hand(measured, by_hand, is_met):
    edits = [TriedEdit(experiment="tf32", words="")]
    trial = Trial(edits=edits, plain_ns=[1e6 * measured] * 3, edited_ns=[1e6] * 2)
    trial.differences = [Difference(of="loss", edited=0)]
    report = assess(trial, 1.1)
    assert judge_program([report], {"tf32-off": by_hand, "sync-in-loop": 9})[0] == is_met


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("print('no GPU work')", "app.py: launched no kernel"),
        ("import standin_gpu as gpu\ngpu.launch('a')\n1 / 0", "app.py: exited with status 1, so nothing was tried"),
        ("import standin_gpu as gpu, time\ngpu.launch('a')\ntime.sleep(600)", "took the whole budget"),
    ],
)
def test_a_recording_that_fails_ends_it(standin, script, words):
    standin.write("app.py", script)
    done = standin.advisor("try", "app.py", "--budget", 5 if "sleep" in script else 100)
    assert done.returncode == 2 and words in done.stderr.splitlines()[-1] and done.stdout.count("Plan") == 0


def test_an_experiment_that_was_asked_for_and_fits_nothing_is_named(simulate):
    assert "triton-warps is left out" in simulate(NETWORK, Simulation(), "--only", "triton-warps").out


def test_a_host_with_one_core_still_tries_several_loader_workers(simulate, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    assert "loader-workers=4" in simulate(LOADER, Simulation(), "--dry-run").out
