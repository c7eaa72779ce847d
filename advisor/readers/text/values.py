"""The numbers in a table's rows, and whether they add up."""

import re
from collections.abc import Iterable

from advisor.readers.text import numbers, units
from advisor.readers.text.heading import Heading, Layout
from advisor.readers.text.source import Source
from advisor.readers.text.table import Row
from advisor.wording import share

_COUNTS = re.compile(r"(num |# of )?calls|instances|invocations|count|operations|(gri?d|block|blk) ?[xyz]")
LATEST_NS = 2**61
# Some releases print whole percentages, and cut off the rest.
_ROUNDING_PCT = 1
_LEAST_COVERED = 0.95
# A mean may be rounded to one digit.
_MEAN_ROUNDING = 3


class Values:
    """Reads rows' numbers with the file's decimal mark. A time or a size is never given a unit that it lacks."""

    def __init__(self, source: Source, mark: str | None, kilo: int = 1000) -> None:
        self.mark = mark
        self._source = source
        self._kilo = kilo
        self._shares: dict[Heading, list[tuple[float, float]]] = {}

    def count(self, row: Row, *titles: str) -> int | None:
        return numbers.whole(row.text(*titles), self.mark)

    def number(self, row: Row, *titles: str) -> float | None:
        value = numbers.parse(numbers.split_unit(row.text(*titles))[0], self.mark)
        return value if value is not None and 0 <= value < LATEST_NS else None

    def _scaled(self, row: Row, titles: tuple[str, ...], is_time: bool, fixed_unit: str) -> float | None:
        text, column_unit = row.cell(*titles)
        number, own_unit = numbers.split_unit(text)
        value = numbers.parse(number, self.mark)
        if value is None:
            return None
        unit = own_unit or column_unit or fixed_unit
        factor = units.nanoseconds_in(unit) if is_time else units.bytes_in(unit, self._kilo)
        if factor is None:
            title = next(title for title in titles if title in row.heading)
            self._source.losses.lacks_unit(row.heading.printed[row.heading.places[title]])
            return None
        return value * factor if 0 <= value * factor < LATEST_NS else None

    def time(self, row: Row, *titles: str, fixed_unit: str = "") -> float | None:
        """`fixed_unit` is the only one that this release of the tool prints."""
        return self._scaled(row, titles, True, fixed_unit)

    def last_digit_ns(self, row: Row, *titles: str) -> float:
        """What the last printed digit of a time is worth."""
        text, column_unit = row.cell(*titles)
        number, own_unit = numbers.split_unit(text)
        decimals = number.partition(self.mark or ".")[2]
        return (units.nanoseconds_in(own_unit or column_unit) or 0) / 10.0 ** min(len(decimals), 12)

    def size(self, row: Row, *titles: str, fixed_unit: str = "") -> int | None:
        size = self._scaled(row, titles, False, fixed_unit)
        return None if size is None else round(size)

    def shape(self, row: Row, titles: Iterable[str]) -> tuple[int, int, int] | None:
        x, y, z = (self.count(row, title) for title in titles)
        return (x, y, z) if x and y and z and max(x, y, z) < 2**32 else None

    def add_share(self, row: Row, total_ns: float | None) -> None:
        title = "time" if row.text("time").endswith("%") else "time %"
        if total_ns and (percentage := self.number(row, title)):
            self._shares.setdefault(row.heading, []).append((total_ns, percentage))

    def check_mean(self, row: Row, name: str, count: int, total_ns: float | None, fixed_unit: str = "") -> None:
        """A total that is not its count times its mean shows a changed column, unit or decimal mark."""
        mean_ns = self.time(row, "avg", "average", fixed_unit=fixed_unit) if total_ns else None
        if total_ns and mean_ns and not 1 / _MEAN_ROUNDING < count * mean_ns / total_ns < _MEAN_ROUNDING:
            self._source.losses.contradicts(name)

    def check_shares(self) -> None:
        """Whether a summary's rows are all there, judged by the shares that it prints beside their times."""
        for rows in self._shares.values():
            longest_ns, percentage = max(rows)
            times_longest = sum(total_ns for total_ns, _ in rows) / longest_ns
            if (percentage + _ROUNDING_PCT) / 100 * times_longest < _LEAST_COVERED:
                self._source.notes.append(
                    f"By the table's own shares, its rows cover {share(percentage / 100 * times_longest)} of the GPU "
                    "time. Totals and shares here are of those rows alone."
                )
                return


def _is_whole(heading: Heading, title: str, unit: str) -> bool:
    return "event name" in heading or _COUNTS.fullmatch(title) is not None or units.nanoseconds_in(unit) == 1


def mark_of(source: Source, rows: Iterable[Row], layout: Layout, default: str | None = None) -> str | None:
    """The decimal mark of these rows' numbers."""
    cells, whole_numbers = [], []
    for row in rows:
        for title, unit, cell in zip(row.heading.titles, row.heading.units, row.cells, strict=True):
            if not layout.worded.fullmatch(title):
                cells.append(cell)
                if _is_whole(row.heading, title, unit):
                    whole_numbers.append(cell)
    # A number with its unit attached is as the tool wrote it, without grouping, so `1.250ms` is not ambiguous.
    for cell in cells:
        number, unit = numbers.split_unit(cell)
        if default is None and unit and (mark := re.search("[.,]", number)):
            default = mark[0]
    return numbers.decimal_mark(source, cells, default or numbers.mark_by_whole_numbers(whole_numbers))
