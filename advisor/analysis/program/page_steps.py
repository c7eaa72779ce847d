"""Chooses the steps whose events a page holds."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, zip_longest

from advisor.analysis.program.events import Events
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.shown_step import host_start, typical_step
from advisor.analysis.program.steps.step import Step, StepKind
from advisor.errors import AdvisorError
from advisor.intervals import Intervals
from advisor.model.detail import ShownKind, ShownStep, StepName

# A page with more is slow to write and to open.
MOST_EVENTS_OF_A_STEP = 100_000
MOST_OTHER_EVENTS = 40_000
_MOST_HELD_STEPS = 2000
# Of a kind with more steps, only those that are held are listed.
_MOST_LISTED_STEPS = 20_000


def _numbered(known: Recording, kind: StepKind) -> dict[int, Step]:
    """By the pass of the program's loop, or by their order where a pass has several."""
    by_pass = {known.kinds.number_of(step): step for step in kind.steps}
    if kind.repeats and kind in known.kinds.outer and len(by_pass) == len(kind.steps):
        return by_pass
    return dict(enumerate(kind.steps, 1))


class _Holder:
    """`windows` has the time that is held of each step."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._held = bytearray(len(events))
        self.windows: dict[Step, tuple[int, int]] = {}

    def hold(self, step: Step, most: int, may_cut: bool) -> int:
        """The number of events that this adds. An inner step costs nothing once its outer one is held."""
        starts = self._events.start
        first, stop = bisect_left(starts, step.start), bisect_left(starts, step.end)
        if step in self.windows or (self._held.count(0, first, stop) > most and not may_cut):
            return 0
        end = step.end
        if self._held.count(0, first, stop) > most:
            stop = first + most
            end = max(step.start + 1, starts[stop])
        added = self._held.count(0, first, stop)
        self._held[first:stop] = b"\1" * (stop - first)
        self.windows[step] = host_start(self._events, step), end
        return added


def _by_interest(kinds: list[StepKind]) -> Iterator[Step]:
    """The slowest of each kind, and then its steps in order. The kinds take turns."""
    queues = [[max(kind.steps, key=lambda step: step.duration), *kind.steps] for kind in kinds]
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _asked_for(name: StepName, numbered: dict[StepKind, dict[int, Step]]) -> tuple[StepKind, Step]:
    for kind, steps in numbered.items():
        if name.kind in (None, kind.name) and name.number in steps:
            return kind, steps[name.number]
    known = ", ".join(f"{kind.name}:{min(steps)} to {max(steps)}" for kind, steps in numbered.items())
    raise AdvisorError(f"--step: the recording has no such step. It has {known}.")


def _shown_kind(kind: StepKind, steps: dict[int, Step], first: Step, holder: _Holder) -> ShownKind:
    listed = []
    for number, step in steps.items():
        start, until = holder.windows.get(step, (step.start, None))
        if until is not None or len(steps) <= _MOST_LISTED_STEPS:
            listed.append(ShownStep(number, step.start, step.end, start, until))
    return ShownKind(kind.name, listed, next(number for number, step in steps.items() if step is first))


def steps_for_a_page(known: Recording, events: Events, asked: StepName | None) -> tuple[list[ShownKind], Intervals]:
    """The kinds, the one to show first leading, and the times that are held. Each kind has a typical step."""
    numbered = {}
    for kind in [known.main, *known.kinds.every]:
        if any(step.end > step.start and (kind.repeats or step.events) for step in kind.steps):
            numbered[kind] = _numbered(known, kind)
    if not numbered:
        return [], Intervals()
    firsts = {kind: typical_step(known, events, kind.steps) for kind in numbered}
    if asked:
        kind, step = _asked_for(asked, numbered)
        firsts = {kind: step} | {other: own for other, own in firsts.items() if other is not kind}
    holder = _Holder(events)
    leading, *others = firsts.values()
    holder.hold(leading, MOST_EVENTS_OF_A_STEP, may_cut=True)
    room = MOST_OTHER_EVENTS
    for place, step in enumerate(others):
        room -= holder.hold(step, room // (len(others) - place), may_cut=True)
    for step in _by_interest(list(firsts)):
        if len(holder.windows) < _MOST_HELD_STEPS:
            room -= holder.hold(step, room, may_cut=False)
    kinds = [_shown_kind(kind, numbered[kind], first, holder) for kind, first in firsts.items()]
    return kinds, Intervals(holder.windows.values())
