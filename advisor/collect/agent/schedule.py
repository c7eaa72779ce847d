"""Decides when the program is traced, when it is only watched, and when the collector has enough.

It is traced from its start, so that a short one is recorded whole. Once a loop is steady, a window of its steps is
traced in detail. Then CUPTI is taken off, and the steps are timed. Another loop gets a window in its turn.
"""

import gc
import threading
from collections.abc import Callable, Hashable

from advisor.collect import journal as entry
from advisor.collect.agent.attachment import Attachment
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.loop_walk import LoopWalk, StepLaunch
from advisor.collect.agent.sampling_switch import SamplingSwitch
from advisor.collect.agent.step_records import StepRecords
from advisor.collect.agent.steps import LaunchLoop, StepFinder
from advisor.collect.agent.thread_roles import Role
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.window import Window
from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.hooks import pytorch
from advisor.collect.passes.budget import TracingCharge
from advisor.collect.watch.kinds import kinds_among
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.pace import Pace
from advisor.collect.watch.subjects import STEADY_S, forget_warm_up, is_worth_a_window
from advisor.collect.watch.watcher import Watcher

# A loop that has run so long is steady, even if it still brings new kernels.
_STEADY_ENOUGH_S = 3.0
# How long launches must repeat to be a Python program's loop, and before --steps ends it: it may be a model's layers.
_STEADY_LAUNCHES_S = 1.0
_LOOK_EVERY_NS = 50_000_000
_MOST_WINDOWS = 6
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
        self._window: Window | None = None
        self._subject: Loop | Hashable = None  # a Python loop, or the launch that begins each step of another
        self._windows: dict[Loop | Hashable, Window] = {}
        self._windows_left = _MOST_WINDOWS
        self._tried_in_vain: set[Loop] = set()
        self._operators: pytorch.OperatorRecorder | None = None
        self._records = StepRecords(tools, self.listener, self._windows.get)
        self._charge = TracingCharge(tools.steps_budget)
        self._has_launch_steps = False

    def start(self, midway: bool) -> None:
        self._attachment.attach(midway)
        if self._watcher:
            self._watcher.sampler.is_idle = self._tools.streams.are_idle
            self._watcher.sampler.waiting_lines = self.listener.waiting_lines
            self._watcher.hooks.on_batch = self._on_batch
            self._watcher.start()

    def close(self, is_whole: bool) -> None:
        """A rank that is stopped early may have queued a wait for a peer, which would never end."""
        with self.changing:
            self._is_closed = True
            self._tools.streams.stop_asking()
            self._end_window()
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
            if self._attachment.is_on and self._window is None:
                with self._tools.holder.gate:
                    self.listener.write_calls()
                    self._tools.tracer.flush()
            if self._window is None and self._watcher:
                self._records.write_summary_now_and_then(self._watcher)
            is_long = self._records.launches > _MOST_TRACED_LAUNCHES and self._attachment.is_on
            if self._window is None and (self._has_launch_steps or (is_long and self._leaves_early())):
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
        if self._window and launch.key == self._subject:
            self._advance_window()
        self._walk.arrive(launch, context)
        if self._window:
            self._window.on_launch(launch)
        if self._has_windows and not (self._window and self._window.is_busy):
            self._sampling.keep_on(context)

    def on_call(self, call: entry.Call, correlation: int) -> bool:
        """Whether the call belongs on the timeline."""
        # PyTorch's allocator holds its lock around an allocation, so no code of PyTorch's may run here.
        if self._operators is not None and call.kind not in entry.ALLOCATOR_CALLS:
            self._operators.on_call(call, correlation)
        return not self._walk.is_hidden

    def on_allocation(self, change: int) -> None:
        self._finder.count_allocation(change)

    def on_new_code(self) -> None:
        """JAX compiles a kernel of the same name for each shape, so setting up a model would pass for a loop."""
        if self._watcher:
            self._finder.start_again(self._tools.holder.running_s())

    def before_capture(self) -> None:
        """Or before a context ends."""
        if self._window:
            self._window.stop_counting()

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
        if self._window is None and self._has_windows and self._windows_left and found.anchor not in self._windows:
            is_steady = found.seconds >= (_STEADY_LAUNCHES_S if self._watcher else STEADY_S)
            if is_steady and not any(window.holds(found.anchor) for window in self._windows.values()):
                self._begin_window(found.anchor, found.seconds / found.passes, warms_up=False)
        wanted = self._tools.options.steps
        self._has_launch_steps |= bool(wanted and found.passes >= wanted and found.seconds >= _STEADY_LAUNCHES_S)

    # What the watch tells, on the main thread.

    def on_step(self, loop: Loop, start: int | None, end: int) -> None:
        if self._attachment.is_on and self._records.has_launched(loop) and start and not self._walk.is_hidden:
            is_early = not self._windows and self._window is None
            self._records.write_step(loop, start, end, self._window, is_early)
        if self._window is None and end < loop.next_look:
            return
        loop.next_look = end + _LOOK_EVERY_NS
        with self.changing:
            if self._is_closed or self.listener.captures:
                return
            if self._window is not None and not self._attend_window(loop):
                return
            self._tools.memory.read_now_and_then()
            self._look_at(loop)

    def on_loops_left(self) -> None:
        """What follows the last loop of a short program belongs in its recording too."""
        with self.changing:
            if self._is_closed or self.listener.captures or not isinstance(self._subject, Loop):
                return
            self._end_window()
            if self._windows_left and self._records.launches < _MOST_TRACED_LAUNCHES:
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
            if self._window and loop is self._subject:
                self._advance_window()
            elif self._window and (self._window.is_overrun or not self._window.is_busy):
                self._end_window()
        return self._window is None

    def _look_at(self, loop: Loop) -> None:
        assert self._watcher and self._pace
        if self._wants_window(loop):
            was_off = not self._attachment.is_on
            if self._trace_again():
                with self._tools.holder.gate:
                    self._begin_window(loop, loop.mean_ns / 1e9, warms_up=was_off)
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
        if loop in self._windows or not (self._has_windows and self._windows_left):
            return False
        steady_s = loop.steady_ns / 1e9
        if self._attachment.is_on and steady_s < _STEADY_ENOUGH_S:
            steady_s = min(steady_s, self._finder.steady_s(self._tools.holder.running_s()))
        return is_worth_a_window(loop, self._watcher.tracker.loops, steady_s, self._pace.awaits_training(loop))

    def _has_traced_enough(self) -> bool:
        return bool(self._windows) and (not self._windows_left or self._records.launches > _MOST_TRACED_LAUNCHES)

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
        window = self._windows[loop]
        self._charge.for_attaching_again()
        if window.wants_counters() and self._trace_again():
            with self._tools.holder.gate:
                self._window, self._subject = window, loop
                window.start_counting()
            return
        with self._tools.holder.gate:
            window.forgo_counters()
        if self._tools.options.steps or self._leaves_early():
            self._on_enough()

    # Windows, and the changes between tracing and watching.

    def _begin_window(self, subject: Loop | Hashable, step_s: float, warms_up: bool) -> None:
        self._windows_left -= 1
        if self._watcher and isinstance(subject, Loop):
            self._watcher.tracker.is_starting = False
            forget_warm_up(subject, self._watcher.tracker.loops[:])
            self._tools.memory.begin_history()
            if pytorch.is_available():
                self._operators = pytorch.OperatorRecorder(self._tools, self._watcher.tracker, self.listener.describe)
        self._subject = subject
        self._window = Window(self._tools, self._walk, self._sampling, self._operators, max(step_s, 1e-6), warms_up)

    def _advance_window(self) -> None:
        window, subject = self._window, self._subject
        assert window is not None
        was_tracing = window.is_tracing
        window.on_step()
        if not window.is_tracing and isinstance(subject, Loop):
            self._tools.memory.end_history()
        if was_tracing and not window.is_tracing and self._operators:
            self._charge.for_launches(self._records.launches)
        if was_tracing and not window.is_tracing and window.step and window.wants_counters():
            is_quick = window.step.seconds <= _LONGEST_STEP_COUNTED_FIRST_S or not self._may_detach()
            if not isinstance(subject, Loop) or (is_quick and self._pace and not self._pace.awaits_training(subject)):
                window.start_counting()
        if not window.is_busy:
            self._end_window()

    def _end_window(self) -> None:
        with self._tools.holder.gate:
            window, self._window = self._window, None
            if window is None:
                return
            window.interrupt()
            if isinstance(self._subject, Loop):
                self._tools.memory.end_history()
            self._operators = None
            if window.has_steps or (window.began is None and not self._gives_another_try(self._subject)):
                self._windows[self._subject] = window
            if isinstance(self._subject, Loop) and window.has_steps:
                self._subject.has_window = True

    def _gives_another_try(self, subject: Loop | Hashable) -> bool:
        """To a loop that launched nothing, once it shows GPU work again: the same code may run on NumPy and on CuPy."""
        if not isinstance(subject, Loop) or subject in self._tried_in_vain or subject.signs != {"gpu"}:
            return False
        self._tried_in_vain.add(subject)
        subject.signs.clear()
        return True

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
            self._windows_left = 0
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
