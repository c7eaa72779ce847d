"""Cuts a timeline into steps, and sorts them into kinds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.autotuning import end_of_autotuning
from advisor.analysis.program.steps.contents import Contents
from advisor.analysis.program.steps.edges import is_unfinished, warm_up_passes
from advisor.analysis.program.steps.marked import marked_steps, traced_steps
from advisor.analysis.program.steps.naming import UNNAMED, name_kinds
from advisor.analysis.program.steps.nesting import inner_steps, prefill_before
from advisor.analysis.program.steps.repeated import LoopFinder, as_one_step
from advisor.analysis.program.steps.sorting import Sorter
from advisor.analysis.program.steps.splitting import without_extra_work, without_saves
from advisor.analysis.program.steps.step import COMPILE, EXIT, OVERHEAD, RUN, START_UP, Step, StepKind, Work
from advisor.analysis.program.wall_time import warm_up_waits
from advisor.analysis.serving.captures import only_captures
from advisor.analysis.serving.passes import packed_steps, served_steps, token_steps, without_lulls
from advisor.analysis.values import Facts
from advisor.model.step_report import StepSource
from advisor.model.watch import Watch, WatchedKind

_MOST_LEVELS = 3
_LEAST_INNER_SHARE = 0.03
# The work of a kind is the mean over at most so many of its steps, evenly spread.
_STEPS_FOR_WORK = 200


@dataclass(frozen=True)
class Kinds:
    """`outer` has the largest first, and covers the run. `passes` are all that the program's loops made, in order."""

    outer: list[StepKind]
    passes: list[Step]
    autotuned: bool = False
    opening: tuple[StepKind, ...] = ()  # those that ran only before a training loop which outlasted the recording

    @property
    def every(self) -> list[StepKind]:
        """The inner ones too, each after the kind around it."""
        return [member for kind in self.outer for member in kind.family()]

    @property
    def main(self) -> StepKind:
        """The largest of those that do the program's work, and that the timeline shows."""
        shown = [kind for kind in self.every if kind.steps] or self.outer
        return max(shown, key=lambda kind: (kind.name not in OVERHEAD, not self.only_warms_up(kind), kind.total_ns))

    def is_steady(self, kind: StepKind) -> bool:
        """False for a loop that opens the run, or that ended while the program was loading and compiling kernels."""
        if any(kind in outer.family() for outer in self.opening):
            return False
        if kind.watched is None or kind.name in OVERHEAD:
            return True
        return any(kind in outer.family() for outer in self._timed())

    def only_warms_up(self, kind: StepKind) -> bool:
        """This loop never ran steadily, and another did."""
        return not self.is_steady(kind) and bool(self._timed())

    def _timed(self) -> list[StepKind]:
        return [outer for outer in self.outer if any(member.timed_ns for member in outer.family())]

    def named(self, name: str | None) -> StepKind | None:
        """Among those that the timeline shows."""
        return next((kind for kind in self.every if kind.name == name and kind.repeats and kind.steps), None)

    @property
    def total_ns(self) -> float:
        return sum(kind.total_ns for kind in self.outer)

    def number_of(self, step: Step) -> int:
        """Of the pass in which a step ends, from 1."""
        return bisect_left(self.passes, step.end, key=lambda own: own.end) + 1


def _mean_work(sorter: Sorter, steps: list[Step]) -> Work | None:
    stride = len(steps) // _STEPS_FOR_WORK + 1
    works = [step.work or sorter.contents(step).work for step in steps[::stride]]
    known = [work for work in works if work]
    if 2 * len(known) <= len(works):
        return None
    return Work(fmean(work.units for work in known if work.unit == known[0].unit), known[0].unit)


