"""Real traces of flawed steps, and what each fix gave on a GPU in the form that is printed."""

import json

import pytest
import yaml

pytest.importorskip("torch")

from benchmarks.advice import saved
from benchmarks.fixes.cases import CASES
from benchmarks.fixes.memory import MEMORY_CASES
from benchmarks.fixes.report import RECORDINGS, result_of
from benchmarks.fixes.wordings import RULES, fixes_of, without_a_case

# These ask for no edit, or need an AMD card.
NOT_TO_RUN = ("Batch norm then takes", "If each step already takes all", "Some versions for ROCm")
# Measured on a public program, which docs/accuracy.md names.
RUN_ELSEWHERE = ("Start the program with OMP_NUM_THREADS=1",)


@pytest.mark.parametrize("name", CASES)
def test_a_fix_is_printed_as_it_was_run_and_pays(name):
    case, result = CASES[name], result_of(name)
    assert result.keeps_results and result.speedup > 1.05
    if case.traced:
        assert case.words in result.finding["fix"]
        assert not result.predicted or abs(saved(result.predicted) - saved(result.speedup)) < 26


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name].traced])
def test_a_case_with_no_trace_runs_words_that_its_rule_prints(name):
    assert CASES[name].words in " ".join(fixes_of(CASES[name].rule).values())


def test_every_branch_of_every_fix_has_a_case():
    exempt = NOT_TO_RUN + RUN_ELSEWHERE
    assert [wording for wording in without_a_case(CASES.values()) if not wording.text.startswith(exempt)] == []
    others = [case for name, case in CASES.items() if name != "prompts_padded_on_the_left"]
    assert any("padding on the left" in wording.text for wording in without_a_case(others))


@pytest.mark.parametrize("name", MEMORY_CASES)
def test_a_fix_for_memory_is_printed_as_it_was_run_and_lowers_the_peak(name):
    case, measured = MEMORY_CASES[name], json.loads((RECORDINGS / "memory.json").read_text())[name]
    assert case.words in yaml.safe_load((RULES.with_name("memory") / f"{case.rule}.yaml").read_text())["fix"]
    assert measured["difference"] <= case.tolerance and measured["fixed_bytes"] < 0.9 * measured["plain_bytes"]
