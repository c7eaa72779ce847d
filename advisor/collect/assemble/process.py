"""Puts one process's events on a timeline, and totals its kernels."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from advisor.collect.assemble.clock import CutClock
from advisor.collect.assemble.kernels import KernelBuilder, Launched
from advisor.collect.assemble.operators import placements
from advisor.collect.assemble.recorded import Recorded
from advisor.collect.assemble.sources import Sources
from advisor.collect.assemble.spans import CallSpans
from advisor.collect.journal import Call, Options, Site, Variant, Work
from advisor.model.builder import TimelineBuilder
from advisor.model.run import Kernel
from advisor.model.timeline import NONE, Operation
from advisor.patterns import matches


class Place(NamedTuple):
    """Where a process stands in the run. `devices` gives the index for each of its ordinals."""

    process: int
    first_kernel: int
    devices: Mapping[int, int]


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

    def add_events(self) -> None:
        recorded, spans = self._recorded, self._call_spans()
        adder = cache(lambda call, work, site: self._adder(recorded.calls[call], recorded.work[work], site))
        for correlation, call, work, start, end in recorded.events():
            add = adder(call, work, spans.forward_sites.get(correlation) if spans else None)
            if add is not None:
                add(start, end, spans.span_of(correlation) if spans else None)
        for compiled in recorded.compiled:
            if add := self._adder(compiled.call, Work("compile"), None):
                add(compiled.start, compiled.end, NONE if spans else None)
        for variant in recorded.variants.values():
            if variant.counters and recorded.ended is None:  # its launch record was lost with the process
                self._launched.setdefault(variant.number, Launched(variant))

    def _call_spans(self) -> CallSpans | None:
        try:
            described = [placements(one) for one in self._recorded.described]
        except (OSError, ValueError, KeyError):
            self.notes.append("No operators or shapes, because torch.profiler's trace could not be read.")
            return None
        if not described:
            return None
        return CallSpans(self._builder, described, self._recorded.calls_in_order(), self._recorded.variants)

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

    def _adder(self, call: Call, work: Work, site: Site | None) -> Callable[[int, int, int | None], None] | None:
        """Takes the start, end and span of each such event. All else is looked up once, since there may be millions."""
        if self._options.regions and not matches("/".join(call.ranges), self._options.regions):
            return None
        site = site or call.site
        launched = kernel = None
        if work.kind == "kernel":
            variant = self._variant(call, work)
            launched = self._launched.setdefault(variant.number, Launched(variant, work))
            kernel = self._place.first_kernel + self._kernel_index.setdefault(variant.number, len(self._kernel_index))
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
            )
        )
        # The GPU works on through a pause that does not wait for it, so only the host's spans are shortened.
        on_host = work.kind in ("sync", "compile")

        def add(start: int, end: int, span: int | None) -> None:
            if launched:
                launched.count(site, start, end)
            began = self._clock(start)
            duration = self._clock(end) - began if on_host else end - start
            if span is None:
                self._builder.add_event(operation, began, duration, labels=call.ranges)
            else:
                self._builder.add_event(operation, began, duration, span=span)

        return add

    def _device_index(self, work: Work) -> int:
        """Only a kernel's record names its device, so other work takes that of its stream."""
        ordinal = work.device if work.kind == "kernel" else self._device_of_stream.get(work.stream)
        devices = self._place.devices
        return devices[ordinal] if ordinal is not None and ordinal in devices else min(devices.values())