class _Finder:
    def __init__(self, events: Events, constants: Facts) -> None:
        self._events = events
        self._sorter = Sorter(events)
        self._loops = LoopFinder(events, constants)
        self._slower = constants("warm_up_slowdown") or 1
        self._begin = events.earlier_work_until
        self._indices: Sequence[int] = range(len(events))
        if self._begin:
            self._indices = [event for event in self._indices if not self._is_earlier_work(event)]
        self._stalls = events.profiler_stalls - events.busy
        self._packed = [] if events.engine else packed_steps(events, self._indices)
        self._serves = events.engine is not None or bool(self._packed)
        self.autotuned = False

    def _is_earlier_work(self, event: int) -> bool:
        return self._events.start[event] < self._begin and self._events.launched_at(event) is None

    def _passes(self) -> tuple[StepSource, list[Step]]:
        if self._packed:
            return "repetition", self._packed
        marked = marked_steps(self._events, self._indices)
        if self._serves and (served := served_steps(self._events, self._indices, marked)):
            return served
        if marked:
            source, steps = marked
            return source, steps + self._closing_evaluation(steps)
        after_autotuning = end_of_autotuning(self._events)
        self.autotuned = after_autotuning > 0
        indices = self._indices[bisect_left(self._indices, after_autotuning) :]
        loops = self._loops.loops_in(indices) if self._events.devices else []
        if not loops:
            return "repetition", token_steps(self._events, indices)
        passes = prefill_before(self._events, self._sorter, loops[0], Step(indices, 0, 0))
        for loop in loops:
            passes += self._joined(passes[-1], loop) if passes else loop
        return "repetition", passes

    def _closing_evaluation(self, steps: list[Step]) -> list[Step]:
        """It follows the last mark. Where each step begins with one, it is only the beginning of another step."""
        last = next((step for step in reversed(steps) if step.events), steps[-1])
        rest = self._indices[bisect_right(self._indices, max(last.events, default=0)) :]
        if not (self._sorter.contents(last).updates and Contents(self._events, rest).only_infers):
            return []
        closing = as_one_step(self._events, rest, steps[-1].end)
        own = self._sorter.sequence(closing)
        return [] if own == self._sorter.sequence(last)[: len(own)] else [closing]

    def _joined(self, before: Step, loop: list[Step]) -> list[Step]:
        """What lies between two loops begins the second."""
        first = loop[0]
        places = bisect_left(self._indices, before.events[-1]) + 1, bisect_left(self._indices, first.events[-1]) + 1
        return [Step(self._indices[slice(*places)], before.end, max(before.end, first.end)), *loop[1:]]

    def _without_edges(self, source: StepSource, passes: list[Step]) -> list[Step]:
        working = [place for place, step in enumerate(passes) if self._sorter.contents(step).launches]
        steps = passes[working[0] : working[-1] + 1]
        if is_unfinished(self._sorter, steps):
            steps.pop()
        # A server was warm before it was traced, and each of its steps served someone.
        if self._serves and source == "marks" and steps[0].label:
            return steps
        groups = self._sorter.groups(steps)
        own = next(group for group in groups if steps[0] in group)
        # Set-up can make a first step unlike all others.
        if len(own) == 1 and len(steps) > 2 and self._is_set_up(steps[0], steps[1]):
            return steps[1:]
        first = warm_up_passes(self._events, self._sorter, own, self._slower)
        # Without marks, the first pass has no known start.
        if source != "marks" and len(own) > 2 and steps[0] is passes[0]:
            first = max(1, first)
        warming = 0
        while warming < first and steps[warming] is own[warming]:
            warming += 1
        return steps[warming:]

    def _is_set_up(self, first: Step, second: Step) -> bool:
        own, following = self._sorter.contents(first), self._sorter.contents(second)
        return first.label is None and not (following.decodes or (own.multiplies and own.gpu_ns > first.duration / 2))

    def _with_compilations(self, steps: list[Step]) -> list[Step]:
        """Where most steps compile, that is how the program runs."""
        compilations = self._events.compilations
        compiling = {step for step in steps if 10 * compilations.between(step.start, step.end) > step.duration}
        if 2 * len(compiling) > len(steps):
            return steps
        return [replace(step, label=COMPILE) if step in compiling else step for step in steps]

    def _kinds_of(self, steps: list[Step], source: StepSource, level: int = 1) -> list[StepKind]:
        kinds = []
        for group in self._sorter.groups(steps):
            kind = StepKind(group[0].label or UNNAMED, group, source, work=_mean_work(self._sorter, group))
            if level < _MOST_LEVELS and kind.name not in OVERHEAD and not (self._serves and group[0].label):
                inner_source, inner = inner_steps(self._events, self._sorter, self._loops, kind)
                children = self._kinds_of(inner, inner_source, level + 1)
                kind.children = [child for child in children if child.total_ns >= _LEAST_INNER_SHARE * kind.total_ns]
            is_one_update = kind.work is not None and self._sorter.contents(group[-1]).updates == 1
            if kind.children and not group[0].work and not is_one_update:
                kind.work, kind.works_in_children = _work_of_children(kind), True
            kinds.append(kind)
        return kinds

    def _ends(self, steps: list[Step]) -> list[StepKind]:
        """All before the first step and after the last."""
        events = self._events
        start, end = steps[0].start, max(step.end for step in steps)
        taken = bytearray(len(events))
        for step in steps:
            for event in step.events:
                taken[event] = True
        others = [event for event in self._indices if not taken[event]]
        split = bisect_left(others, start, key=events.start.__getitem__)
        before = Step(others[:split], min(start, self._begin), start, without=self._stalls)
        after = Step(others[split:], end, max(end, events.timeline.wall_ns), without=self._stalls)
        # More work after the loops than in them means that they are not the program.
        name = RUN if events.time_of(events.launches(after.events)) > end - start else EXIT
        return [StepKind(START_UP, [before]), StepKind(name, [after])]

    def _without_loop(self) -> list[StepKind]:
        events = self._events
        first, last = events.busy.extent
        first = max(first, self._begin)
        last = max(first, last)
        waits = warm_up_waits(events)
        start_up = Step([], self._begin, last, without=waits.gaps(first, last))
        whole = Step(self._indices, first, last, without=waits | self._stalls)
        return [
            StepKind(RUN, [whole], work=self._sorter.contents(whole).work),
            StepKind(START_UP, [start_up]),
            StepKind(EXIT, [Step([], last, max(last, events.timeline.wall_ns))]),
        ]

    def kinds(self) -> Kinds:
        if only_captures(self._events):
            return Kinds([StepKind(START_UP, [Step(self._indices, 0, self._events.timeline.wall_ns)])], [])
        source, passes = self._passes()
        if not passes:
            return Kinds(_largest_first(self._without_loop()), [])
        if self._stalls:
            passes = [replace(step, without=self._stalls) for step in passes]
        steps = self._without_edges(source, passes)
        kept = set(steps)
        dropped_labels = [step.label for step in passes if step not in kept]
        if self._serves:
            steps = without_lulls(self._events, steps)
        steps = self._with_compilations(steps)
        steps = without_saves(self._events, without_extra_work(self._events, self._sorter, steps))
        kinds = _largest_first([*self._kinds_of(steps, source), *self._ends(steps)])
        name_kinds(self._sorter, kinds)
        found = Kinds(kinds, passes, self.autotuned)
        set_apart = sum(label in (None, found.main.name) for label in dropped_labels)
        found.main.set_apart = set_apart + sum(step.label == COMPILE for step in steps)
        return found


