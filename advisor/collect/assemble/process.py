"""Puts one process's events on a timeline, and totals its kernels."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from advisor.collect.assemble.clock import CutClock
from advisor.collect.assemble.kernels import KernelBuilder, Launched
from advisor.collect.assemble.memory import memories
from advisor.collect.assemble.operators import Placement, placements
from advisor.collect.assemble.recorded import Recorded
from advisor.collect.assemble.sources import Sources
from advisor.collect.assemble.spans import CallSpans
from advisor.collect.assemble.watch import named_steps, stored_watch
from advisor.collect.journal import ALLOCATOR_CALLS, Call, Options, Site, Variant, Work
from advisor.model.builder import TimelineBuilder
from advisor.model.memory import Memory
from advisor.model.run import Kernel
from advisor.model.timeline import NONE, Operation
from advisor.model.watch import Watch
from advisor.patterns import matches

# Takes an event's start, end and span, and the start and end of its call.
Adder = Callable[[int, int, int, tuple[int, int] | None], None]


class Place(NamedTuple):
    """Where a process stands in the run. `devices` gives the index for each of its ordinals."""

    process: int
    first_kernel: int
    devices: Mapping[int, int]
    is_main: bool  # its steps are the run's


class ProcessAssembly:
    def __init__(
        self, recorded: Recorded, options: Options, builder: TimelineBuilder, clock: CutClock, place: Place
    ) -> None:
        self._recorded = recorded
        self._options = options
        self._builder = builder
        self._clock = clock
        self._place = place
        files = (call.site.file for call in (*recorded.calls, *(c.call for c in recorded.compiled)) if call.site)
        self._sources = Sources(recorded.sources, files, options.source, options.generated_files)
        self._launched: dict[int, Launched] = {}
        self._kernel_index: dict[int, int] = {}
        self._by_shape = {(v.symbol, v.device, v.shape): v for v in reversed(recorded.variants.values())}
        self._by_shape |= {(v.symbol, v.device, v.shape): v for v in recorded.variants.values() if v.counters}
        self._device_of_stream = {work.stream: work.device for work in recorded.work if work.kind == "kernel"}
        self.notes: list[str] = []
        self.earliest: int | None = None  # of its events, their calls and its steps

    def add_events(self) -> None:
        recorded, placed = self._recorded, self._placements()
        spans = self._spans(placed)
        adder = cache(lambda call, work, site: self._adder(recorded.calls[call], recorded.work[work], site))
        for number, call, work, start, end in recorded.events():
            add = adder(call, work, placed[number].forward_site if number in placed else None)
            if add is not None:
                add(start, end, spans.span_of(number), recorded.times_of(number))
        for asked, start, end in recorded.compiled:
            if add := self._adder(asked, Work("compile"), None):
                add(start, end, NONE, (start, end))
        self._add_allocations(spans)
        for variant in recorded.variants.values():
            if variant.counters and recorded.ended is None:  # its launch record was lost with the process
                self._launched.setdefault(variant.number, Launched(variant))

    def _add_allocations(self, spans: CallSpans) -> None:
        """They leave no record on the GPU, so their calls stand for them."""
        adder = cache(lambda call: self._adder(call, Work("allocation"), None))
        for number, call, start, end in self._recorded.calls_in_order(*ALLOCATOR_CALLS):
            if add := adder(call):
                add(start, end, spans.span_of(number), (start, end))

    def _placements(self) -> dict[int, Placement]:
        placed = {}
        try:
            for described, shift in self._recorded.described:
                for correlation, placement in zip(described.correlations, placements(described), strict=True):
                    placed[correlation + shift] = placement
        except (OSError, ValueError, KeyError):
            self.notes.append("No operators or shapes, because torch.profiler's trace could not be read.")
        return placed

    def _spans(self, placed: Mapping[int, Placement]) -> CallSpans:
        recorded = self._recorded
        steps = named_steps(recorded.watched, recorded.steps) if recorded.watched and self._place.is_main else []
        spans = CallSpans(self._builder, self._clock, self._place.process, steps)
        for _, start, _ in steps:
            self._reach_back_to(self._clock(start))
        for name, start, end in [] if self._options.regions else recorded.host_ranges:
            spans.add_range(name, start, end)
        spans.place(recorded.calls_in_order(), placed)
        return spans

    def _reach_back_to(self, time: int) -> None:
        if self.earliest is None or time < self.earliest:
            self.earliest = time

    def watch(self) -> Watch | None:
        return self._recorded.watched and stored_watch(self._recorded.watched, self._sources)

    def memories(self, clock: Callable[[int], int]) -> list[Memory]:
        return list(memories(self._recorded.journal, self._place.devices, self._sources, clock))

    def kernels(self) -> list[Kernel]:
        launched = list(self._launched.values())
        builder = KernelBuilder(self._recorded, launched, self._sources)
        self.notes += builder.notes
        return [builder.build(one, self._place.devices[one.variant.device]) for one in launched]

    def _variant(self, call: Call, work: Work) -> Variant:
        """A graph's launch says nothing of its kernels, so those are matched by name and shape."""
        if call.variant in self._recorded.variants:
            return self._recorded.variants[call.variant]
        key = (work.symbol, work.device, work.shape)
        if key not in self._by_shape:
            reason = "it ran only inside a CUDA graph"
            self._by_shape[key] = Variant(-1 - len(self._by_shape), *key, call.site, None, skipped=reason)
        return self._by_shape[key]

    def _adder(self, call: Call, work: Work, site: Site | None) -> Adder | None:
        """All that such events share is looked up once, since there may be millions."""
        if self._options.regions and not matches("/".join(call.ranges), self._options.regions):
            return None
        launched = kernel = None
        if work.kind == "kernel":
            variant = self._variant(call, work)
            launched = self._launched.setdefault(variant.number, Launched(variant, work))
            if site:
                launched.forward_sites.add(site)
            kernel = self._place.first_kernel + self._kernel_index.setdefault(variant.number, len(self._kernel_index))
        site = site or call.site
        operation = self._builder.operation(
            Operation(
                kind=work.kind,
                kernel=kernel,
                site=self._sources.call_site(site),
                process=self._place.process,
                device=self._device_index(work),
                stream=work.stream,
                in_graph=call.kind == "graph",
                bytes=work.size,
                direction=work.direction,
                pageable=work.pageable,
                takes_memory=call.kind == "allocation",
            )
        )
        # The GPU works on through a pause that does not wait for it, so only the host's spans are shortened.
        on_host = work.kind in ("sync", "compile", "allocation")

        def add(start: int, end: int, span: int, made: tuple[int, int] | None) -> None:
            if launched:
                launched.count(site, start, end)
            began = self._clock(start)
            duration = self._clock(end) - began if on_host else end - start
            made = made and (self._clock(made[0]), self._clock(made[1]))
            self._reach_back_to(min(began, made[0]) if made else began)
            self._builder.add_event(operation, began, duration, span=span, call=made)

        return add

    def _device_index(self, work: Work) -> int:
        """Only a kernel's record names its device, so other work takes that of its stream."""
        ordinal = work.device if work.kind == "kernel" else self._device_of_stream.get(work.stream)
        devices = self._place.devices
        return devices[ordinal] if ordinal is not None and ordinal in devices else min(devices.values())
