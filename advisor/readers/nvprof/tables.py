"""nvprof's metrics, events, traces and summaries, and the Visual Profiler's export."""

import re

from msgspec.structs import replace

from advisor.model.run import Kernel, Run, Total
from advisor.model.stored import Dimensions
from advisor.readers.nvprof.rows import LAYOUT, ROW_ALONE, Placed, Rows
from advisor.readers.text import numbers, units
from advisor.readers.text.heading import Heading
from advisor.readers.text.source import Sign, Source
from advisor.readers.text.spelling import spelled
from advisor.readers.text.table import Row
from advisor.readers.text.traced import API_CALL, Traced
from advisor.readers.text.values import Values, mark_of
from advisor.readers.traces.assembly import kernel_of
from advisor.readers.traces.records import Work
from advisor.readers.traces.transfers import direction_of, is_pageable, transfer
from advisor.wording import demangled

SIGN = Sign("nvprof", LAYOUT.header, ("invocations", "time(%)", "duration", "avg size", "correlation_id"), ROW_ALONE)
_KILO = 1024
_LEVEL = re.compile(r"Idle|(?:Idle|Low|Mid|High|Max) \((\d|10)\)", re.IGNORECASE)
_NOT_COUNTERS = re.compile(
    r"name|kernel|device|context|stream|correlation_id|start.*|duration|(grid|block) ?([xyz]|size)?|\w+memtype|type"
    r"|size|throughput|unified memory|virtual address|"
)
_IN_TEXT = {"regs*": "Registers Per Thread", "ssmem*": "Static SMem", "dsmem*": "Dynamic SMem"}
_SIZES = ("Static SMem", "Dynamic SMem")
_RATE = re.compile("throughput", re.IGNORECASE)
_PERCENTAGE = re.compile(r"efficiency|hit.rate|^stall_|issue.slot.utilization", re.IGNORECASE)
_MIGRATION = re.compile(r"(Host|Device) To (Host|Device)|Memcpy", re.IGNORECASE)
_PAGE_FAULTS = re.compile(r"\b([CG]PU) page fault", re.IGNORECASE)
# One metric's value and launches in each table that has it.
_Reports = dict[Heading, tuple[float | None, int]]


def _lacks_unit(name: str, value: float, unit: str) -> bool:
    """nvprof scales each rate as it likes, and a spreadsheet may have turned a percentage into a fraction."""
    if _RATE.search(name):
        return units.factor(unit) is None
    return _PERCENTAGE.search(name) is not None and not unit and value <= 1


def _counted(name: str, device: int, measured: dict[str, _Reports]) -> Kernel:
    """Reports of other metrics describe the same launches, and a metric that comes again describes more."""
    kernel = Kernel(name=demangled(name), device=device)
    for metric, reports in measured.items():
        kernel.launches = min(max(kernel.launches, sum(launches for _, launches in reports.values())), 2**62)
        weighed = [(value, float(launches)) for value, launches in reports.values() if value is not None]
        if not weighed:
            kernel.not_counted.append(metric)
        elif metric.endswith("_utilization") and not _PERCENTAGE.search(metric):
            kernel.counters[metric] = round(numbers.weighted_mean(weighed))  # a level
        else:
            kernel.counters[metric] = numbers.weighted_mean(weighed)
    return kernel


