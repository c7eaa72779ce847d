"""Gathers a trace's devices, kernels and events into a Run."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path

from advisor.errors import AdvisorError
from advisor.model.builder import TimelineBuilder
from advisor.model.run import Device, Kernel, Origin, Run, Total
from advisor.model.stored import CallSite
from advisor.model.timeline import Collective, Operation, OperationKind, Timeline
from advisor.readers import NoKernelsError
from advisor.readers.traces.allocations import Allocations
from advisor.readers.traces.captures import mark_captures
from advisor.readers.traces.host import Frame, HostFrames
from advisor.readers.traces.records import Record, Work
from advisor.readers.traces.soundness import Soundness
from advisor.wording import demangled, plural

_WAITS = re.compile(r"(cuda|cu|hip)(Device|Stream|Event|Ctx|Thread)Synchronize")
_ALLOCATES = re.compile(r"(cuda|hip)(Malloc|Free|Host(Alloc|Malloc|Free|Register))(Host|Managed)?(_v\d+)?$")
_DRIVER_ALLOCATES = re.compile(r"cuMem(Alloc|Free|HostAlloc|Create|Release)(Host|Managed)?(_v\d+)*$")
_RELEASES = re.compile("Free|Release")


@lru_cache(maxsize=1024)
def _host_kind(call_name: str) -> OperationKind | None:
    """The kind of event that a call into the driver is by itself."""
    if _WAITS.match(call_name):
        return "sync"
    if _ALLOCATES.match(call_name) or _DRIVER_ALLOCATES.match(call_name):
        return "allocation"
    return None


def device_attributes(**values: float | None) -> dict[str, float]:
    """Under the driver's names, without those that the file lacks."""
    return {f"device__attribute_{name}": value for name, value in values.items() if value is not None}


def _copy_totals(records: list[Record]) -> list[Total]:
    totals: dict[str, Total] = {}
    for record in records:
        work = record.work
        if work.kind in ("copy", "memset"):
            name = f"{work.kind} {work.direction or ''}".replace("_", " ").strip()
            own = Total(kind=work.kind, name=name, count=1, total_ns=record.end - record.start, bytes=work.size)
            own.direction, own.managed = work.direction, work.managed
            totals[name] = totals[name].plus(own) if name in totals else own
    return list(totals.values())


