"""Real traces of flawed steps, and what each fix gave on a GPU in the form that is printed."""

from pathlib import Path

import pytest
import yaml

pytest.importorskip("torch")

from benchmarks.advice import saved
from benchmarks.fixes.cases import CASES
from benchmarks.fixes.report import RECORDINGS, result_of

RULES = Path(__file__).parents[1] / "rules" / "program"
MEASURED = [name for name in CASES if (RECORDINGS / f"{name}.json").exists()]


@pytest.mark.parametrize("name", MEASURED)
def test_a_fix_is_printed_as_it_was_run_and_pays(name):
    case, result = CASES[name], result_of(name)
    assert result.keeps_results and result.speedup > 1.05
    if case.traced:
        assert case.words in result.finding["fix"]
        assert not result.predicted or abs(saved(result.predicted) - saved(result.speedup)) < 26


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name].traced])
def test_a_case_with_no_trace_runs_words_that_its_rule_prints(name):
    rule = yaml.safe_load((RULES / f"{CASES[name].rule}.yaml").read_text())
    fixes = " ".join(rule["fix"].values()) if isinstance(rule["fix"], dict) else rule["fix"]
    assert CASES[name].words in fixes
