"""What tracing tools' tables have in common: kernels, copies and API calls, summed up or one by one."""

import re

from advisor.model.run import Device, Kernel, Origin, Run, Total
from advisor.readers.traces.assembly import TraceAssembly, kernel_of
from advisor.readers.traces.records import Record, Work
from advisor.readers.traces.transfers import transfer
from advisor.wording import demangled

API_CALL = re.compile(r"(cu|cuda|hip|ur|ze)[A-Z]\w*$")


def _device(printed: str) -> Device:
    if numbered := re.fullmatch(r"(.*) \((\d{1,9})\)", printed):
        return Device(name=numbered[1], ordinal=int(numbered[2]))
    if re.fullmatch(r"[0-9]{1,9}", printed):
        return Device(ordinal=int(printed))
    return Device(name=printed or None)


class Traced:
    def __init__(self) -> None:
        self.kernels: list[Kernel] = []
        self._totals: dict[tuple[str, str], Total] = {}
        self._devices: dict[object, int] = {}
        self._first_contexts: dict[str, str] = {}
        self._described: list[Device] = []
        self._assembly = TraceAssembly()
        self._untimed: dict[tuple[Work, bool], Kernel] = {}
        self._starts_table = False
        self._shift = self._latest_start = self._latest_end = 0
        self._free_at: dict[tuple[int, int | None], int] = {}
        self._traces = 1
        self.has_launches = False

    def device(self, printed: str, context: str = "") -> int:
        """`printed` is the model, then its number in brackets. Where that was cut off, the context tells GPUs apart."""
        if printed.endswith(")") or printed.isdigit():
            context = ""
        # A row of managed memory has no context, and belongs to the first GPU of its name.
        first_context = self._first_contexts.get(printed) or context
        self._first_contexts[printed] = first_context
        key = (printed, "" if context == first_context else context)
        if key not in self._devices:
            self._devices[key] = self._assembly.devices[len(self._described)] = len(self._described)
            self._described.append(_device(printed))
        return self._devices[key]

    def add_total(self, total: Total) -> None:
        """Rows of one name add up, as when a log holds several reports."""
        key = (total.kind, total.name)
        self._totals[key] = self._totals[key].plus(total) if key in self._totals else total

    def add_summary(self, name: str, count: int, total_ns: float | None, size: int | None = None) -> None:
        """A kernel's, a copy's or a memset's row."""
        work = transfer(name)
        if work is None:
            self.kernels.append(Kernel(name=demangled(name), launches=count, total_ns=total_ns))
        elif total_ns is not None:
            total = Total(kind="copy", name=name, count=count, total_ns=total_ns, bytes=size)
            total.direction, total.managed = work.direction, work.managed
            if work.kind == "memset":
                total.kind = "memset"
            self.add_total(total)

    def start_table(self) -> None:
        """If its clock starts again, the next table is another run's, and is put after this one."""
        self._starts_table = bool(self._assembly.records)

    def add_event(
        self, name: str, work: Work, start_ns: float | None, duration_ns: float | None, rounding_ns: float = 0
    ) -> None:
        """`rounding_ns` is how far the printed start may be off."""
        self.has_launches |= work.kind == "kernel"
        if start_ns is not None and duration_ns is not None:
            self._add_timed(work, round(start_ns), round(duration_ns), rounding_ns)
        elif work.kind != "kernel":
            self.add_summary(name, 1, duration_ns, work.size)
        elif kernel := self._untimed.get((work, duration_ns is None)):
            kernel.launches += 1
            kernel.total_ns = None if duration_ns is None else (kernel.total_ns or 0) + duration_ns
        else:
            kernel = self._untimed[work, duration_ns is None] = kernel_of(work, work.device)
            kernel.total_ns = duration_ns
            self.kernels.append(kernel)

    def _add_timed(self, work: Work, start: int, duration: int, rounding_ns: float) -> None:
        if self._starts_table and start + self._shift <= self._latest_start:
            self._shift = min(self._latest_end - start, 2**61)
            self._traces += 1
        self._starts_table = False
        start += self._shift
        self._latest_start = max(self._latest_start, start)
        # A rounded start can fall before the end of the row above it, which its stream ran first.
        stream = work.device, work.stream
        if 0 < self._free_at.get(stream, 0) - start <= rounding_ns:
            start = self._free_at[stream]
        self._free_at[stream] = start + duration
        self._latest_end = max(self._latest_end, start + duration)
        self._assembly.records.append(Record(work, start, start + duration))

    def run(self, tool: str, reports: int) -> Run:
        """`reports` is the number of summaries that were added up."""
        origin = Origin(tool=tool, timing=f"{tool}-trace")
        if self._traces > 1:
            origin.notes.append(f"The file holds {self._traces} traces, which are put one after another.")
        if reports > 1:
            origin.notes.append(f"The file holds {reports} reports, whose times are added up.")
        kernels, timeline = self._assembly.finish(origin, whole_script=True)
        run = Run.of(origin, self._described or [Device()], kernels + self.kernels, timeline)
        run.totals = [*self._totals.values(), *self._assembly.totals]
        return run
