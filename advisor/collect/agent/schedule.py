"""Decides when the program is traced, when it is only watched, and when the collector has enough.

It is traced from its start, so that a short one is recorded whole. Once a loop is steady, a window of its steps is
traced in detail. Then CUPTI is taken off, and the steps are timed. Another loop gets a window in its turn.
"""

import gc
import threading
from collections.abc import Callable

from advisor.collect import journal as entry
from advisor.collect.agent.attachment import Attachment
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.loop_walk import LoopWalk, StepLaunch
from advisor.collect.agent.sampling_switch import SamplingSwitch
from advisor.collect.agent.step_records import StepRecords
from advisor.collect.agent.steps import LaunchLoop, StepFinder
from advisor.collect.agent.thread_roles import Role
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.windows import Windows
from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.watch.kinds import kinds_among
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.pace import Pace
from advisor.collect.watch.subjects import STEADY_S, is_worth_a_window
from advisor.collect.watch.watcher import Watcher

# A loop that has run so long is steady, even if it still brings new kernels.
_STEADY_ENOUGH_S = 3.0
# How long launches must repeat to be a Python program's loop, and before --steps ends it: it may be a model's layers.
_STEADY_LAUNCHES_S = 1.0
_LOOK_EVERY_NS = 50_000_000
_MOST_TRACED_LAUNCHES = 200_000
# The passes for counters take about 16 steps. With longer steps they wait until the steps are timed.
_LONGEST_STEP_COUNTED_FIRST_S = 0.1


