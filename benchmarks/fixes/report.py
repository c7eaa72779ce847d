"""Sets the advice on each case's trace beside what its fix gave: python -m benchmarks.fixes.report [FOLDER]"""

import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

import advisor

from ..advice import saved
from .cases import CASES

RECORDINGS = Path(__file__).parents[1] / "recordings" / "fixes"


@dataclass
class Result:
    speedup: float  # for each sample
    keeps_results: bool
    finding: dict | None  # None without a trace, or where the rule was silent

    @property
    def predicted(self):
        return self.finding and self.finding["speedup"] and self.finding["speedup"]["estimate"]


def result_of(name, folder=RECORDINGS):
    case, measured = CASES[name], json.loads((folder / f"{name}.json").read_text())
    finding = None
    if (trace := folder / f"{name}.json.gz").exists():
        findings = advisor.load(trace).explain().to_dict()["program"]["findings"]
        finding = next((own for own in findings if own["rule"] == case.rule), None)
    keeps_results = case.tolerance is None or measured["difference"] <= case.tolerance
    return Result(case.work * measured["plain_ms"] / measured["fixed_ms"], keeps_results, finding)


def main(folder=RECORDINGS):
    errors = []
    for name, case in CASES.items():
        if not Path(folder, f"{name}.json").exists():
            print(f"{name:38}not measured")
            continue
        result = result_of(name, Path(folder))
        said = f"predicted {result.predicted}x" if result.predicted else "no gain predicted" if case.traced else ""
        print(f"{name:38}{case.rule:24}{result.speedup:6.2f}x  {said}{'' if result.keeps_results else '  DIFFERS'}")
        if result.predicted:
            errors.append(abs(saved(result.predicted) - saved(result.speedup)))
    print(f"mean error of {len(errors)} predictions: {statistics.mean(errors):.1f} points")


if __name__ == "__main__":
    main(*sys.argv[1:])