class TraceAssembly:
    """Takes the host's frames and the GPU's records in any order."""

    def __init__(self) -> None:
        self._builder = TimelineBuilder()
        self.host = HostFrames(self._builder)
        self.allocations = Allocations(self.host)
        self.records: list[Record] = []
        self.untimed: list[Frame | None] = []
        self.calls: dict[Hashable, Frame] = {}
        self.devices: dict[int, int] = {}
        self.totals: list[Total] = []  # the copies, where there can be no timeline
        self._host_events: list[tuple[OperationKind, Frame, Hashable]] = []
        self._kernels: list[Kernel] = []
        self._kernel_numbers: dict[Hashable, int] = {}
        self._operations: dict[Hashable, tuple[int, int | None]] = {}
        self._processes: dict[Hashable, int] = {}

    def add_call(
        self, call: Frame, correlation: Hashable, process: Hashable = 0, kind: OperationKind | None = None
    ) -> None:
        """Of a runtime's call and the driver's call inside it, which share their number, the outer one counts."""
        self.host.add(call)
        known = self.calls.get(correlation)
        if correlation is not None and (known is None or call.end - call.start > known.end - known.start):
            self.calls[correlation] = call
        if kind := kind or _host_kind(call.name):
            self._host_events.append((kind, call, process))

    def _kernel(self, work: Work, device: int, site: CallSite | None) -> int:
        key = (device, work.name, work.grid, work.block, work.resources)
        if key not in self._kernel_numbers:
            self._kernel_numbers[key] = len(self._kernels)
            self._kernels.append(kernel_of(work, device, site))
        return self._kernel_numbers[key]

    def _operation(
        self, work: Work, site: CallSite | None, in_graph: bool, collective: Collective | None
    ) -> tuple[int, int | None]:
        device = self.devices.setdefault(work.device, len(self.devices))
        kernel = self._kernel(work, device, site) if work.kind == "kernel" else None
        operation = Operation(
            kind=work.kind,
            kernel=kernel,
            site=site,
            process=self._processes.setdefault(work.process, len(self._processes)),
            device=device,
            stream=work.stream,
            in_graph=in_graph,
            bytes=work.size,
            direction=work.direction,
            pageable=work.pageable,
            managed=work.managed,
            takes_memory=work.takes_memory,
            collective=(work.collective or collective) if work.kind == "kernel" else None,
        )
        return self._builder.operation(operation), kernel

    def _add(self, record: Record) -> int | None:
        """Gives the number of its kernel."""
        call = record.call
        around = call.parent if call else None
        if record.operator and (around is None or around.kind != "operator"):
            around = record.operator
        site = call.users_line if call else None
        if site is None and around:
            site = around.users_line
        in_graph = call is not None and "Graph" in call.name
        collective = around.collective if around else None
        # Equal sites are one object, which spares hashing them for each event.
        key = (record.work, id(site), in_graph, collective)
        if key not in self._operations:
            self._operations[key] = self._operation(record.work, site, in_graph, collective)
        operation, kernel = self._operations[key]
        asked = (call.start, call.end) if call else None
        span = self.host.span_of(around)
        self._builder.add_event(operation, record.start, record.end - record.start, span=span, call=asked)
        return kernel

    def finish(self, origin: Origin, whole_script: bool = False) -> tuple[list[Kernel], Timeline | None]:
        soundness = Soundness(self.records, list(self.calls.values()), self.host, origin)
        soundness.check(self.untimed)
        mark_captures(self.calls.values(), soundness.records, self.host)
        self.host.nest()
        durations: dict[int, list[int]] = {}
        device_of_process: dict[Hashable, int] = {}
        for record in soundness.records:
            device_of_process.setdefault(record.work.process, record.work.device)
            if (kernel := self._add(record)) is not None:
                durations.setdefault(kernel, []).append(record.end - record.start)
        for kernel, own in durations.items():
            self._kernels[kernel].total_ns, self._kernels[kernel].launches = sum(own), len(own)
        for kind, call, process in self._host_events:
            if process in device_of_process and self.host.holds(call):
                takes_memory = kind == "allocation" and not _RELEASES.search(call.name)
                work = Work(kind, process=process, device=device_of_process[process], takes_memory=takes_memory)
                self._add(Record(work, call.start, call.end, call))
        if not soundness.records or not soundness.has_timeline:
            self.totals = _copy_totals(soundness.records)
            return self._kernels, None
        return self._kernels, self._builder.build(whole_script=whole_script)

    def run(self, path: Path, origin: Origin, describe: Callable[[int], Device], remedy: str, dropped: int = 0) -> Run:
        """`remedy` says how to record the GPU's work with this tool."""
        kernels, timeline = self.finish(origin)
        if (kernels or self.untimed) and not any(kernel.total_ns for kernel in kernels):
            raise AdvisorError(
                f"{path}: its kernels have no times: their timestamps or durations are zero. That happens where the "
                "profiler's CUPTI does not fit the driver or the GPU. Update them, and record again."
            )
        if not kernels:
            what = "copies but no kernel" if self.records else "no GPU work"
            origin = origin.model_copy(update={"rank": None, "notes": [f"{path.name} holds {what}, and is left out."]})
            raise NoKernelsError(f"{path}: this trace holds {what}. {remedy}", Run.of(origin, [], []))
        if dropped:
            origin.notes.append(f"{plural(dropped, 'event')} in {path.name} could not be read, so totals may be low.")
            origin.add_gap("rows-dropped")
        run = Run.of(origin, [describe(ordinal) for ordinal in self.devices], kernels, timeline)
        run.totals = self.totals
        run.memory = self.allocations.memories(self.devices, self._builder.origin)
        return run


def kernel_of(work: Work, device: int, site: CallSite | None = None) -> Kernel:
    name = demangled(work.name) or "(unnamed)"
    return Kernel(name=name, device=device, grid=work.grid, block=work.block, counters=dict(work.resources), site=site)


def as_job(ranks: list[Run]) -> Run:
    """One file's ranks, in their order, as one Run."""
    if len(ranks) > 1:
        for number, run in enumerate(ranks):
            run.origin.rank = number if run.origin.rank is None else run.origin.rank
            run.origin.ranks = max(run.origin.ranks or 0, len(ranks))
        ranks[0].other_ranks = ranks[1:]
    return ranks[0]