class Schedule:
    """`on_enough` is called once, and never from one of CUPTI's callbacks."""

    def __init__(self, tools: Tools, watches: bool, on_enough: Callable[[], None]) -> None:
        self._tools = tools
        self._on_enough = on_enough
        self.listener = Listener(tools, self)
        self._attachment = Attachment(tools, self.listener)
        self._finder, self._walk, self._sampling = StepFinder(), LoopWalk(tools), SamplingSwitch(tools)
        self._has_windows = tools.options.strategy == "steps"
        self._watcher = Watcher(self, tools.sites, tools.holder.paused_ns, self._on_failure) if watches else None
        self._pace = Pace(self._watcher, tools.options.steps) if self._watcher else None
        # It is taken before the gate. The program's thread changes phases, and ours may end the recording.
        self.changing = threading.RLock()
        self._is_closed = False
        self._windows = Windows(tools, self.listener, self._walk, self._sampling, self._watcher)
        self._records = StepRecords(tools, self.listener, self._windows.finished.get)
        self._has_launch_steps = False

    def start(self, midway: bool) -> None:
        self._attachment.attach(midway)
        if self._watcher:
            self._watcher.sampler.is_idle = self._tools.streams.are_idle
            self._watcher.sampler.sleep_and_look = self._tools.streams.sleep_and_look
            self._watcher.sampler.waiting_lines = self.listener.waiting_lines
            self._watcher.hooks.on_batch = self._on_batch
            self._watcher.start()

    def close(self, is_whole: bool) -> None:
        """A rank that is stopped early may have queued a wait for a peer, which would never end."""
        with self.changing:
            self._is_closed = True
            self._tools.streams.stop_asking()
            self._windows.end()
            self._records.write_left_out()
            if self._watcher:
                self._records.write_summary(self._watcher, is_whole)
                self._watcher.stop()
            self._attachment.detach(is_whole or self._tools.is_alone(), not is_whole and self._may_unload())
            self._attachment.account_for_gap()

    def tick(self) -> None:
        """Called twice a second, on a thread of ours."""
        with self.changing:
            if self._is_closed:
                return
            if self._watcher:
                self._watcher.cores.update()
            if self._attachment.is_on and self._windows.current is None:
                with self._tools.holder.gate:
                    self.listener.write_calls()
                    self._tools.tracer.flush()
            if self._windows.current is None and self._watcher:
                self._records.write_summary_now_and_then(self._watcher)
            is_long = self._records.launches > _MOST_TRACED_LAUNCHES and self._attachment.is_on
            if self._windows.current is None and (self._has_launch_steps or (is_long and self._leaves_early())):
                self._on_enough()

    # What the listener tells, with the gate held.

    def on_launch(self, launch: StepLaunch, context: int, role: Role) -> None:
        self._records.launches += 1
        if self._watcher and role != "python":
            self._watcher.tracker.note("gpu")
        if self._watcher and role == "autograd":  # the samples may all miss a short backward pass
            self._watcher.tracker.note("backward")
        now = self._tools.holder.running_s()
        if launch.is_autotuners:
            self._finder.start_again(now)
        elif not self._walk.is_hidden and (found := self._finder.observe(launch.key, now, self._is_watched(role))):
            self._consider_launches(found, role)
        if self._windows.current and launch.key == self._windows.subject:
            self._advance_window()
        self._walk.arrive(launch, context)
        if self._windows.current:
            self._windows.current.on_launch(launch)
        if self._has_windows and not (self._windows.current and self._windows.current.is_busy):
            self._sampling.keep_on(context)

    def on_call(self, call: entry.Call, correlation: int) -> bool:
        """Whether the call belongs on the timeline."""
        # PyTorch's allocator holds its lock around an allocation, so no code of PyTorch's may run here.
        if self._windows.operators is not None and call.kind not in entry.ALLOCATOR_CALLS:
            self._windows.operators.on_call(call, correlation)
        return not self._walk.is_hidden

    def on_allocation(self, change: int) -> None:
        self._finder.count_allocation(change)

    def on_new_code(self) -> None:
        """JAX compiles a kernel of the same name for each shape, so setting up a model would pass for a loop."""
        if self._watcher:
            self._finder.start_again(self._tools.holder.running_s())

    def before_capture(self) -> None:
        """Or before a context ends."""
        if self._windows.current:
            self._windows.current.stop_counting()

    def before_replay(self) -> None:
        if self._has_windows:
            self.before_capture()
            self._sampling.give_way()

    def _is_watched(self, role: Role) -> bool:
        """Whether a launch belongs to a loop of the main thread. One that only feeds a server's worker has none."""
        if self._watcher is None:
            return False
        visits = self._watcher.tracker.visits
        return any("gpu" in visit.loop.signs for visit in visits[:]) if role == "python" else bool(visits)

    def _consider_launches(self, found: LaunchLoop, role: Role) -> None:
        """For a native program, and for a loop that is not Python's or not on the main thread."""
        if self._watcher and self._watcher.is_in_a_loop and role != "python":  # the watch has yet to enter it
            return
        windows = self._windows
        if windows.current is None and self._has_windows and windows.left and found.anchor not in windows.finished:
            is_steady = found.seconds >= (_STEADY_LAUNCHES_S if self._watcher else STEADY_S)
            if is_steady and not any(window.holds(found.anchor) for window in windows.finished.values()):
                windows.begin(found.anchor, found.seconds / found.passes, warms_up=False)
        wanted = self._tools.options.steps
        self._has_launch_steps |= bool(wanted and found.passes >= wanted and found.seconds >= _STEADY_LAUNCHES_S)

    # What the watch tells, on the main thread.

    def on_step(self, loop: Loop, start: int | None, end: int) -> None:
        if self._attachment.is_on and self._records.has_launched(loop) and start and not self._walk.is_hidden:
            is_early = not self._windows.finished and self._windows.current is None
            self._records.write_step(loop, start, end, self._windows.current, is_early)
        if self._windows.current is None and end < loop.next_look:
            return
        loop.next_look = end + _LOOK_EVERY_NS
        with self.changing:
            if self._is_closed or self.listener.captures:
                return
            if self._windows.current is not None and not self._attend_window(loop):
                return
            self._tools.memory.read_now_and_then()
            self._look_at(loop)

    def on_loops_left(self) -> None:
        """What follows the last loop of a short program belongs in its recording too."""
        with self.changing:
            if self._is_closed or self.listener.captures or not isinstance(self._windows.subject, Loop):
                return
            self._windows.end()
            if self._windows.left and self._records.launches < _MOST_TRACED_LAUNCHES:
                self._trace_again()

    def _on_batch(self, name: str, start: int, end: int) -> None:
        if self._attachment.is_on and not self._walk.is_hidden:
            self._records.write_range(name, start, end)

    def _on_failure(self, error: Exception) -> None:
        text = f"Part of the run was not recorded ({type(error).__name__}: {error})."
        self._tools.notes.say(text, "cut-short")

    def _attend_window(self, loop: Loop) -> bool:
        """Whether it is over."""
        with self._tools.holder.gate:
            window = self._windows.current
            if window and loop is self._windows.subject:
                self._advance_window()
            elif window and (window.is_overrun or not window.is_busy):
                self._windows.end()
        return self._windows.current is None

    def _look_at(self, loop: Loop) -> None:
        assert self._watcher and self._pace
        if self._wants_window(loop):
            was_off = not self._attachment.is_on
            if self._trace_again():
                with self._tools.holder.gate:
                    self._windows.begin(loop, loop.mean_ns / 1e9, warms_up=was_off)
                    self._advance_window()
        elif self._attachment.is_on and self._may_detach() and (loop.has_window or self._has_traced_enough()):
            self._stop_tracing(loop)
        elif not self._attachment.is_on:
            self._pace.time_if_settled()
            is_outermost = loop.has_window and not any(outer.has_window for outer in loop.ancestors())
            if is_outermost and self._pace.has_enough(loop, is_traced=False):
                self._finish_with(loop)
        elif self._tools.options.steps and not self._may_detach():
            self._stop_traced_program(loop)

    def _stop_traced_program(self, loop: Loop) -> None:
        if self._pace and self._pace.has_enough(loop, is_traced=True) and self._is_kind(loop):
            self._on_enough()

    def _is_kind(self, loop: Loop) -> bool:
        assert self._watcher
        return any(kind.loop is loop for kind in kinds_among(self._watcher.tracker.loops))

    def _wants_window(self, loop: Loop) -> bool:
        assert self._watcher and self._pace
        if loop in self._windows.finished or not (self._has_windows and self._windows.left):
            return False
        steady_s = loop.steady_ns / 1e9
        if self._attachment.is_on and steady_s < _STEADY_ENOUGH_S:
            steady_s = min(steady_s, self._finder.steady_s(self._tools.holder.running_s()))
        return is_worth_a_window(loop, self._watcher.tracker.loops, steady_s, self._pace.awaits_training(loop))

    def _advance_window(self) -> None:
        self._windows.advance(self._records.launches, self._counts_at_once)

    def _counts_at_once(self, loop: Loop, step_s: float) -> bool:
        assert self._pace
        is_quick = step_s <= _LONGEST_STEP_COUNTED_FIRST_S or not self._may_detach()
        return is_quick and not self._pace.awaits_training(loop)

    def _has_traced_enough(self) -> bool:
        is_at_a_limit = not self._windows.left or self._records.launches > _MOST_TRACED_LAUNCHES
        return bool(self._windows.finished) and is_at_a_limit

    def _may_detach(self) -> bool:
        """A region or a kernel that the user has chosen may come at any time."""
        options = self._tools.options
        awaits_kernel = bool(options.kernels) and not (self._tools.counters.has_worked or self._tools.counters.why_off)
        return self._has_windows and not options.regions and not awaits_kernel

    def _may_unload(self) -> bool:
        """Only while the program's own thread stands still."""
        return threading.current_thread() is threading.main_thread() and self._tools.is_alone()

    def _leaves_early(self) -> bool:
        options = self._tools.options
        return self._watcher is not None and self._may_detach() and not (options.whole or options.steps)

    def _finish_with(self, loop: Loop) -> None:
        window = self._windows.finished[loop]
        self._windows.charge.for_attaching_again()
        if window.wants_counters() and self._trace_again():
            self._windows.reopen_for_counters(loop)
            return
        with self._tools.holder.gate:
            window.forgo_counters()
        if self._tools.options.steps or self._leaves_early():
            self._on_enough()

    # The changes between tracing and watching.

    def _trace_again(self) -> bool:
        """False if that cannot be done now."""
        assert self._pace
        if self._attachment.is_on:
            return True
        if self._tools.streams.is_capturing():
            return False
        self._tools.streams.stop_asking()
        self._pace.disturb()
        self._records.write_left_out()
        try:
            self._attachment.attach(midway=True)
        except CuptiError as error:
            self._windows.left = 0
            self._tools.notes.say(f"No more steps were traced, because {error.cause}.")
            self._pace.leave_alone()
        return self._attachment.is_on

    def _stop_tracing(self, loop: Loop) -> None:
        assert self._watcher and self._pace
        self._tools.memory.end_history()
        with self._tools.holder.gate:
            self._sampling.stop_soon()
        self._attachment.detach(self._tools.is_alone(), self._may_unload())
        self._watcher.drop_parts_of(loop)
        if gc.isenabled():  # or else what start-up and tracing have left could be collected in a timed step
            with self._tools.holder.paused():
                gc.collect()
        self._records.begin_leaving_out(loop)
        self._tools.streams.start_asking()
        self._pace.leave_alone()
