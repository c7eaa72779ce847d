"""The first screen says how fast the job is, and claims no more than the recording shows."""

import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from conftest import ROOT, SAMPLE
from stepped_runs import collected

from advisor import readers
from advisor.analysis.explain import explain
from advisor.knowledge.rulebook import load_rulebook
from advisor.model.finding import Batch, Location, Speedup
from advisor.model.host_report import HostLine, HostPart
from advisor.model.memory_report import LargestBatch
from advisor.model.report import Outlook
from advisor.model.step_report import HostActivity, StepKindReport
from advisor.model.watch import BACKWARD
from advisor.render import headline, memory_words, text
from advisor.render.document import Advice, words
from advisor.render.layout.depth import PAGE, Depth
from advisor.render.layout.report import document, first_screen
from advisor.render.summary import summary
from advisor.wording import parse_time, time, times


@pytest.fixture(scope="module")
def explained():
    return explain([readers.read(ROOT / "samples/trace.json.gz")], load_rulebook())


@pytest.fixture
def report(explained):
    return explained.model_copy(deep=True)


def summary_of(report):
    return " ".join(map(words, summary(report)))


def kind(name, share, ms, **more):
    return StepKindReport(
        name=name, share=share, count=8, time_ns=ms * 1e6, spread_ns=(ms * 9e5, ms * 11e5), gpu_ns=ms * 5e5, **more
    )


def test_a_gain_stands_beside_the_unprofiled_time(report):
    step = report.program.step
    assert step.unprofiled_ns < 0.9 * step.time_ns
    said = headline.headline(report)
    assert f"{time(step.unprofiled_ns)} unprofiled" in said and "can be" in said and time(step.time_ns) not in said


def test_the_idle_share_is_that_of_the_unprofiled_step(report):
    step = report.program.step
    assert f"computes for {step.parts_ns['compute'] / step.unprofiled_ns:.0%}" in summary_of(report)


@pytest.mark.parametrize("outlook", get_args(Outlook))
@pytest.mark.parametrize("has_steps", [True, False])
def test_only_evidence_allows_the_claim_that_no_edit_would_pay(report, outlook, has_steps):
    report.do_first.actions, report.saves_ns, report.do_first.outlook = [], 0, outlook
    if not has_steps:
        report.program.step, report.kernels = None, [kernel for kernel in report.kernels if not kernel.warnings]
    assert ("edit found that would pay" in headline.headline(report)) == (outlook == "near-limit")


def test_without_advice_it_says_what_was_not_checked(report):
    report.do_first.actions, report.do_first.outlook, report.program.lacks = [], "unknown-work", ["shapes"]
    assert "Unknown: the operators' least times (no shapes)" in summary_of(report)


def test_kinds_nest_in_a_table_and_a_gain_is_for_its_kind_and_for_the_run(report):
    program = report.program
    decode = kind("decode", 0.5, 5, parent="generate", units=16, unit="token", unprofiled_ns=4e6)
    program.step_kinds = [kind("generate", 0.6, 50), decode, kind("start-up", 0.2, 900), kind("evaluate", 0.2, 10)]
    program.step.kind = "decode"
    finding = report.do_first.actions[0].finding
    finding.batches = []
    finding.kind, finding.saves_ns, finding.speedup.estimate = "decode", 160e6, 2.0
    shown = " ".join(text.render(document(report), width=200).split())
    assert shown.startswith("A decode step takes") and "(4,000 tokens/s)" in shown
    assert "Of the time after start-up, 62% goes to decode steps and 25% to evaluation." in shown
    assert "a decode step about 2.0x faster, predicted" in shown and "the job overall 1.5x" in shown
    table = shown.partition("Kinds of step")[2]
    assert table.index("generate") < table.index("· decode") < table.index("evaluate")
    assert "4.5 ms to 5.5 ms" in table


def test_a_short_demo_is_not_told_of_its_start_up():
    shown = text.render(document(explain([readers.read(SAMPLE)], load_rulebook())))
    assert "most of all in transpose (335 us) and relax (245 us)" in " ".join(shown.split())
    assert "start-up" not in shown and "whole run 1.0" not in shown


