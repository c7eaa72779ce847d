"""Reports on memory, from real recordings and snapshots of an H200 under a cap. Folders are cut from the snapshots."""

import gzip
import json
import pickle
from functools import cache

import pytest
from conftest import FIXTURES, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import report_of

import advisor as api
from advisor import readers
from advisor.errors import AdvisorError
from advisor.services.service import Service

FAILURES = FIXTURES / "memory"
PROGRAMS = ROOT / "benchmarks/recordings/memory"
MEASURED = json.loads((PROGRAMS / "measured.json").read_text())
SNAPSHOT = gzip.decompress((FAILURES / "gaps.pickle.gz").read_bytes())


@cache
def run_of(name):
    return readers.read(PROGRAMS / f"{name}.json.gz")


def program_under(name, limit_bytes=None, config=None):
    service = Service(config)
    service.assume({"memory_limit_bytes": limit_bytes} if limit_bytes else {})
    return service.explain_runs([run_of(name)]).program


def failure_in(name):
    explanation = api.load(FAILURES / name).explain()
    return explanation.to_dict()["program"]["memory"], " ".join(str(explanation).split())


def remedies(memory):
    return [found["rule"] for found in memory["findings"] if found["severity"] == "warning"]


def test_the_peak_is_pytorchs_own_figure_and_its_parts_are_the_models():
    memory = program_under("gpt").memory
    parts = memory.peak.parts_bytes
    assert memory.peak_bytes == 4_049_939_456, "torch.cuda.max_memory_allocated() in that run"
    assert sum(parts.values()) == pytest.approx(memory.peak_bytes, rel=0.01)
    assert parts["parameters"] == pytest.approx(4 * 119.8e6, rel=0.01)
    assert parts["optimizer"] == pytest.approx(2 * parts["parameters"], rel=0.01)
    assert (memory.peak.moment.phase, memory.growth, memory.out_of_memory) == ("backward", None, None)
    logits = next(own for own in memory.peak.largest if own.operator == "aten::cross_entropy_loss")
    assert (logits.role, logits.bytes) == ("activations", 12 * 256 * 50_304 * 4)


def test_a_larger_batch_is_listed_and_advised_only_while_it_fits(tmp_path):
    """The gain of this program, which keeps its GPU busy, is just under the usual threshold."""
    (config := tmp_path / "advisor.toml").write_text("[thresholds.small-batch]\nleast_speedup = 1.2")

    def batches(limit_bytes):
        found = {own.cause: own for own in program_under("gpt", limit_bytes, config).findings}
        return found["small-batch"].batches if "small-batch" in found else None

    roomy = batches(None)
    assert [batch.factor for batch in roomy] == [2] and 6e9 < roomy[0].peak_bytes < 7e9
    assert batches(6e9) is None


def test_a_larger_batchs_peak_is_that_of_the_batch_that_the_edit_names():
    """A small Llama generates here. Its prefill and its decode steps would each choose another batch."""
    finding = api.load(FAILURES / "generation.json.gz").explain().to_dict()["program"]["findings"][0]
    peaks = {batch["factor"]: batch["peak_bytes"] for batch in finding["batches"]}
    assert "4 times as many" in finding["fix"] and finding["peak_bytes"] == peaks[4]


def test_one_cause_has_one_peak_in_the_advice_for_speed_and_for_memory():
    program = program_under("encoder")
    for_speed, for_memory = (
        next(own for own in findings if own.cause == "unfused-attention")
        for findings in (program.findings, program.memory.findings)
    )
    assert for_speed.peak_bytes == for_memory.peak_bytes < 0.8 * program.memory.peak_bytes


@pytest.mark.parametrize("name", MEASURED)
def test_the_largest_batch_is_below_one_that_failed_and_near_one_that_ran(name):
    measured = MEASURED[name]
    largest = program_under(name).memory.largest_batch.factor * measured["batch"]
    assert 0.9 * measured["ran"] < largest < 0.95 * measured["failed"]


def test_a_failure_in_the_first_step_counts_the_logits_that_it_never_reached():
    memory = api.load(ROOT / "samples/out-of-memory.json.gz").explain().to_dict()["program"]["memory"]
    # Runs with 8 and 16 samples peaked at 2.18 and 3.59 GB, which gives 12.1 GB for its 64.
    assert memory["out_of_memory"]["needed_bytes"] == pytest.approx(12.1e9, rel=0.1)
    assert remedies(memory) == ["large-batch"]


def test_a_models_layers_are_no_steps_that_leak():
    memory, text = failure_in("first-step.pickle.gz")
    assert text.startswith("Out of memory: asked for 134 MB with 3.85 GB of 4 GB in use Most of it is activations")
    assert memory["growth"] is None and memory["out_of_memory"]["is_partway"] and "did not reach" in text
    assert remedies(memory) == ["large-batch", "no-checkpointing"] and not memory["out_of_memory"]["is_fragmented"]


def test_gaps_are_the_cause_only_where_the_step_would_fit_without_them():
    memory, text = failure_in("gaps.pickle.gz")
    assert remedies(memory) == ["fragmentation"] and "The cause is fragmentation" in text
    assert memory["largest_batch"] is None, "it runs no model"


