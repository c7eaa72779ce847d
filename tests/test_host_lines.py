"""The lines that keep the GPU waiting, in a real recording of a program that its host limits."""

import pytest
from conftest import ROOT

import advisor
from advisor import readers
from advisor.analysis.explain import explain
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.setup_facts import setup_facts
from advisor.model.watch import BACKWARD, LOADER, HostSample, Loader, WatchedKind

TOKENISING, UPLOADING, ENCODER, BACKWARD_CALL = 21, 41, 33, 46


@pytest.fixture
def run():
    return readers.read(ROOT / "samples/moderation.json.gz")


def spend_half_of_each_step(run, **doing):
    sampled_ns = sum(sample.time_ns for sample in run.watch.samples if sample.kind == "train")
    run.watch.samples.append(HostSample(kind="train", site=run.watch.kinds[0].site, time_ns=sampled_ns, **doing))


def test_a_program_that_ends_inside_its_window_gets_a_step_near_the_true_one(run, rulebook):
    (kind,) = run.watch.kinds
    true_ns, run.watch.samples = kind.step_ns, []
    run.watch.kinds = [kind.model_copy(update={"timed": 0, "timed_ns": 0, "durations_ns": [], "units": []})]
    step = explain([run], rulebook).program.step
    assert step.time_ns > 1.5 * true_ns and step.unprofiled_ns == pytest.approx(true_ns, rel=0.1)


def test_the_lines_share_the_step_and_its_idle_time(run, rulebook):
    program = explain([run], rulebook).program
    lines, source = program.host_lines, (ROOT / "samples/moderation.py").read_text().splitlines()
    assert [line.line for line in lines[:3]] == [TOKENISING, UPLOADING, ENCODER]
    assert all(line.text == source[line.line - 1].strip() for line in lines)
    assert "re.findall" in {part.function for part in lines[0].parts}
    assert sum(line.time_ns for line in lines) == pytest.approx(program.step.time_ns, rel=0.01)
    assert sum(line.idle_ns for line in lines) == pytest.approx(program.step.parts_ns["idle"], rel=0.01)
    assert (program.cores.available, round(program.cores.process), program.cores.workers) == (16, 1, None)


def test_time_in_backward_goes_to_the_forward_lines(run, rulebook):
    assert {sample.site.line for sample in run.watch.samples if sample.function == BACKWARD} == {BACKWARD_CALL}
    program = explain([run], rulebook).program
    backward_ns = {
        line.line: part.time_ns for line in program.host_lines for part in line.parts if part.function == BACKWARD
    }
    assert backward_ns[ENCODER] > 3 * backward_ns[BACKWARD_CALL]
    assert next(family for family in program.families if family.family == "attention").lines[0].line == ENCODER


def test_a_loaders_stalls_count_though_the_traced_steps_had_none(run, rulebook):
    sampled_ns = sum(sample.time_ns for sample in run.watch.samples if sample.kind == "train")
    stalls = HostSample(kind="train", function=LOADER, in_loader=True, time_ns=sampled_ns, idle_ns=sampled_ns)
    run.watch.samples.append(stalls)
    step = explain([run], rulebook).program.step
    assert step.idle_ns["loading"] == pytest.approx(step.time_ns / 2)


@pytest.mark.parametrize(("worker_cores", "cause"), [(3.0, "data-loading"), (None, "host-work")])
def test_a_wait_for_the_programs_own_processes_is_loading_which_no_larger_batch_helps(
    run, rulebook, worker_cores, cause
):
    spend_half_of_each_step(run, function="multiprocessing.Queue.get", state="lock")
    run.watch.worker_cores, run.watch.loaders = worker_cores, []
    first, *others = explain([run], rulebook).program.findings
    assert first.cause == cause and ("this queue" in first.fix) == bool(worker_cores)
    assert "small-batch" not in [finding.cause for finding in others]


def test_the_programs_own_processes_count_as_a_loaders_workers(run, rulebook):
    spend_half_of_each_step(run, function="multiprocessing.Queue.get", state="lock")
    run.watch.worker_cores, run.watch.worker_processes, run.watch.loaders = 2.5, 3, []
    assert "3 workers keep 2.5 of 16 cores busy" in explain([run], rulebook).program.findings[0].says


