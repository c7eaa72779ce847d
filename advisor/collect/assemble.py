"""Turns a journal into a Run."""

import heapq
import math
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache

from advisor import __version__
from advisor.collect.journal import Call, Interner, Options, Pause, Variant, Work
from advisor.collect.kernels import KernelBuilder, Launched
from advisor.collect.monitor import Monitor
from advisor.collect.peaks_store import load_peaks
from advisor.collect.recorded import Recorded
from advisor.collect.sources import Sources
from advisor.model.run import Device, Operation, Origin, Run, Timeline
from advisor.patterns import matches

_SORTED_AT_ONCE = 50_000


class _ProgramClock:
    """Time since the start, with the collector's pauses cut out."""

    def __init__(self, began: int, pauses: Iterable[Pause]) -> None:
        self._began = began
        self._starts, self._ends, self._cut = [began], [began], [0]
        for start, end in sorted(pauses):
            start = max(start, self._ends[-1])  # one pause may lie inside another
            if end > start:
                self._starts.append(start)
                self._ends.append(end)
                self._cut.append(self._cut[-1] + end - start)
        self.paused_ns = self._cut[-1]

    def __call__(self, timestamp: int) -> int:
        index = max(0, bisect_right(self._starts, timestamp) - 1)
        return max(timestamp, self._ends[index]) - self._cut[index] - self._began


def _in_order(starts: "array[int]") -> "array[int]":
    """Indices by start. Sorting in pieces takes a tenth of the memory."""
    pieces = (
        range(first, min(first + _SORTED_AT_ONCE, len(starts))) for first in range(0, len(starts), _SORTED_AT_ONCE)
    )
    by_start = starts.__getitem__
    return array("i", heapq.merge(*(array("i", sorted(piece, key=by_start)) for piece in pieces), key=by_start))


class _Assembly:
    def __init__(self, recorded: Recorded, options: Options) -> None:
        self._recorded = recorded
        self._options = options
        self._clock = _ProgramClock(recorded.began, recorded.pauses)
        files = (call.site.file for call in (*recorded.calls, *(c.call for c in recorded.compiled)) if call.site)
        self.sources = Sources(recorded.sources, files, options.source)
        self._tracing_ns = 0
        self.launched: dict[int, Launched] = {}
        self._by_shape = {(v.symbol, v.device, v.shape): v for v in reversed(recorded.variants.values())}
        self._by_shape |= {(v.symbol, v.device, v.shape): v for v in recorded.variants.values() if v.counters}
        self._operations: Interner[tuple[Call, Work, int | None]] = Interner()
        self._operation, self._start, self._duration = array("i"), array("q"), array("q")
        adder = cache(lambda call, work: self._adder(recorded.calls[call], recorded.work[work]))
        for call, work, start, end in recorded.events():
            adder(call, work)(start, end)
        for compiled in recorded.compiled:
            self._adder(compiled.call, Work("compile"))(compiled.start, compiled.end)
        for variant in recorded.variants.values():
            if variant.counters and recorded.ended is None:  # its launch record was lost with the process
                self.launched.setdefault(variant.number, Launched(variant))
        self.launched = dict(sorted(self.launched.items(), key=lambda pair: pair[1].first_start or math.inf))

    def _variant(self, call: Call, work: Work) -> Variant:
        """A graph's launch says nothing of its kernels, so those are matched by name and shape."""
        if call.variant in self._recorded.variants:
            return self._recorded.variants[call.variant]
        key = (work.symbol, work.device, work.shape)
        if key not in self._by_shape:
            reason = "it ran only inside a CUDA graph"
            self._by_shape[key] = Variant(-1 - len(self._by_shape), *key, call.site, None, skipped=reason)
        return self._by_shape[key]

    def _adder(self, call: Call, work: Work) -> Callable[[int, int], None]:
        """Takes the start and end of each such event. All else is looked up once, since there may be millions."""
        if self._options.regions and not matches(call.region or "", self._options.regions):
            return lambda _start, _end: None
        launched = None
        if work.kind == "kernel":
            variant = self._variant(call, work)
            launched = self.launched.setdefault(variant.number, Launched(variant, work))
        operation = self._operations.number((call, work, launched.variant.number if launched else None))
        # The GPU works on through a pause that does not wait for it, so only the host's spans are shortened.
        on_host = work.kind in ("sync", "compile")

        def add(start: int, end: int) -> None:
            if launched:
                launched.count(call.site, start, end)
            self._operation.append(operation)
            self._start.append(self._clock(start))
            self._duration.append(self._clock(end) - self._clock(start) if on_host else end - start)

        return add

    def timeline(self, whole_script: bool) -> Timeline:
        index_of = {number: index for index, number in enumerate(self.launched)}
        operations = [
            Operation(
                kind=work.kind,
                kernel=None if number is None else index_of[number],
                site=self.sources.call_site(call.site),
                region=call.region,
                stream=work.stream,
                in_graph=call.kind == "graph",
                bytes=work.size,
                direction=work.direction,
                pageable=work.pageable,
            )
            for call, work, number in self._operations.take_new()
        ]
        order = _in_order(self._start)
        steps, wall = self._steps(order, operations)
        del self._start[:]  # each column goes as soon as its successor stands
        self._duration = array("q", (self._duration[index] for index in order))
        return Timeline(
            wall_ns=wall,
            collector_ns=self._clock.paused_ns + self._tracing_ns,
            whole_script=whole_script,
            operations=operations,
            operation=array("q", (self._operation[index] for index in order)),
            step_ns=steps,
            duration_ns=self._duration,
        )

    def _steps(self, order: "array[int]", operations: list[Operation]) -> "tuple[array[int], int]":
        """Each start minus the one before, and the wall time.

        Where the GPU stood waiting for a call, the time that tracing added to that call is taken out of the wait.
        """
        origin = self._start[order[0]] if self._options.regions and order else 0
        steps, previous, busy_until, last_end = array("q"), origin, origin, origin
        for index in order:
            operation, start = operations[self._operation[index]], self._start[index]
            end = start + self._duration[index]
            if operation.kind not in ("sync", "compile"):
                if not operation.in_graph:
                    self._tracing_ns += min(self._recorded.call_ns, max(0, start - busy_until))
                busy_until = max(busy_until, end)
            steps.append(max(0, start - self._tracing_ns - previous))
            previous += steps[-1]
            last_end = max(last_end, previous + self._duration[index])
        ended = 0 if self._options.regions else self._clock(self._recorded.ended or 0) - self._tracing_ns
        return steps, max(last_end, ended) - origin


def assemble(recorded: Recorded, options: Options, monitor: Monitor, script: str | None) -> Run:
    assembly = _Assembly(recorded, options)
    launched = list(assembly.launched.values())
    builder = KernelBuilder(recorded, launched, assembly.sources)
    notes = [*recorded.notes, *builder.notes]
    if recorded.ended is None:
        notes.append("The process ended abruptly, so the last half second of the timeline may be missing.")
    origin = Origin(
        tool="advisor",
        timing="cupti-concurrent" if recorded.concurrent else "cupti-serial",
        versions={"advisor": __version__, **recorded.versions, **monitor.versions},
        script=script,
        notes=notes,
    )
    devices = [
        Device(
            name=info.name,
            attributes={**info.attributes, **monitor.clocks(info.uuid), **load_peaks(info.uuid)},
            throttling=monitor.throttling(info.uuid),
        )
        for _, info in sorted(recorded.devices.items())
    ]
    return Run.of(origin, devices, [builder.build(one) for one in launched], assembly.timeline(script is not None))
