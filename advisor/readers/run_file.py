"""Our own run file."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from advisor.errors import AdvisorError, first_problem, refuse_newer
from advisor.model.run import FORMAT, VERSION, Run

_MEND = "Record it again with 'advisor collect'."


def starts(line: str) -> bool:
    """perf's JSON starts alike, but has an object on each line."""
    return re.match(r'\s*\{\s*("|$)', line) is not None and '"counter-value"' not in line[:400]


def _current(content: dict[str, Any]) -> Run:
    if content.get("version") == VERSION:
        return Run.model_validate(content)
    from advisor.model.upgrade import upgraded_run

    return upgraded_run(content)


def read(path: Path, text: str) -> Run:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise AdvisorError(f"{path}:{error.lineno}: the JSON is damaged or cut short ({error.msg}). {_MEND}") from None
    except (RecursionError, ValueError):
        raise AdvisorError(f"{path}: the JSON is nested too deeply or holds an endless number. {_MEND}") from None
    if content.get("format") != FORMAT:
        what = "a report, not a run file" if "schema" in content and "kernels" in content else "not a run file"
        what = "a baseline, which only 'check' and 'diff' read" if content.get("format") == "advisor-baseline" else what
        raise AdvisorError(f"{path}: this JSON is {what}. Name the file that 'advisor collect' or 'convert' wrote.")
    refuse_newer(path, content.get("version"), VERSION)
    try:
        run = _current(content)
    except ValidationError as error:
        raise AdvisorError(f"{path}: {first_problem(error)[1]} {_MEND}") from None
    if not run.kernels and not run.memory:
        raise AdvisorError(f"{path}: holds no kernel. {_MEND}")
    return run
