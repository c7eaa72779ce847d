"""Takes what tracing added to the host's time out of the GPU's idle gaps."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile

from advisor.collect.assemble.clock import CutClock
from advisor.collect.journal import BareSteps
from advisor.model.builder import TimelineBuilder
from advisor.model.timeline import GPU_KINDS, Operation

# Tracing has not been seen to cost more. A larger difference is the program's own, such as a slow batch.
_MOST_CALL_NS, _MOST_TIMES_THE_ESTIMATE = 40_000, 2.5
# The driver lets a host get about so many calls ahead, so an earlier delay no longer matters.
_QUEUED_CALLS = 1000
_MOST_IDLE_SHARE = 0.05

# An event's index, operation, start and duration; and its index, its start and the time to cut before it.
Event = tuple[int, Operation, int, int]
Cut = tuple[int, int, int]


class _Delay:
    """How much further the host would be without the collector."""

    def __init__(self) -> None:
        self.time_ns = 0
        self._recent: deque[int] = deque()
        self._recent_ns = 0

    def add(self, time_ns: int) -> None:
        self._recent.append(time_ns)
        self._recent_ns += time_ns
        if len(self._recent) > _QUEUED_CALLS:
            self._recent_ns -= self._recent.popleft()
        self.time_ns = min(self.time_ns + time_ns, self._recent_ns)

    def limit(self, most_ns: int) -> None:
        self.time_ns = max(0, min(self.time_ns, most_ns))

    def take(self, most_ns: int) -> int:
        taken_ns = max(0, min(self.time_ns, most_ns))
        self.time_ns -= taken_ns
        return taken_ns


class TracingCost:
    """Times are the builder's. `holds` are the stretches in which only the host waited for the collector."""

    def __init__(self, builder: TimelineBuilder, origin: int, holds: Iterable[tuple[int, int]]) -> None:
        self._builder = builder
        self._origin = origin
        self._without_holds = CutClock(0)
        for hold in sorted(holds):
            self._without_holds.cut(*hold)

    def _held_ns(self, until: int) -> int:
        return until - self._without_holds(until)

    def _own_cuts(self, call_ns: int) -> Iterator[Cut]:
        """Each call's cost comes out of the gap before its own event, or not at all."""
        busy_until = self._origin
        for index, operation, start, duration in self._builder.in_order():
            waited_ns = 0
            if operation.kind in GPU_KINDS:
                waited_ns = 0 if operation.in_graph else max(0, start - busy_until)
                busy_until = max(busy_until, start + duration)
            yield index, start, min(call_ns, waited_ns)

    def _carried_cuts(self, events: Iterable[Event], since: int, call_ns: int) -> Iterator[Cut]:
        """A host that falls behind while the GPU is busy makes it wait later, unless the host waits for it first."""
        delay, held_ns = _Delay(), self._held_ns(since)
        busy_until, was_in_graph = since, False
        wait: tuple[int, int] | None = None
        for index, operation, start, duration in events:
            cut_ns = 0
            if operation.kind in GPU_KINDS:
                if wait and wait[1] <= start:
                    delay.limit(wait[0] - busy_until)
                    held_ns, wait = max(held_ns, self._held_ns(wait[1])), None
                if not (operation.in_graph and was_in_graph):
                    held_before_ns, held_ns = held_ns, self._held_ns(start)
                    delay.add(call_ns + held_ns - held_before_ns)
                    cut_ns = delay.take(start - busy_until)
                busy_until, was_in_graph = max(busy_until, start + duration), operation.in_graph
            if operation.kind == "sync" or operation.direction == "to_host":
                wait = (start, start + duration)
                was_in_graph = False
            yield index, start, cut_ns

    def measured_call_ns(self, bare: BareSteps, estimate_ns: int) -> int:
        """What brings the traced steps down to the time of the bare ones, as far as there are gaps to cut.

        A shared host's speed drifts. `estimate_ns` is for the whole run, and so tells how typical those steps were.
        """
        from_start = dropwhile(lambda event: event[2] < bare.traced_start, self._builder.in_order())
        events = list(takewhile(lambda event: event[2] < bare.traced_end, from_start))

        def cut_ns(call_ns: int) -> int:
            return sum(cut for _, _, cut in self._carried_cuts(events, bare.traced_start, call_ns))

        estimate_then_ns = bare.estimate_ns or estimate_ns
        most_ns = max(_MOST_CALL_NS, round(_MOST_TIMES_THE_ESTIMATE * estimate_then_ns))
        added_ns = bare.traced_end - bare.traced_start - bare.bare_ns
        most_cut_ns = cut_ns(most_ns)
        # Steps that keep the GPU busy either way say nothing about a call.
        if cut_ns(0) == most_cut_ns:
            return estimate_ns
        fitted_ns = bisect_left(range(most_ns), min(added_ns, most_cut_ns), key=cut_ns)
        typical_ns = fitted_ns * estimate_ns // estimate_then_ns if estimate_then_ns else fitted_ns
        # Bare steps that keep the GPU busy show only the least that a call costs. The host may be far ahead in them.
        is_only_least = most_cut_ns - added_ns <= _MOST_IDLE_SHARE * bare.bare_ns
        return max(typical_ns, estimate_ns) if is_only_least else typical_ns

    def remove(self, call_ns: int, is_carried: bool, in_detail: bool = True) -> CutClock:
        """Moves the events, and returns the clock that moves other times alike.

        Without `in_detail` it takes no memory for each event, and is right only after the last.
        """
        events = self._builder.in_order()
        cuts = self._carried_cuts(events, self._origin, call_ns) if is_carried else self._own_cuts(call_ns)
        clock, previous, total_ns = CutClock(0), self._origin, 0
        for index, start, cut_ns in cuts:
            total_ns += cut_ns
            if cut_ns and in_detail:
                clock.cut(start - cut_ns, start)
            previous = max(previous, start - total_ns)
            self._builder.move(index, previous)
        if not in_detail:
            clock.cut(0, total_ns)
        return clock
