"""Steps that nothing marks, found as the sequence of launches that repeats.

A kernel that runs once in each pass of a loop cuts the launches into stretches that hold the same kernels. Kernels that
run equally often belong to the same loop, so one of each count is tried.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.contents import MATRIX_FAMILIES, Contents
from advisor.analysis.program.steps.layers import are_layers
from advisor.analysis.program.steps.step import Step
from advisor.analysis.values import Facts
from advisor.model.timeline import NONE

_MOST_ANCHORS = 16
# The passes of one loop may differ by this much in length.
_LENGTH_TOLERANCE = 0.02
# A few requests of many tokens each are better described by the token, if the host waits for each.
_FEW_PASSES = 5
_NEARLY_ALL = 0.9
# Of the GPU's time. Less than this, before or after a loop, is not searched for a loop of its own.
LEAST_SHARE_OF_A_KIND = 0.1
# What comes this rarely, and takes no more of the time, is logging in a loop and no loop around it.
_OCCASIONAL_PASSES, _OCCASIONAL_SHARE = 100, 0.03


@dataclass(frozen=True)
class _Loop:
    """Positions are among the launches. A pass runs from one cut to the next."""

    cuts: list[int]
    regular: list[bool]
    length: int
    coverage: float

    @property
    def passes(self) -> Iterator[tuple[tuple[int, int], bool]]:
        return zip(pairwise(self.cuts), self.regular, strict=True)

    @property
    def is_interrupted(self) -> bool:
        """Whether other work of at least a pass's length comes between two passes."""
        return any(end - start >= 2 * self.length for start, end in pairwise(self.cuts))

    @property
    def usual(self) -> tuple[int, int]:
        bounds = [bounds for bounds, regular in self.passes if regular]
        return bounds[len(bounds) // 2]


def launch_keys(events: Events) -> list[int]:
    """Numbers each operation by its kernel and line. Grids are ignored, since they grow while decoding."""
    numbers: dict[object, int] = {}
    keys = []
    for index, operation in enumerate(events.operations):
        if operation.kernel is None or operation.device != events.devices[0] or events.communicates[index]:
            keys.append(NONE)
            continue
        line = operation.site and (operation.site.file, operation.site.line)
        keys.append(numbers.setdefault((events.run.kernels[operation.kernel].name, line), len(numbers)))
    return keys


class _Launches:
    """The kernels of the busiest device among some events."""

    def __init__(self, events: Events, indices: Sequence[int], key_of: list[int], least_passes: float) -> None:
        self._events = events
        self._indices = indices
        self._least_passes = least_passes
        operations = events.operation
        self.event = array("i", (event for event in indices if key_of[operations[event]] != NONE))
        self.key = array("i", (key_of[operations[event]] for event in self.event))
        self._elapsed = array("q", accumulate(map(events.duration.__getitem__, self.event), initial=0))

    def anchors(self) -> list[int]:
        by_count: dict[int, list[int]] = defaultdict(list)
        for key, count in Counter(self.key).items():
            if count >= self._least_passes:
                by_count[count].append(key)
        most_shared = sorted(by_count, key=lambda count: (-len(by_count[count]), count))[:_MOST_ANCHORS]
        return [by_count[count][-1] for count in most_shared]

    def _tail(self, last: int, length: int) -> int:
        """How far the last pass runs on after its anchor. A program ends with a step, so steps end there."""
        tail = 0
        while tail < length and last + tail < len(self.key) and self.key[last + tail] == self.key[last + tail - length]:
            tail += 1
        return self._until_update(last, tail) if last + tail < len(self.key) else tail

    def _until_update(self, last: int, tail: int) -> int:
        """An evaluation after the last update begins as another pass would, but is no part of that one."""
        names = [self._events.names[self._events.operation[event]] for event in self.event[last : last + tail]]
        families = [name and name.family for name in names]
        after = max((place for place, family in enumerate(families, 1) if family == "optimizer"), default=tail)
        return after if any(family in MATRIX_FAMILIES for family in families[after:]) else tail

    def _splits_a_launch(self, position: int) -> bool:
        """One call launches all the kernels of a graph."""
        if not 0 < position < len(self.event):
            return False
        before, after = (self._events.launched_at(self.event[at]) for at in (position - 1, position))
        return before is not None and before == after

    def loop_of(self, anchor: int) -> _Loop | None:
        positions = [position for position, key in enumerate(self.key) if key == anchor]
        length, _ = Counter(end - start for start, end in pairwise(positions)).most_common(1)[0]
        last_length = positions[-1] - positions[-2]
        tail = self._tail(positions[-1], last_length)
        if tail > length and last_length > (1 + _LENGTH_TOLERANCE) * length:  # the anchor goes on in a longer loop
            last = next(end for start, end in reversed(list(pairwise(positions))) if end - start == length)
            tail = self._tail(last, length)
        cuts = [max(0, positions[0] + tail - length), *(position + tail for position in positions)]
        cuts = sorted(set(cuts))
        if self._splits_a_launch(cuts[len(cuts) // 2]):
            return None
        regular = [abs(end - start - length) <= _LENGTH_TOLERANCE * length for start, end in pairwise(cuts)]
        passes = [stretch for stretch, fits in zip(pairwise(cuts), regular, strict=True) if fits]
        if len(passes) < self._least_passes - 1 or len(passes) < len(regular) / 2 or not self._alike(*passes[-2:]):
            return None
        launches = sum(end - start for start, end in passes) / len(self.key)
        time = sum(self._elapsed[end] - self._elapsed[start] for start, end in passes) / max(1, self._elapsed[-1])
        return _Loop(cuts, regular, length, max(launches, time))

    def _alike(self, first: tuple[int, int], second: tuple[int, int]) -> bool:
        shared = Counter(self.key[slice(*first)]) & Counter(self.key[slice(*second)])
        return shared.total() >= _NEARLY_ALL * (first[1] - first[0])

    def is_only_interrupted(self, inner: _Loop, outer: _Loop) -> bool:
        """Whether all that the outer loop adds to the inner one is occasional, and brief by the wall's clock."""
        if outer.length < _OCCASIONAL_PASSES * inner.length:
            return False
        inner_ns = [regular * self._wall_ns(*bounds) for bounds, regular in inner.passes]
        until_ns = list(accumulate(inner_ns, initial=0))
        shares = []
        for (start, end), _ in outer.passes:
            first, last = bisect_left(inner.cuts, start), bisect_right(inner.cuts, end) - 1
            shares.append((until_ns[last] - until_ns[min(first, last)]) / max(1, self._wall_ns(start, end)))
        return median(shares) >= 1 - _OCCASIONAL_SHARE

    def _wall_ns(self, start: int, end: int) -> int:
        """From the launch before these to the last of them."""
        return self._events.start[self.event[end - 1]] - self._events.start[self.event[max(0, start - 1)]]

    def _place_of(self, position: int) -> int:
        """Between two steps' kernels, downloads and waits end the earlier step, and an upload starts the later one."""
        after = bisect_right(self._indices, self.event[position - 1]) if position else 0
        before = len(self._indices)
        if position < len(self.event):
            before = bisect_left(self._indices, self.event[position])
        for place in range(after, before):
            operation = self._events.operation_of(self._indices[place])
            if operation.direction == "to_device" or operation.kind == "memset":
                return place
        return before

    def events_between(self, start: int, end: int) -> Sequence[int]:
        return self._indices[self._place_of(start) : self._place_of(end)]

    def usual_pass(self, loop: _Loop) -> Contents:
        return Contents(self._events, self.events_between(*loop.usual))

    def is_part_of(self, part: _Loop, whole: _Loop) -> bool:
        """Whether a pass of `whole` launches most of the kernels of a pass of `part`."""
        own = set(self.key[slice(*part.usual)])
        return 2 * len(own.intersection(self.key[slice(*whole.usual)])) > len(own)

    def are_layers(self, loop: _Loop) -> bool:
        passes = [self.events_between(*bounds) for bounds, _ in loop.passes]
        around = [*self.event[: loop.cuts[0]], *self.event[loop.cuts[-1] :]]
        return are_layers(self._events, passes, around)


def _main_loop(launches: _Launches, loops: list[_Loop]) -> _Loop:
    outer, *others = sorted(loops, key=lambda loop: len(loop.cuts))
    for inner in others:
        passes = round(outer.length / inner.length)
        if passes < 2 or inner.coverage < _NEARLY_ALL:
            continue
        # A library may pick another kernel for every fourth length, which makes four passes look like one.
        holds_nothing_else = abs(outer.length - passes * inner.length) <= _LENGTH_TOLERANCE * inner.length
        is_a_token = (holds_nothing_else or len(outer.regular) < _FEW_PASSES) and launches.usual_pass(inner).waits
        if is_a_token or launches.is_only_interrupted(inner, outer):
            outer = inner
    return outer


def _without_cutting_updates(launches: _Launches, main: _Loop, loops: list[_Loop]) -> _Loop:
    """Rollouts and evaluations run the kernels of training's forward pass, so their loop would cut through its steps.

    The loop that trains goes first, however little of the time it takes. The others are then found beside its steps.
    """
    if launches.usual_pass(main).trains:
        return main
    for loop in sorted(loops, key=lambda loop: len(loop.cuts)):
        if len(loop.cuts) < len(main.cuts) and (main.is_interrupted or launches.is_part_of(main, loop)):
            one_pass = launches.usual_pass(loop)
            if one_pass.updates and one_pass.multiplies and not launches.is_only_interrupted(main, loop):
                return loop
    return main


def as_one_step(events: Events, evaluation: Sequence[int], start: int) -> Step:
    """An evaluation between two training steps is one step, so one before or after them all must be one too."""
    return Step(evaluation, start, max(start, events.end[events.launches(evaluation)[-1]]))


class LoopFinder:
    def __init__(self, events: Events, constants: Facts) -> None:
        self._events = events
        self._keys = launch_keys(events)
        self._least_passes = max(2, constants("least_loop_passes") or 0)
        self._least_share = constants("least_loop_share") or 0

    def _without_aftermath(self, last: Sequence[int], before: Sequence[int]) -> Sequence[int]:
        """No later kernel ends the last pass. It keeps those copies and waits that the pass before has too."""
        events = self._events
        usual = {events.operation[event] for event in before}
        for place in range(bisect_right(last, events.launches(last)[-1]), len(last)):
            if events.operation[last[place]] not in usual:
                return last[:place]
        return last

    def _steps(self, launches: _Launches, loop: _Loop) -> list[Step]:
        """A pass ends with its last work on the GPU."""
        events = self._events
        passes = [launches.events_between(*bounds) for bounds, _ in loop.passes]
        passes[-1] = self._without_aftermath(passes[-1], passes[-2])
        previous_end = events.start[passes[0][0]]
        steps = []
        for own in passes:
            last = next(event for event in reversed(own) if events.on_gpu[events.operation[event]])
            steps.append(Step(own, previous_end, max(previous_end, events.end[last])))
            previous_end = steps[-1].end
        return steps

    def loops_in(self, indices: Sequence[int], accepts: Callable[[Contents], bool] | None = None) -> list[list[Step]]:
        """The main loop among these events, and the loops before and after it, in order."""
        launches = _Launches(self._events, indices, self._keys, self._least_passes)
        candidates = [loop for loop in map(launches.loop_of, launches.anchors()) if loop and len(loop.regular) > 1]
        loops = []
        for loop in candidates:
            if loop.coverage < self._least_share:
                continue
            if (accepts is None or accepts(launches.usual_pass(loop))) and not launches.are_layers(loop):
                loops.append(loop)
        if not loops:
            return []
        main = _without_cutting_updates(launches, _main_loop(launches, loops), candidates)
        steps = self._steps(launches, main)
        before = indices[: bisect_left(indices, steps[0].events[0])]
        after = indices[bisect_right(indices, steps[-1].events[-1]) :]
        least_ns = LEAST_SHARE_OF_A_KIND * self._events.time_of(launches.event)
        evaluates_whole = launches.usual_pass(main).updates and (accepts is None or main.is_interrupted)
        found = []
        for rest in (before, after):
            is_worth_it = self._events.time_of(self._events.launches(rest)) >= least_ns
            if evaluates_whole and (is_worth_it or rest is after) and Contents(self._events, rest).only_infers:
                start = steps[-1].end if rest is after else self._events.start[rest[0]]
                found.append([[as_one_step(self._events, rest, start)]])
            else:
                found.append(self.loops_in(rest, accepts) if is_worth_it else [])
        return [*found[0], steps, *found[1]]
