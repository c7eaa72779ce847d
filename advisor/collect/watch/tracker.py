"""Follows the main thread through its loops, and times their passes."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Protocol

from advisor.collect.journal import Site
from advisor.collect.watch.followed import Followed
from advisor.collect.watch.loops import Loop, Spot, Step, Work
from advisor.collect.watch.source import loops_in
from advisor.collect.watch.stacks import Function, Sign

_MOST_STEPS = 100_000
# The passes of a loop that ran so long with no sign of GPU work are no steps, even if its next visit has some.
_LEAST_NS_WITHOUT_GPU = 500_000_000


class Observer(Protocol):
    def on_step(self, loop: Loop, start: int | None, end: int) -> None:
        """Called between two passes, on the main thread. Its time belongs to neither."""

    def on_loops_left(self) -> None: ...


@dataclass(eq=False, slots=True)
class Visit:
    """A loop that the main thread is in, and its present pass. That has no start if we came in halfway."""

    loop: Loop
    frame: int
    entered: int
    start: int | None
    paused_ns: int
    is_prefill: bool = False
    has_begun: bool = False
    work: Work | None = None
    loader: int | None = None  # the one whose batches are that work
    inner_work: tuple[Loop, Work] | None = None
    inner_ns: dict[Loop, int] | None = None
    samples: list[tuple[Spot, int]] = field(default_factory=list)


class Tracker:
    """Times are those of `perf_counter_ns`. `paused_ns` is how long the collector has held the program."""

    def __init__(self, observer: Observer, paused_ns: Callable[[], int]) -> None:
        self._observer = observer
        self._paused_ns = paused_ns
        self._began = time.perf_counter_ns()
        self._followed: dict[int, Followed] = {}
        self._marked: dict[str, Loop] = {}
        self.loops: list[Loop] = []
        self.visits: list[Visit] = []
        self.timing_since: int | None = None
        self.startup_samples: Counter[Spot] = Counter()
        self.is_starting = True

    @property
    def is_marked(self) -> bool:
        """Whether the program marks its steps itself."""
        return bool(self._marked)

    @property
    def running_ns(self) -> int:
        return max(0, time.perf_counter_ns() - self._began - self._paused_ns())

    def knows(self, code: CodeType) -> bool:
        return id(code) in self._followed

    def is_in_a_loop(self, code: CodeType, line: int) -> bool:
        return bool(self._followed[id(code)].around(line))

    def has_loops(self, code: CodeType) -> bool:
        return self.knows(code) and bool(self._followed[id(code)].loops)

    def add(self, function: Function) -> bool:
        """Whether it has loops to follow."""
        code, loops = function.code, {}
        for source in loops_in(code):
            loop = self._new_loop(Site(code.co_filename, source.head, 0) if function.is_users else None, code.co_name)
            loops[loop] = source
        if function.generates and loops:
            decode = next(iter(loops))
            decode.prefill = self._new_loop(decode.site, decode.function)
            decode.prefill.settings = decode.settings
        self._followed[id(code)] = Followed(code, loops)
        return bool(loops)

    def _new_loop(self, site: Site | None, function: str) -> Loop:
        loop = Loop(len(self.loops), site, function)
        self.loops.append(loop)
        return loop

    def drop(self, loops: list[Loop]) -> list[CodeType]:
        """Returns the functions that have no loop left."""
        for loop in loops:
            loop.is_dropped = True
        self.visits = [visit for visit in self.visits if not visit.loop.is_dropped]
        emptied = []
        for followed in list(self._followed.values()):
            if any(loop.is_dropped for loop in followed.loops):
                followed.choose_lines()
                if not followed.loops:
                    emptied.append(followed.code)
        return emptied

    def note(self, sign: Sign) -> Loop | None:
        """Returns the innermost loop, which gets the sign. Any thread may call it."""
        for visit in self.visits[-1:]:
            visit.loop.signs.add(sign)
            return visit.loop
        return None

    def note_batch(self, loader: int, work: Work | None) -> None:
        """A trainer may take all the micro-batches of a step at once."""
        for visit in self.visits[-1:]:
            if visit.work is None:
                visit.work, visit.loader = work, loader
            elif work and loader == visit.loader:
                visit.work = Work(visit.work.units + work.units, work.unit)

    def note_update(self) -> None:
        """A loop whose every visit ends in one update goes over micro-batches, and the step is the loop around it."""
        for visit in reversed(self.visits):
            loop = visit.loop
            if loop.updated_in != loop.passes:
                loop.updates, loop.updated_in = loop.updates + 1, loop.passes
            if visit is self.visits[0] or loop.entries == 1 or loop.updates > loop.entries:
                loop.signs.add("optimizer")
                _forget_early_signs(loop)
                return
            loop.signs.discard("optimizer")

    def add_sample(self, spot: Spot, time_ns: int) -> None:
        visits = self.visits[:]
        if self.is_starting and not any(visit.loop.passes for visit in visits):
            self.startup_samples[spot] += time_ns
        elif visits and self.timing_since is not None and len(visits[-1].samples) < _MOST_STEPS:
            visits[-1].samples.append((spot, time_ns))

    def on_line(self, frame: FrameType, number: int) -> bool:
        followed = self._followed[id(frame.f_code)]
        line = followed.lines.get(number)
        if line is None:
            return False
        visit = self.visits[-1] if self.visits else None
        if not (visit and line.loops and visit.loop is line.loops[-1] and visit.frame == id(frame)):
            if not line.loops and all(visit.frame != id(frame) for visit in self.visits):
                return True
            self._move_to(frame, line.is_head)
            if not line.loops or not self.visits:
                return True
            visit = self.visits[-1]
        if line.is_head:
            if visit.has_begun:
                self._finish_pass(visit)
            self._start_pass(visit)
        if line.opens:
            visit.has_begun = True
        return True

    def on_return(self, frame: FrameType) -> None:
        for depth, visit in enumerate(self.visits):
            if visit.frame == id(frame):
                self._leave(depth)
                return

    def on_lines_missed(self) -> None:
        for visit in self.visits:
            visit.start = None

    def on_hidden_call(self, code: CodeType) -> None:
        for loop in self._followed[id(code)].loops:
            loop.needs_a_sample = True

    def on_mark(self, kind: str, units: float | None) -> None:
        """A step of this kind has ended. It began at the mark before."""
        if kind not in self._marked:
            self._marked[kind] = self._new_loop(None, "")
            self._marked[kind].name, self._marked[kind].entries = kind, 1
        if not self.visits:
            self.visits = [Visit(self._marked[kind], 0, 0, None, 0)]
        visit = self.visits[0]
        visit.loop = self._marked[kind]
        visit.loop.signs.add("gpu")
        if units is not None:
            visit.work = Work(units, "unit")
        self._finish_pass(visit)
        self._start_pass(visit)

    def _move_to(self, frame: FrameType, is_at_head: bool) -> None:
        """Leaves the loops that the stack no longer shows, and enters those that it shows anew."""
        around: list[tuple[Loop, int]] = []
        caller: FrameType | None = frame
        while caller is not None:
            followed = self._followed.get(id(caller.f_code))
            if followed and followed.loops:
                around[:0] = [(loop, id(caller)) for loop in followed.around(caller.f_lineno or 0)]
            caller = caller.f_back
        kept = 0
        while kept < min(len(around), len(self.visits)):
            if around[kept] != (self.visits[kept].loop, self.visits[kept].frame):
                break
            kept += 1
        # A library's outer loop may be found after those in it, which are then not left.
        is_same_inner = bool(self.visits) and (self.visits[-1].loop, self.visits[-1].frame) in around
        self._leave(kept, is_told=not is_same_inner)
        for loop, frame_id in around[kept:]:
            self._enter(loop, frame_id, is_at_head and loop is around[-1][0])

    def _enter(self, loop: Loop, frame_id: int, is_at_head: bool) -> None:
        parent = None
        if self.visits:
            self.visits[-1].has_begun = True
            parent = self.visits[-1].loop
        if parent is not loop.parent and not (parent and parent.is_within(loop)):
            for own in filter(None, (loop, loop.prefill)):
                own.parent, own.parent_passes_before, own.entries = parent, parent.passes if parent else 0, 0
        if loop.steady_ns > _LEAST_NS_WITHOUT_GPU and not (loop.signs or loop.inner_ns):
            loop.forget_times()
            loop.passes = loop.steady_ns = 0
        loop.entries += 1
        now = time.perf_counter_ns()
        visit = Visit(loop, frame_id, now - self._paused_ns(), None, 0, has_begun=not is_at_head)
        if loop.prefill and is_at_head:
            loop.prefill.entries += 1
            visit.is_prefill = True
        self.visits.append(visit)

    def _leave(self, depth: int, is_told: bool = True) -> None:
        had_visits, now = bool(self.visits), time.perf_counter_ns() - self._paused_ns()
        while len(self.visits) > depth:
            left = self.visits.pop()
            for outer in self.visits:
                outer.inner_ns = outer.inner_ns or {}
                outer.inner_ns[left.loop] = outer.inner_ns.get(left.loop, 0) + now - left.entered
            if self.visits:
                self.visits[-1].samples += left.samples
        if had_visits and not depth and is_told:
            self._observer.on_loops_left()

    def _start_pass(self, visit: Visit) -> None:
        if visit.is_prefill and visit.start:
            return
        visit.has_begun = False
        visit.work = visit.loader = visit.inner_work = visit.inner_ns = None
        visit.paused_ns = self._paused_ns()
        visit.start = time.perf_counter_ns()

    def _finish_pass(self, visit: Visit) -> None:
        end, loop, start = time.perf_counter_ns(), visit.loop, visit.start
        if visit.is_prefill and loop.prefill:
            loop, visit.is_prefill = loop.prefill, False
            loop.signs |= visit.loop.signs
        samples, visit.samples = visit.samples, []
        work = _work_of(visit)
        if work and len(self.visits) > 1:
            _add_inner_work(self.visits[-2], loop, work)
        if not loop.passes:
            loop.warm_at_ns = self.running_ns
            loop.spent_before_ns = {other: other.steady_ns for other in self.loops if other.steady_ns}
        elif start is not None:
            time_ns = max(0, end - start - self._paused_ns() + visit.paused_ns)
            loop.steady_ns += time_ns
            if visit.inner_ns:
                loop.inner_ns.update(visit.inner_ns)
            if self.timing_since is not None and start >= self.timing_since:
                _keep(loop, Step(time_ns, work, visit.inner_ns), samples)
        loop.passes += 1
        self._observer.on_step(loop, start, end)


def _keep(loop: Loop, step: Step, samples: list[tuple[Spot, int]]) -> None:
    if len(loop.steps) < _MOST_STEPS:
        loop.steps.append(step)
    loop.timed_ns += step.time_ns
    for spot, sampled_ns in samples:
        loop.samples[spot] += sampled_ns


def _forget_early_signs(training: Loop) -> None:
    """A trainer's loop is found while it runs, and its steps until then were put down to the loop around it.

    If it has few batches, its second visit also began as a loop over micro-batches would, and passed its update on.
    An outer loop that has updates of its own goes on having them.
    """
    for outer in training.ancestors():
        if not outer.passes:
            outer.signs -= {"optimizer", "backward", "model", "loader"}
            outer.queued_batches = 0
        elif outer.updates == 1 or outer.passes > (outer.updated_in or 0) + 1:
            outer.signs.discard("optimizer")


def _work_of(visit: Visit) -> Work | None:
    """A call beside an inner loop, such as a critic's after a rollout, is not the whole of the step's work."""
    if visit.inner_work is None:
        return visit.work
    inner, inner_work = visit.inner_work
    if visit.work is None or "backward" in inner.signs:
        return inner_work
    return inner_work if inner.runs_in_most_passes_of(visit.loop) and "loader" not in visit.loop.signs else visit.work


def _add_inner_work(outer: Visit, loop: Loop, work: Work) -> None:
    """A step's work is that of its first inner loop, since a later one usually goes over the same again."""
    if outer.inner_work is None:
        outer.inner_work = loop, work
    elif outer.inner_work[0] is loop:
        outer.inner_work = loop, Work(outer.inner_work[1].units + work.units, work.unit)