@pytest.mark.parametrize(
    ("process_cores", "worker_cores", "advised"), [(11.1, 2.4, True), (11.1, None, False), (1.1, 2.4, False)]
)
def test_threads_are_limited_only_where_they_compete_with_workers(run, rulebook, process_cores, worker_cores, advised):
    spend_half_of_each_step(run, state="computing")
    run.watch.process_cores, run.watch.worker_cores, run.watch.loaders = process_cores, worker_cores, []
    finding = next(own for own in explain([run], rulebook).program.findings if own.cause == "host-work")
    assert ("OMP_NUM_THREADS=1" in finding.fix) == advised


@pytest.mark.parametrize(
    ("function", "state", "fix"),
    [
        ("numpy.load", "file", "Read the files once"),
        ("torch.load", "computing", "Read the files once"),
        ("pandas.read_parquet", "computing", "Read the files once"),
        ("h5py.Dataset.__getitem__", "computing", "Read the files once"),
        ("safetensors.load_file", "computing", "Read the files once"),
        ("safetensors.save_file", "computing", "Save less often"),
        ("torch.save", "file", "Save less often"),
        (None, "file", "Write results only"),
    ],
)
def test_a_line_that_reads_files_is_not_told_to_save_less(run, rulebook, function, state, fix):
    spend_half_of_each_step(run, function=function, state=state)
    assert fix in explain([run], rulebook).program.findings[0].fix


def test_utilisation_is_given_for_the_step_that_tracing_did_not_slow(run, rulebook):
    program = explain([run], rulebook).program
    (gpu,), computing_pct = program.utilisation, 100 * program.step.parts_ns["compute"] / program.step.time_ns
    assert gpu.mean["sm_active"] < gpu.unprofiled_mean["sm_active"] <= computing_pct
    assert gpu.unprofiled_mean["sm_active"] == pytest.approx(computing_pct, rel=0.3)


def test_an_edit_that_pays_only_after_the_first_is_named_with_its_fix(rulebook):
    report = advisor.load(ROOT / "samples/moderation.json.gz").explain()
    plan = report.to_dict()["do_first"]
    assert [action["finding"]["rule"] for action in plan["actions"]] == ["host-work"]
    assert plan["later"][0]["rule"] == "tiny-launches" and plan["later"][0]["together"] > 1.25 * plan["together"]
    shown = " ".join(str(report).split())
    assert "After that, tiny-launches would pay too" in shown and "pays only after the edits under Do first" in shown


def test_a_loop_that_was_neither_timed_nor_traced_is_no_kind_of_step(run, rulebook):
    run.watch.kinds[0].parent = "epoch"
    run.watch.kinds.insert(0, WatchedKind(name="epoch", count=3))
    kinds = explain([run], rulebook).program.step_kinds
    assert [(kind.name, kind.parent) for kind in kinds] == [("train", None), ("start-up", None)]


def test_a_loop_before_training_is_start_up_where_the_training_outlasts_the_recording(run, rulebook):
    """The first traced step stands for an opening evaluation, which took longer than all recorded training."""
    timeline, train = run.timeline, run.watch.kinds[0]
    first = next(span for span, scope in enumerate(timeline.spans.scope) if timeline.scopes[scope].kind == "step")
    timeline.scopes.append(timeline.scopes[timeline.spans.scope[first]].model_copy(update={"name": "evaluate"}))
    timeline.spans.scope[first] = len(timeline.scopes) - 1
    run.watch.kinds.append(train.model_copy(update={"name": "evaluate", "count": 3 * train.count}))
    for run.watch.is_whole, described in ((True, "evaluate"), (False, "train")):
        assert explain([run], rulebook).program.step.kind == described


def test_the_advice_is_for_the_loader_that_an_epoch_waits_for(run, rulebook):
    train = run.watch.kinds[0]
    train.parent = "epoch"
    epoch = WatchedKind(name="epoch", count=2, timed=1, timed_ns=round(train.total_ns))
    run.watch.kinds.insert(0, epoch)
    options = {"workers": 4, "pin_memory": False, "persistent_workers": False}
    run.watch.loaders = [Loader(kind=kind, site=train.site, **options) for kind in ("train", "epoch")]
    recording = Recording(run, rulebook.assumptions)
    whole = next(kind for kind in recording.kinds.outer if kind.children)

    def batches():
        return setup_facts(whole, recording.kinds, run, None)["loader_batches"]

    assert batches() == train.count / 2
    run.watch.samples.append(HostSample(kind="epoch", function=LOADER, in_loader=True, time_ns=10**9))
    assert batches() == 1