def host_line(number, idle_ms):
    part = HostPart(function="numpy.sort", state="computing", time_ns=idle_ms * 1e6, idle_ns=idle_ms * 1e6)
    return HostLine(file="train.py", line=number, text="x.sort()", parts=[part], **part.model_dump(exclude={"state"}))


def test_the_first_screen_names_the_line_behind_idle_time_and_one_edit(report):
    report.program.host_lines = [host_line(43, 8), host_line(7, 2)]
    shown = text.render(first_screen(report), width=80)
    flat = " ".join(shown.split())
    assert "most of all while Python runs train.py:43 (8 ms)" in flat
    assert "train.py:43 x.sort() 8 ms 8 ms sort (numpy)" in flat
    assert flat.count("Edit") == 1
    assert len(shown.splitlines()) <= 24


def test_idle_time_with_work_queued_on_a_shared_card_is_not_blamed_on_python():
    report = explain([readers.read(ROOT / "samples/moderation.json.gz")], load_rulebook())
    report.program.memory.others_bytes = 20e9
    assert "while Python runs" in summary_of(report)
    for line in report.program.host_lines:
        line.idle_ns /= 4
    assert "another process seems to share it" in summary_of(report)
    report.program.memory.others_bytes = 0
    assert "another process" not in summary_of(report)


def test_a_note_on_start_up_does_not_lead_a_report_on_steps(report):
    report.do_first.actions, report.do_first.outlook = [], "gpu-idle"
    report.program.findings = [report.program.findings[0].model_copy(update={"speedup": None, "kind": "start-up"})]
    assert "the GPU often waits" in headline.headline(report)


def test_idle_time_that_no_sample_found_is_given_to_no_line(report):
    report.program.host_lines = [host_line(number, 2) for number in range(5)]
    report.program.devices[0].parts_ns["idle"] = 13e6
    shown = " ".join(text.render(document(report)).split())
    assert "idle in other lines 4 ms · idle with work queued 3 ms" in shown


def test_no_single_line_is_blamed_for_idle_time_that_many_share(report):
    report.program.host_lines = [host_line(number, 1) for number in range(10)]
    assert "spread over many lines of Python, led by train.py:0 (1 ms)" in summary_of(report)


@pytest.mark.parametrize("activity", get_args(HostActivity))
def test_every_cause_of_idle_time_has_words(report, activity):
    report.program.devices[0].idle_ns = {activity: 2e7}
    assert "most of all while the CPU is " in summary_of(report)


def test_a_line_that_carries_little_of_a_gain_says_so(report):
    report.do_first.actions[0].finding.lines = [Location(file="train.py", line=9, text="step()", share=30)]
    assert "and 70% on other lines; the gain needs the edit there too" in text.render(document(report))


def test_a_larger_batch_is_said_to_raise_throughput_and_not_to_shorten_a_step(report):
    del report.do_first.actions[1:]
    report.do_first.actions[0].finding.batches = [Batch(factor=2, speedup=2)]
    assert "; throughput can be about" in headline.headline(report)
    assert re.search(r"throughput about [\d.]+x higher", " ".join(text.render(document(report)).split()))


def test_a_note_with_an_edit_is_not_denied_by_the_headline(report):
    report.do_first.actions, report.do_first.outlook = [], "copies"
    note = report.program.findings[0].model_copy(update={"severity": "note", "speedup": None})
    report.program.findings = [note]
    assert headline.headline(report).endswith(f"see {note.rule} for an edit whose gain is unknown")


def test_a_gain_in_compiling_is_the_runs_and_not_a_steps():
    report = explain([readers.read(ROOT / "tests/fixtures/traces/recompilation.json.gz")], load_rulebook())
    assert headline.headline(report).endswith(f"; the run can be about {times(report.do_first.run_speedup)} faster")


def test_a_range_that_starts_at_no_gain_promises_no_figure(report):
    del report.do_first.actions[1:]
    report.do_first.actions[0].finding.speedup = Speedup(estimate=2, low=1, high=50)
    assert headline.headline(report).endswith("can be higher, by an uncertain amount")


def flat(report, *depth):
    return " ".join(text.render(document(report, *depth), width=200).split())