def _work_of_children(kind: StepKind) -> Work | None:
    """A step does the work of the inner kind that takes most of its time."""
    child = max(kind.children, key=lambda child: child.total_ns)
    if child.work is None or not (child.steps and kind.steps):
        return None
    return Work(child.work.units * len(child.steps) / len(kind.steps), child.work.unit)


def _largest_first(kinds: list[StepKind]) -> list[StepKind]:
    present = [kind for kind in kinds if kind.total_ns or kind.name not in (START_UP, EXIT)]
    return sorted(present, key=lambda kind: -kind.total_ns)


def _watched_kinds(events: Events, watch: Watch) -> Kinds:
    """Our collector has counted and timed the program's own loops."""
    sorter = Sorter(events)
    start_up = WatchedKind(name=START_UP, count=1, timed=1, timed_ns=watch.startup_ns)
    outer = [StepKind(START_UP, [], watched=start_up)]
    inside: dict[str | None, list[StepKind]] = {None: outer}
    for watched in watch.kinds:
        steps = traced_steps(events, watched.name)
        if not (steps or watched.timed):  # nothing is known of it, so those inside it take its place
            inside[watched.name] = inside[watched.parent]
            continue
        work = Work(fmean(watched.units), watched.unit) if watched.units and watched.unit else None
        kind = StepKind(watched.name, steps, "marks", work=work or _mean_work(sorter, steps), watched=watched)
        inside[watched.parent].append(kind)
        inside[kind.name] = kind.children
    for kind in reversed([member for top in outer for member in top.family()]):
        if kind.children and not (kind.watched and kind.watched.units):
            kind.work = _work_of_children(kind) or kind.work
        kind.works_in_children = bool(kind.children)
    passes = sorted((step for kind in outer for step in kind.steps), key=lambda step: step.start)
    return Kinds(_largest_first(outer), passes, opening=() if watch.is_whole else _before_training(outer))


def _before_training(outer: list[StepKind]) -> tuple[StepKind, ...]:
    """An evaluation before the first update may fill a short recording, which says nothing of its share of the run."""
    starts = {}
    for kind in outer:
        if steps := [step for member in kind.family() for step in member.steps]:
            starts[kind] = min(step.start for step in steps)
    last = max(starts, key=starts.__getitem__, default=None)
    if last is None or not (last.trains and any(member.timed_ns for member in last.family())):
        return ()
    return tuple(kind for kind in starts if not (kind.trains or (kind.watched and kind.watched.late)))


def _count_new_tokens(kind: StepKind) -> None:
    """A generation's speed is in the tokens that it makes, and not in its prompts'. A prefill makes the first."""
    inner = {child.name: child for child in kind.children}
    decode = inner.get("decode")
    if kind.name == "generate" and decode and decode.work:
        passes = decode.count + (inner["prefill"].count if "prefill" in inner else 0)
        kind.work = Work(decode.work.units * passes / kind.count, decode.work.unit)


def find_kinds(events: Events, constants: Facts) -> Kinds:
    if events.run.watch and events.run.watch.kinds:
        kinds = _watched_kinds(events, events.run.watch)
    else:
        kinds = _Finder(events, constants).kinds()
    for kind in kinds.every:
        _count_new_tokens(kind)
    return kinds
