"""Joins the parts of a watch: finds the loops to follow, and stands between them and the program."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from types import CodeType, FrameType

from advisor import marks
from advisor.collect.agent.sites import SiteFinder
from advisor.collect.hooks.training import TrainingHooks
from advisor.collect.watch.cores import Cores
from advisor.collect.watch.kinds import kinds_among
from advisor.collect.watch.lines import line_reporter
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.sampler import Sampler
from advisor.collect.watch.stacks import Frame, StackReader
from advisor.collect.watch.tracker import Observer, Tracker
from advisor.collect.watch.work import work_of_call

# A library's function is searched for steps once one call of it has lasted so long, as a trainer's does.
_LASTING_CALL_NS = 250_000_000
_HOT_PASSES, _HOT_PASS_NS = 1000, 100_000


class Watcher:
    """No error of ours may reach the program, so the first one ends the watch and goes to `on_failure`."""

    def __init__(
        self,
        observer: Observer,
        sites: SiteFinder,
        paused_ns: Callable[[], int],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._observer = observer
        self._on_failure = on_failure
        self._sites = sites
        self._reader = StackReader(sites)
        self._lines = line_reporter(self)
        self._stopping = threading.Event()
        self._first_seen: dict[Hashable, int] = {}
        self._finding = threading.Lock()
        self.tracker = Tracker(self, paused_ns)
        self.sampler = Sampler(self.tracker, self._reader, self.look_for_loops)
        self.hooks = TrainingHooks(self.tracker, sites)
        self.cores = Cores(lambda: self.tracker.running_ns)
        self.is_in_a_loop = False

    def start(self) -> None:
        self.hooks.install()
        marks.listener = self._on_mark
        os.register_at_fork(after_in_child=self._stop_in_fork)
        threading.Thread(target=self._sample, name="advisor-watch", daemon=True).start()

    def stop(self) -> None:
        if not self._stopping.is_set():
            self._stopping.set()
            marks.listener = None
            self._lines.close()
            self.hooks.remove()

    def _stop_in_fork(self) -> None:
        self.stop()
        self.sampler.close()

    def start_timing(self) -> None:
        """Passes that begin from now on are undisturbed."""
        self.cores.start()
        self.tracker.timing_since = time.perf_counter_ns()

    def stop_timing(self) -> None:
        self.tracker.timing_since = None
        self.cores.stop()

    def drop_parts_of(self, step: Loop) -> None:
        """The loops that are only a part of each step would slow it, and tell nothing."""
        loops = self.tracker.loops[:]
        kinds = [kind.loop for kind in kinds_among(loops)]
        inside = [loop for loop in loops if step in loop.ancestors() and 2 * loop.entries > step.passes]
        self._drop([loop for loop in inside if not any(kind.is_within(loop) for kind in kinds)])

    def _drop(self, loops: list[Loop]) -> None:
        for code in self.tracker.drop(loops):
            self._lines.forget(code)

    def look_for_loops(self, stack: Sequence[Frame]) -> None:
        """`stack` is the main thread's."""
        if self._stopping.is_set() or not self._finding.acquire(blocking=False):
            return
        try:
            outside = self._reader.above_steps(stack)
            if not self.tracker.is_marked:
                self._follow_loops(stack[:outside])
            if outside < len(stack) and (forward := self._reader.forward_in(stack[outside:])):
                self._lines.follow_model(forward)
            self._lines.keep_up(stack)
        finally:
            self._finding.release()

    def _follow_loops(self, frames: Sequence[Frame]) -> None:
        """A function's next call often gets the same address, so a call is also known by the pass that made it."""
        now, first_seen = self.tracker.running_ns, dict[Hashable, int]()
        passes = {visit.frame: (visit.loop, visit.loop.passes) for visit in self.tracker.visits[:]}
        made_in = None
        for frame in frames:
            function = self._reader.function(frame)
            if function.may_hold_steps and not self.tracker.knows(function.code):
                key = frame.address, id(function.code), made_in
                first_seen[key] = self._first_seen.get(key, now)
                is_wanted = function.is_users or function.generates or now - first_seen[key] >= _LASTING_CALL_NS
                if is_wanted and self.tracker.add(function):
                    self._lines.follow(function.code)
            made_in = passes.get(frame.address, made_in)
        self._first_seen = first_seen
        self.is_in_a_loop = any(map(self._is_in_a_loop, frames))

    def _is_in_a_loop(self, frame: Frame) -> bool:
        if not self.tracker.has_loops(frame.code):
            return False
        return self.tracker.is_in_a_loop(frame.code, self._sites.site_at(frame.code, frame.offset).line)

    def _fail(self, error: Exception) -> None:
        if not self._stopping.is_set():
            self.stop()
            self._on_failure(error)

    def _sample(self) -> None:
        try:
            self.sampler.run(self._stopping)
        except Exception as error:
            self._fail(error)

    def on_line(self, frame: FrameType, line: int) -> bool:
        try:
            return not self._stopping.is_set() and self.tracker.on_line(frame, line)
        except Exception as error:
            self._fail(error)
            return False

    def on_return(self, frame: FrameType) -> None:
        try:
            if not self._stopping.is_set():
                self.tracker.on_return(frame)
        except Exception as error:
            self._fail(error)

    def on_model_call(self, frame: FrameType) -> None:
        """The first call in a pass tells its work."""
        visits = self.tracker.visits
        try:
            if visits and visits[-1].work is None:
                visits[-1].loop.signs.add("model")
                visits[-1].work = work_of_call(frame)
        except Exception as error:
            self._fail(error)

    def on_step(self, loop: Loop, start: int | None, end: int) -> None:
        """A quick loop that gives the GPU no work, such as one that prepares data, is not worth its slowing."""
        if loop.passes == _HOT_PASSES and loop.mean_ns < _HOT_PASS_NS and not loop.signs:
            self._drop([loop])
        else:
            self._observer.on_step(loop, start, end)

    def on_loops_left(self) -> None:
        self._observer.on_loops_left()

    def on_lines_missed(self) -> None:
        self.tracker.on_lines_missed()

    def on_hidden_call(self, code: CodeType) -> None:
        self.tracker.on_hidden_call(code)

    def _on_mark(self, kind: str, units: float | None) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        try:
            if not self.tracker.is_marked:
                with self._finding:
                    self._drop(self.tracker.loops[:])
                    self.is_in_a_loop = True
                    self.tracker.on_mark(kind, units)
            else:
                self.tracker.on_mark(kind, units)
        except Exception as error:
            self._fail(error)
