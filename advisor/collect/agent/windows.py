"""Keeps track of the window that is open, and of those that loops have had."""

from collections.abc import Callable, Hashable

from advisor.collect.agent.listener import Listener
from advisor.collect.agent.loop_walk import LoopWalk
from advisor.collect.agent.sampling_switch import SamplingSwitch
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.window import Window
from advisor.collect.hooks import pytorch
from advisor.collect.passes.budget import TracingCharge
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.subjects import forget_warm_up
from advisor.collect.watch.watcher import Watcher

# A Python loop, or the launch that begins each step of another.
Subject = Loop | Hashable
_MOST_WINDOWS = 6


class Windows:
    """`begin` and `advance` are called with the gate held."""

    def __init__(
        self, tools: Tools, listener: Listener, walk: LoopWalk, sampling: SamplingSwitch, watcher: Watcher | None
    ) -> None:
        self._tools = tools
        self._listener = listener
        self._walk = walk
        self._sampling = sampling
        self._watcher = watcher
        self._tried_in_vain: set[Loop] = set()
        self.charge = TracingCharge(tools.steps_budget)
        self.current: Window | None = None
        self.subject: Subject = None  # it stays after its window has ended
        self.finished: dict[Subject, Window] = {}
        self.left = _MOST_WINDOWS
        self.operators: pytorch.OperatorRecorder | None = None

    def begin(self, subject: Subject, step_s: float, warms_up: bool) -> None:
        self.left -= 1
        if self._watcher and isinstance(subject, Loop):
            self._watcher.tracker.is_starting = False
            forget_warm_up(subject, self._watcher.tracker.loops[:])
            self._tools.memory.begin_history()
            if pytorch.is_available():
                self.operators = pytorch.OperatorRecorder(self._tools, self._watcher.tracker, self._listener.describe)
        self.subject = subject
        self.current = Window(self._tools, self._walk, self._sampling, self.operators, max(step_s, 1e-6), warms_up)

    def advance(self, traced_launches: int, counts_at_once: Callable[[Loop, float], bool]) -> None:
        """Call it between two steps. `counts_at_once` is asked as a loop's tracing ends, with a step's seconds."""
        window, subject = self.current, self.subject
        assert window is not None
        was_tracing = window.is_tracing
        window.on_step()
        has_just_traced = was_tracing and not window.is_tracing
        if not window.is_tracing and isinstance(subject, Loop):
            self._tools.memory.end_history()
        if has_just_traced and self.operators:
            self.charge.for_launches(traced_launches)
        step = window.step if has_just_traced and window.wants_counters() else None
        if step and (not isinstance(subject, Loop) or counts_at_once(subject, step.seconds)):
            window.start_counting()
        if not window.is_busy:
            self.end()

    def reopen_for_counters(self, loop: Loop) -> None:
        with self._tools.holder.gate:
            self.current, self.subject = self.finished[loop], loop
            self.current.start_counting()

    def end(self) -> None:
        with self._tools.holder.gate:
            window, self.current = self.current, None
            if window is None:
                return
            window.interrupt()
            if isinstance(self.subject, Loop):
                self._tools.memory.end_history()
            self.operators = None
            if window.has_steps or (window.began is None and not self._gives_another_try(self.subject)):
                self.finished[self.subject] = window
            if isinstance(self.subject, Loop) and window.has_steps:
                self.subject.has_window = True

    def _gives_another_try(self, subject: Subject) -> bool:
        """To a loop that launched nothing, once it shows GPU work again: the same code may run on NumPy and on CuPy."""
        if not isinstance(subject, Loop) or subject in self._tried_in_vain or subject.signs != {"gpu"}:
            return False
        self._tried_in_vain.add(subject)
        subject.signs.clear()
        return True
