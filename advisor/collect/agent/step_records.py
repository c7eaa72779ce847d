"""Writes to the journal what the watch has seen: the traced steps, those left out, and a summary of all."""

import time
from collections.abc import Callable

from advisor.collect import journal as entry
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.window import Window
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.summary import summary_of
from advisor.collect.watch.watcher import Watcher

_SHARE_FOR_SUMMARIES = 0.002


class StepRecords:
    """Times are the watch's. `window_of` gives a loop's finished window."""

    def __init__(self, tools: Tools, listener: Listener, window_of: Callable[[Loop], Window | None]) -> None:
        self._tools = tools
        self._listener = listener
        self._window_of = window_of
        self._launches_by: dict[Loop, int] = {}
        self._left_out: tuple[Loop, int] | None = None
        self._next_summary_s = 0.0
        self.launches = 0

    def has_launched(self, loop: Loop) -> bool:
        """In the pass that has just ended. Ask it once after each."""
        before, self._launches_by[loop] = self._launches_by.get(loop, 0), self.launches
        return self.launches > before

    def write_step(self, loop: Loop, start: int, end: int, window: Window | None, is_early: bool) -> None:
        """Steps from before the first window are kept too, since the program may end without one."""
        offset = self._tools.cupti.clock_offset
        in_window = bool(window and window.is_recording and start + offset >= (window.began or 0))
        loop.is_traced |= in_window
        if in_window or (is_early and loop.passes > 1):
            self._listener.steps.append(entry.TracedStep(loop.number, start + offset, end + offset, in_window))

    def write_range(self, name: str, start: int, end: int) -> None:
        offset = self._tools.cupti.clock_offset
        self._tools.journal.write(entry.HostRange(name, start + offset, end + offset))

    def begin_leaving_out(self, loop: Loop) -> None:
        self._left_out = loop, loop.passes

    def write_left_out(self) -> None:
        if self._left_out:
            (loop, passes), self._left_out = self._left_out, None
            steps, window = loop.passes - passes, self._window_of(loop)
            self._tools.journal.write(entry.StepsLeftOut(steps, steps * window.kernels_ns if window else 0))

    def write_summary(self, watcher: Watcher, is_whole: bool) -> None:
        if watcher.tracker.is_marked or any(loop.has_window for loop in watcher.tracker.loops[:]):
            self._tools.journal.replace("watched", summary_of(watcher, is_whole))

    def write_summary_now_and_then(self, watcher: Watcher) -> None:
        """For a program that ends abruptly."""
        if time.monotonic() >= self._next_summary_s:
            began_s = time.thread_time()
            self.write_summary(watcher, is_whole=True)
            self._next_summary_s = time.monotonic() + (time.thread_time() - began_s) / _SHARE_FOR_SUMMARIES
