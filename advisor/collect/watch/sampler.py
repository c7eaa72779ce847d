"""Looks at the main thread about fifty times a second while its steps are timed, and more often before."""

import gc
import os
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from advisor.collect.agent.sites import Line
from advisor.collect.watch.loops import Spot, State
from advisor.collect.watch.stacks import Frame, Place, StackReader, stack_of
from advisor.collect.watch.threads import QuickTurns
from advisor.collect.watch.tracker import Tracker

# A sample takes a part of a millisecond from the main thread, most of it for handing Python's lock over.
TIMED_WAIT_NS = 20_000_000
# Until then, a loop should be found as soon as it begins.
_EARLY_WAIT_NS = 10_000_000
# The waits vary by this share, or the samples could fall in step with the program.
_JITTER = 0.6
# A look is out of date if Python's lock came later than this.
_FRESH_NS = 1_000_000
GARBAGE_COLLECTION = "garbage collection"


class Look(NamedTuple):
    """What was seen before the sampler asked for Python's lock, and so before it held the program up."""

    at_ns: int
    is_idle: bool | None
    thread_state: bytes


def _only_sleep(sleep_ns: int, _status_file: int) -> Look | None:
    time.sleep(sleep_ns / 1e9)
    return None


def _position(stack: list[Frame]) -> tuple[int, int] | None:
    return (stack[-1].address, stack[-1].offset) if stack else None


class Sampler:
    """`look_for_loops` gets each stack. `is_idle` says whether the GPU has no work, or None if that is not known."""

    def __init__(self, tracker: Tracker, reader: StackReader, look_for_loops: Callable[[list[Frame]], None]) -> None:
        self._tracker = tracker
        self._reader = reader
        self._look_for_loops = look_for_loops
        self._main = threading.main_thread()
        self._random = random.Random()
        self._collecting_since = self._collected_ns = 0
        self._last = 0
        self._turns = QuickTurns()
        self._status: int | None = None
        self._position: tuple[int, int] | None = None
        self.is_idle: Callable[[], bool | None] = lambda: None
        self.sleep_and_look: Callable[[int, int], Look | None] = _only_sleep
        # Where the traced program waited for the GPU. The driver spins there, which looks like computing.
        self.waiting_lines: set[Line] = set()

    def run(self, stopping: threading.Event) -> None:
        with suppress(OSError):
            self._status = os.open(f"/proc/self/task/{self._main.native_id}/stat", os.O_RDONLY)
        gc.callbacks.append(self._on_collection)
        try:
            look = None
            while not stopping.is_set():
                self._sample(look)
                wait_ns = _EARLY_WAIT_NS if self._tracker.timing_since is None else TIMED_WAIT_NS
                wait_ns = round(wait_ns * self._random.uniform(1 - _JITTER, 1 + _JITTER))
                look = self.sleep_and_look(wait_ns, -1 if self._status is None else self._status)
        finally:
            self.close()

    def close(self) -> None:
        self._turns.restore()
        with suppress(ValueError):
            gc.callbacks.remove(self._on_collection)
        status, self._status = self._status, None
        if status is not None:
            os.close(status)

    def _on_collection(self, phase: str, _details: object) -> None:
        """No other thread runs during one, so no sample could see it."""
        if phase == "start":
            self._collecting_since = time.perf_counter_ns()
        elif self._collecting_since:
            self._collected_ns += time.perf_counter_ns() - self._collecting_since

    def _place(self) -> Place | None:
        stack = stack_of(self._main.ident or 0)
        self._position = _position(stack)
        if stack and stack[-1].code is Sampler._on_collection.__code__:
            stack.pop()
        self._look_for_loops(stack)
        visits = self._tracker.visits[-1:]
        return self._reader.place(stack, visits[0].frame if visits else None)

    def _sample(self, look: Look | None) -> None:
        """A native call that keeps Python's lock is seen as it ends, so a sample stands for the time since the last."""
        is_fresh = look is not None and time.monotonic_ns() - look.at_ns < _FRESH_NS
        now, place = self._tracker.running_ns, self._place()
        time_ns, self._last = max(0, now - self._last), now
        collected_ns, self._collected_ns = min(self._collected_ns, time_ns), 0
        self._turns.update(time.perf_counter_ns())
        if place is None or not time_ns:
            return
        is_idle = look.is_idle if look and is_fresh else self.is_idle()
        for sign in place.signs & {"model", "backward"}:
            self._tracker.note(sign)
        if is_idle is False:
            self._tracker.note("gpu")
        state = self._state(place, is_idle, look)
        spot = Spot(place.site, place.function, state, "loader" in place.signs, is_idle)
        self._tracker.add_sample(spot, time_ns - collected_ns)
        if collected_ns:
            collecting = spot._replace(function=GARBAGE_COLLECTION, state="computing")
            self._tracker.add_sample(collecting, collected_ns)

    def _thread_state(self) -> bytes:
        """Reading it hands Python's lock over, so a thread that only waited for us runs, or has gone on to a wait."""
        if self._status is None:
            return b"R"
        state = os.pread(self._status, 128, 0).rpartition(b") ")[2][:1]
        if state != b"R" and _position(stack_of(self._main.ident or 0)) != self._position:
            return b"R"
        return state

    def _state(self, place: Place, is_idle: bool | None, look: Look | None) -> State:
        if not is_idle and place.innermost in self.waiting_lines:
            return "gpu"
        state = look.thread_state if look else self._thread_state()
        if state == b"R" or place.signs & {"backward", "compile"}:  # other threads do their work
            return "computing"
        if "loader" in place.signs and place.function == "DataLoader.__next__":
            return "worker"
        if state == b"D" or "file" in place.signs:
            return "file"
        return "gpu" if is_idle is False and (place.function or "").startswith("jax") else "lock"