class _Reader:
    def __init__(self, source: Source, values: Values) -> None:
        self._source = source
        self._values = values
        self._trace_heading: Heading | None = None
        self.traced = Traced()
        self._measured: dict[tuple[str, int], dict[str, _Reports]] = {}
        self.summaries: set[Heading] = set()

    def _value(self, name: str, text: str, unit: str) -> float | None:
        if level := _LEVEL.fullmatch(text):
            return float(level[1] or 0)
        unit = numbers.split_unit(text)[1] or unit
        value = numbers.quantity(text, unit, self._values.mark, _KILO)
        if value is None and not numbers.means_not_measured(text):
            self._source.losses.lacks_number(name, text)
        elif value and _lacks_unit(name, value, unit):
            self._source.losses.lacks_unit(name)
            return None
        self._source.note_unit(name, unit)
        return value

    def _shape(self, row: Row, name: str) -> Dimensions | None:
        for space in (" ", ""):
            if f"{name}{space}x" in row.heading:
                return self._values.shape(row, (f"{name}{space}{axis}" for axis in "xyz"))
        return numbers.dimensions(row.text(f"{name} size"))

    def _counters(self, row: Row) -> dict[str, float]:
        counters = {}
        heading = row.heading
        for title, printed, unit, text in zip(heading.titles, heading.printed, heading.units, row.cells, strict=True):
            if text and not _NOT_COUNTERS.fullmatch(title):
                name = _IN_TEXT.get(title) or spelled(printed, "nvprof")
                value = self._values.size(row, title) if name in _SIZES else self._value(name, text, unit)
                if value is not None:
                    counters[name] = float(value)
        return counters

    def _device(self, placed: Placed) -> int:
        return self.traced.device(placed.text("device"), placed.row.text("context"))

    def _kernel(self, placed: Placed, name: str) -> Work:
        grid, block = self._shape(placed.row, "grid"), self._shape(placed.row, "block")
        return Work("kernel", re.sub(r" \[\d+\]$", "", name), grid, block, tuple(self._counters(placed.row).items()))

    def _metric(self, placed: Placed, name: str, metric: str) -> None:
        launches = self._values.count(placed.row, "invocations")
        if launches is None and "invocations" in placed.row.heading:
            self._source.losses.lacks_number("Invocations", placed.row.text("invocations"))
        value = self._value(metric.lower(), *placed.row.cell("avg"))
        measured = self._measured.setdefault((name, self._device(placed)), {})
        reports, heading = measured.setdefault(metric.lower(), {}), placed.row.heading
        # An event and a metric may share a name.
        if all(("event name" in other) == ("event name" in heading) for other in reports):
            reports.setdefault(heading, (value, launches or 1))

    def _summary(self, placed: Placed, name: str) -> None:
        row, kind = placed.row, placed.text("type").lower()
        count = self._values.count(row, "calls")
        if count is None or self._values.number(row, "time") is None:
            self._source.losses.drop(row.line_number, name)
            return
        total_ns = self._values.time(row, "time")
        self._values.check_mean(row, name, count, total_ns)
        if kind == "api calls" or (not kind and API_CALL.match(name)):
            if total_ns is not None:
                longest = self._values.time(row, "max")
                self.traced.add_total(Total(kind="api", name=name, count=count, total_ns=total_ns, longest_ns=longest))
        elif kind in ("", "gpu activities"):
            self.traced.add_summary(name, count, total_ns)
            self.summaries.add(row.heading)
            self._values.add_share(row, total_ns)
        else:
            self._source.losses.pass_over(placed.text("type"))

    def page_faults(self, processor: str, count: int, total_ns: float | None) -> None:
        name = "GPU page fault groups" if processor.upper() == "GPU" else "CPU page faults"
        self.traced.add_total(Total(kind="fault", name=name, count=count, total_ns=total_ns or 0))

    def _managed_summary(self, row: Row, name: str) -> None:
        count, total_ns = self._values.count(row, "count"), self._values.time(row, "total time")
        if count and (faults := _PAGE_FAULTS.search(name)):
            self.page_faults(faults[1], count, total_ns)
        elif count and total_ns is not None and _MIGRATION.search(name):
            total = Total(kind="copy", name=f"Unified Memory {name}", count=count, total_ns=total_ns, managed=True)
            total.direction, total.bytes = direction_of(name), self._values.size(row, "total size")
            self.traced.add_total(total)

    def _event(self, placed: Placed, name: str) -> None:
        row = placed.row
        if row.heading is not self._trace_heading:
            self._trace_heading = row.heading
            self.traced.start_table()
        start, duration = self._values.time(row, "start", "start time"), self._values.time(row, "duration")
        work = transfer(name)
        if work and work.managed and not _MIGRATION.search(name):
            if faults := _PAGE_FAULTS.search(name):
                self.page_faults(faults[1], 1, duration)
            return
        if not work and not row.text("grid x", "gridx", "grid size", "stream"):
            return  # an API call or a marker
        if self._values.number(row, "duration") is None:
            self._source.losses.drop(row.line_number, name)
            return
        if work:
            size = self._values.size(row, "unified memory" if work.managed else "size")
            work = replace(work, size=size, pageable=is_pageable(row.text("srcmemtype") + row.text("dstmemtype")))
        else:
            work = self._kernel(placed, name)
        work = replace(work, device=self._device(placed), stream=self._values.count(row, "stream"))
        self.traced.add_event(name, work, start, duration, self._values.last_digit_ns(row, "start", "start time"))

    def add(self, placed: Placed) -> None:
        row = placed.row
        name = row.text("kernel", "name") or placed.above.get("kernel", "")
        if metric := row.text("metric name", "event name"):
            self._metric(placed, name or "(unnamed)", metric)
        elif not name:
            self._source.losses.drop(row.line_number)
        elif "calls" in row.heading:
            self._summary(placed, name)
        elif "count" in row.heading:
            self._managed_summary(row, name)
        elif "duration" in row.heading:
            self._event(placed, name)
        else:
            self.traced.kernels.append(kernel_of(self._kernel(placed, name), self._device(placed)))

    def join_counters(self, run: Run) -> None:
        """A log may hold a trace and then the metrics of the same kernels."""
        timed = list(run.kernels)
        for (name, device), measured in self._measured.items():
            counted = _counted(name, device, measured)
            same = [kernel for kernel in timed if kernel.name == counted.name]
            for kernel in same:
                kernel.counters |= counted.counters
            if not same:
                run.kernels.append(counted)


def _without_ranges(rows: list[Placed]) -> list[Placed]:
    """The table of an NVTX range repeats the kernels, copies and calls inside it."""
    of_ranges = {placed.row.heading for placed in rows if placed.text("type").lower() == "range"}
    others = [placed for placed in rows if placed.row.heading not in of_ranges]
    return others if any("calls" in placed.row.heading for placed in others) else rows


def read(source: Source) -> Run:
    log = Rows(source)
    rows = _without_ranges(list(log))
    values = Values(source, mark_of(source, (placed.row for placed in rows), LAYOUT), _KILO)
    reader = _Reader(source, values)
    # A summary beside a trace repeats its kernels and copies.
    has_trace = any("duration" in placed.row.heading and placed.row.text("grid x", "grid size") for placed in rows)
    for placed in rows:
        if not (has_trace and placed.text("type").lower() == "gpu activities"):
            reader.add(placed)
    for count in filter(None, (numbers.whole(printed, ".") for printed in log.cpu_faults)):
        reader.page_faults("CPU", count, None)
    values.check_shares()
    run = reader.traced.run("nvprof", len(reader.summaries))
    reader.join_counters(run)
    return run
