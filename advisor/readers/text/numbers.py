"""Numbers as profilers and spreadsheets print them in any locale."""

import re
from collections.abc import Iterable
from functools import lru_cache

from advisor.readers.text import units
from advisor.readers.text.source import Source

_GROUPING = str.maketrans({**dict.fromkeys(" '\u2019\u00a0\u202f\u2009"), "\u2212": "-"})
_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_WITH_UNIT = re.compile(r"\s*([-+]?[\d.,'\u2019\u00a0\u202f ]*\d(?:[eE][-+]?\d+)?)\s*([A-Za-z%\u00b5\u03bc][\w/%]*)?")
_NOT_MEASURED = re.compile(r"(?:\(!\) *)?(?:n/a|-?nan|-?inf|none|-+|<.*>|)", re.IGNORECASE)
_GROUPED_ONCE = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
LARGEST = 1e100


def _evidence(cell: str) -> tuple[int, str]:
    """How strongly a number shows its decimal mark: 2 proves it, 1 suggests it, 0 is ambiguous, -1 has no mark."""
    text = cell.translate(_GROUPING)
    marks = [character for character in text if character in ".,"]
    if not marks or not _NUMERIC.fullmatch(text):
        return -1, "."
    if len(set(marks)) == 2:
        return 2, marks[-1]
    if len(marks) > 1:
        return 2, "," if marks[0] == "." else "."
    whole, _, rest = text.lstrip("+-").partition(marks[0])
    return int(len(rest) != 3 or not rest.isdigit() or len(whole) > 3 or whole in ("", "0")), marks[0]


def decimal_mark(source: Source, cells: Iterable[str], default: str | None = None) -> str | None:
    """One mark for all these cells, or None if none has a mark. `1,024` alone is refused rather than guessed."""
    votes = {".": 0, ",": 0}
    ambiguous = None
    for cell in cells:
        strength, mark = _evidence(split_unit(cell)[0])
        if strength == 2:
            return mark
        votes[mark] += strength == 1
        ambiguous = ambiguous or (cell if strength == 0 else None)
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if ambiguous and default is None:
        raise source.fault(
            f"the mark in {ambiguous.strip()!r} could be decimal or group thousands, and no other number shows which. "
            "Export again with LC_ALL=C"
        )
    return default


def mark_by_whole_numbers(cells: Iterable[str]) -> str | None:
    """The decimal mark, from cells that cannot have three decimals: a mark before three digits groups them."""
    for cell in cells:
        if grouped := _GROUPED_ONCE.fullmatch(cell):
            return "." if grouped[1] == "," else ","
    return None


@lru_cache(maxsize=1024)
def means_not_measured(cell: str) -> bool:
    """The cell is empty, or holds one of the words that profilers print in place of a number."""
    return _NOT_MEASURED.fullmatch(cell.strip()) is not None


def parse(cell: str, mark: str | None = ".") -> float | None:
    """None for anything that is no finite number: `n/a`, `nan`, text, or an empty cell."""
    if mark != ",":
        try:
            value = float(cell)
            return value if abs(value) < LARGEST else None
        except ValueError:
            pass
    text = cell.translate(_GROUPING).removesuffix("%")
    if not _NUMERIC.fullmatch(text):
        return None
    strength, own = _evidence(text)
    # A mark with no whole group after it is decimal, whatever the rest of the file does. Groups may have four digits.
    grouped = strength == 0 or re.fullmatch(r"-?[1-9]\d{0,3},\d{4}", text)
    decimal = (mark or ".") if grouped else own
    try:
        value = float(text.replace("," if decimal == "." else ".", "").replace(",", "."))
    except ValueError:
        return None
    return value if abs(value) < LARGEST else None


def split_unit(cell: str) -> tuple[str, str]:
    """`15.3us` as its number and its unit. Anything after them is dropped."""
    match = _WITH_UNIT.match(cell)
    return (match[1], match[2] or "") if match else (cell, "")


def quantity(cell: str, unit: str, mark: str | None, kilo: int = 1000) -> float | None:
    """A value in base units. A unit in the cell wins over the column's."""
    number, own = split_unit(cell)
    value = parse(number, mark)
    return None if value is None else value * units.scale(own or unit, kilo)


@lru_cache(maxsize=1024)
def dimensions(cell: str) -> tuple[int, int, int] | None:
    text = cell.strip()
    if " " in text:  # it parts the three, so a mark before three digits groups them
        text = re.sub(r"(?<=\d)[,.'](?=\d{3}\b)", "", text)
    match = re.fullmatch(r"\(?\s*(\d{1,10})[, ]+(\d{1,10})[, ]+(\d{1,10})\s*\)?", text)
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def whole(cell: str, mark: str | None) -> int | None:
    """A count of at least one."""
    value = parse(cell, mark)
    return round(value) if value is not None and 1 <= value < 2**62 else None


def weighted_mean(weighed: list[tuple[float, float]]) -> float:
    """Of values, each with its weight. Without any weight, all count alike."""
    total = sum(weight for _, weight in weighed)
    if total <= 0:
        return sum(value for value, _ in weighed) / len(weighed)
    return sum(value * (weight / total) for value, weight in weighed)