def test_the_hosts_time_to_launch_fits_into_the_unprofiled_step():
    report = explain([readers.read(ROOT / "tests/fixtures/traces/transformer_block.json.gz")], load_rulebook())
    (finding,) = (finding for finding in report.program.findings if finding.rule == "tiny-launches")
    launches, each = re.match(r"(\d+) .* the host needs (.+) to launch", finding.says).groups()
    step_ns = report.program.step.unprofiled_ns
    assert step_ns / 2 < int(launches) * parse_time(each) < step_ns


def test_the_work_of_a_gpu_that_mostly_waits_is_one_step_away(report):
    waiting = explain([readers.read(ROOT / "samples/moderation.json.gz")], load_rulebook())
    short, verbose = flat(waiting), flat(waiting, Depth(verbose=True))
    for table in ("Utilisation", "Families", "Operators", "Modules", "Kernels in the whole run", "FLOPs"):
        assert table not in short and table in verbose
    assert "Python lines" in short and short.endswith("-v shows the GPU's work, by operator and by kernel.")
    assert "Families" in flat(report)


def test_an_edit_with_no_line_keeps_its_reason(report):
    last = report.do_first.actions[-1].finding
    assert len(report.do_first.actions) > 2 and last.says in flat(report)
    last.lines = [Location(file="train.py", line=9, text="step()")]
    assert last.says not in flat(report)


def test_a_larger_batch_that_adds_little_does_not_set_the_headlines_unit(report):
    report.do_first.actions[0].instead_of = "tiny-launches"
    assert report.do_first.actions[0].finding.batches and ", and can be about" in headline.headline(report)


def test_a_loop_that_never_ran_steadily_counts_as_start_up(report):
    report.program.step_kinds = [kind("decode", 0.9, 80, is_steady=False), kind("train", 0.1, 9)]
    shown = flat(report)
    assert "Another loop, of 8 decode steps, ran only at the beginning" in shown and "after start-up" not in shown


def test_a_report_on_first_steps_alone_asks_for_a_longer_run(tmp_path):
    run = readers.read(Path(collected(str(tmp_path / "run.json"), {"step()": 30})))
    assert "longer run" not in summary_of(explain([run], load_rulebook()))
    run.watch.kinds = [run.watch.kinds[0].model_copy(update={"timed": 0, "timed_ns": 0, "durations_ns": []})]
    assert "Record a longer run." in summary_of(explain([run], load_rulebook()))


def test_gpu_times_that_exceed_the_step_are_explained(report):
    assert "longer than the mean" not in flat(report)
    report.program.step.time_ns /= 2
    assert "longer than the mean" in flat(report)


def test_python_lines_have_no_section_without_a_row_and_say_whose_backward_pass_ran(report):
    report.program.host_lines = [host_line(43, 0.01)]
    assert "Python lines" not in flat(report)
    report.program.host_lines = [host_line(43, 8)]
    report.program.host_lines[0].parts[0].function = BACKWARD
    assert "8 ms its backward pass" in flat(report)


def test_a_family_is_named_without_brackets_in_a_sentence():
    report = explain([readers.read(ROOT / "tests/fixtures/traces/cnn_bare.json.gz")], load_rulebook(), extent="step")
    for index, calls in enumerate(report.detail.calls):
        if calls.scope and calls.scope.name == "aten::addmm":
            report.detail.calls[index] = replace(calls, scope=None)
    (total,) = (total for total in report.program.operators if total.name == "aten::addmm")
    total.name = total.family
    blocks = [block for section in document(report, PAGE).sections for block in section.blocks]
    places = [words(place.where) for block in blocks if isinstance(block, Advice) for place in block.places]
    assert any(place.startswith("saves most in matrix multiplications") for place in places)


@pytest.mark.parametrize(
    ("factor", "said"),
    [(78.9, "about 78x this one (640,000 tokens a step)"), (0.239, "0.23x"), (763, "a far larger batch would fit")],
)
def test_the_largest_batch_is_rounded_down(factor, said):
    assert said in memory_words.batch(LargestBatch(factor=factor, units=int(factor * 8192), unit="token"))