def test_evaluation_with_gradients_is_told_so_and_nothing_about_speed():
    memory, text = failure_in("evaluation.json.gz")
    assert remedies(memory) == ["unused-graph"] and "fragmentation is not the cause" in text
    assert "Do first" not in text


@pytest.mark.parametrize(
    ("name", "step_bytes", "line"), [("leak", 8000 * 512 * 4, "kept.append("), ("cupy-leak", 2**21, "results.append(")]
)
def test_a_leak_has_its_line_and_no_edit_that_only_puts_the_failure_off(name, step_bytes, line):
    memory, _ = failure_in(f"{name}.json.gz")
    (finding,) = memory["findings"]
    assert memory["growth"]["step_bytes"] == step_bytes and memory["out_of_memory"]["is_leak"]
    assert (finding["rule"], finding["severity"]) == ("kept-tensors", "warning")
    assert finding["lines"][0]["text"].startswith(line)


def test_no_edit_that_raises_the_peak_is_advised_after_a_failure():
    program = api.load(FAILURES / "evaluation.json.gz").explain().to_dict()["program"]
    assert "small-batch" not in [found["cause"] for found in program["findings"]]


def test_of_several_files_the_one_that_ran_out_is_described(advisor):
    others = [PROGRAMS / "embedder.json.gz"] * 9
    for files in (others[:1], others):
        assert advisor("explain", *files, FAILURES / "gaps.pickle.gz").out.startswith("Out of memory")


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
def test_a_snapshots_names_stay_text_in_every_format(advisor, tmp_path, form):
    (tmp_path / "snapshot").write_bytes(SNAPSHOT.replace(b"small.py", b"<b>\x1b[.py"))
    result = advisor("explain", "snapshot", "--format", form)
    assert result.status == 0 and "\x1b" not in result.out
    assert form in ("text", "json") or ("<b>\x1b" not in result.out and "<b>[" not in result.out)


def test_a_snapshot_converts_to_a_run_file_with_the_same_report(advisor):
    snapshot = FAILURES / "first-step.pickle.gz"
    assert advisor("convert", snapshot, "-o", "run.json").status == 0
    assert advisor("explain", "run.json").out == advisor("explain", snapshot).out


def test_the_gate_says_that_a_snapshot_has_no_times(advisor):
    snapshot = FAILURES / "gaps.pickle.gz"
    assert "wrote the memory" in advisor("convert", snapshot, "-o", "run.json").err
    for words in (("diff", snapshot, snapshot), ("check", "run.json"), ("baseline", snapshot, "-o", "base.json")):
        assert advisor(*words).refused("is a memory snapshot", "advisor collect")


def test_a_pickle_that_names_code_is_refused_and_not_run(advisor, tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    (tmp_path / "model.pickle").write_bytes(pickle.dumps({"segments": [Touch()]}))
    assert advisor("explain", "model.pickle").refused("model.pickle", "names Python code", "_dump_snapshot")
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SNAPSHOT[:2000], "no whole memory snapshot"),
        (pickle.dumps({"weights": [1.5]}), "no whole memory snapshot"),
        (pickle.dumps({"segments": [], "device_traces": [[]]}), "holds no memory"),
        (pickle.dumps({"segments": [], "device_traces": [[{"action": "alloc"}] * 4000] * 4000}), "too often"),
    ],
    ids=["cut", "other", "empty", "repeats"],
)
def test_other_pickles_get_one_message(advisor, tmp_path, content, cause):
    (tmp_path / "x.pickle").write_bytes(content)
    assert advisor("explain", "x.pickle").refused("x.pickle", cause)


@settings(max_examples=40)
@given(st.data())
def test_a_snapshot_with_any_entries_missing_or_odd_gives_a_report_or_a_refusal(data):
    snapshot = pickle.loads(SNAPSHOT)
    entries = snapshot["device_traces"][0]
    for _ in range(data.draw(st.integers(1, 6))):
        entry = data.draw(st.sampled_from(entries))
        key = data.draw(st.sampled_from(["action", "addr", "size", "frames", "device_free"]))
        entry[key] = data.draw(st.sampled_from([0, 1, 2**47, None, [], "oom", "alloc", "segment_free"]))
    snapshot["device_traces"][0] = entries[data.draw(st.integers(0, len(entries))) :]
    try:
        explanation = report_of(pickle.dumps(snapshot))
    except AdvisorError as error:
        assert "snapshot" in str(error)
    else:
        assert json.dumps(explanation.to_dict()["program"]["memory"]) and "emory" in str(explanation)


def test_a_snapshot_beside_a_trace_gives_it_its_memory(advisor, tmp_path):
    snapshot = pickle.loads(SNAPSHOT)
    snapshot["device_traces"][0] = [entry for entry in snapshot["device_traces"][0] if entry["action"] != "oom"]
    (tmp_path / "snapshot").write_bytes(pickle.dumps(snapshot))
    said = json.loads(advisor("explain", ROOT / "samples/trace.json.gz", "snapshot", "--format", "json").out)
    assert said["program"]["step"] and said["program"]["memory"]["peak_bytes"] == 900_000_000
