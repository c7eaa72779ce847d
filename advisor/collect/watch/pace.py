"""When a loop's steps can be timed, and when enough of them are."""

import time

from advisor.collect.watch.loops import Loop
from advisor.collect.watch.watcher import Watcher

_SECOND = 1_000_000_000
# After a pause the host runs ahead until the GPU's queue is full again, and a loader has batches in store.
_SETTLING_NS, _LONGEST_SETTLING_NS = 0.3 * _SECOND, 5 * _SECOND
_TIMED_NS, _LEAST_TIMED_NS, _LONGEST_TIMED_NS = 5 * _SECOND, 2 * _SECOND, 30 * _SECOND
_TIMED_STEPS, _LEAST_TIMED_STEPS = 5, 2
_MOST_MICRO_BATCHES = 64
_QUEUES_TO_SETTLE, _QUEUES_TO_TIME = 2, 4
# An optimizer that has not stepped yet says that training is still to come, though it may never.
_LONGEST_WAIT_FOR_TRAINING_NS = 120 * _SECOND


class Pace:
    """`steps` is the number that the user asked for."""

    def __init__(self, watcher: Watcher, steps: int | None) -> None:
        self._watcher = watcher
        self._steps = steps
        self._left_alone_at = 0

    def disturb(self) -> None:
        self._watcher.stop_timing()

    def leave_alone(self) -> None:
        self._left_alone_at = time.perf_counter_ns()
        for loop in self._watcher.tracker.loops[:]:
            loop.passes_when_left_alone = loop.passes

    def time_if_settled(self) -> None:
        tracker, waited_ns = self._watcher.tracker, time.perf_counter_ns() - self._left_alone_at
        if tracker.timing_since is not None or waited_ns < _SETTLING_NS:
            return
        for visit in tracker.visits:
            passes = visit.loop.passes - visit.loop.passes_when_left_alone
            if passes < _QUEUES_TO_SETTLE * visit.loop.queued_batches and waited_ns < _LONGEST_SETTLING_NS:
                return
        self._watcher.start_timing()

    def awaits_training(self, loop: Loop) -> bool:
        """Whether the loop only precedes or interrupts training, as an evaluation does, and so is not the main one."""
        hooks = self._watcher.hooks
        if loop.steady_ns >= _LONGEST_WAIT_FOR_TRAINING_NS:
            return False
        if any("optimizer" in outer.signs for outer in loop.ancestors()):
            return True
        # A compiled optimizer steps unseen.
        may_accumulate = loop.parent is not None and loop.passes <= _MOST_MICRO_BATCHES * loop.entries
        if "backward" in loop.signs and not may_accumulate:
            return False
        return hooks.has_optimizer and not hooks.optimizers

    def has_enough(self, loop: Loop, is_traced: bool) -> bool:
        """A program that is traced throughout has no undisturbed steps, so its steady ones count."""
        if self.awaits_training(loop):
            return False
        count, time_ns = (loop.passes - 1, loop.steady_ns) if is_traced else (len(loop.steps), loop.timed_ns)
        if self._steps:
            return count >= self._steps and time_ns >= _LEAST_TIMED_NS
        if time_ns >= _LONGEST_TIMED_NS:
            return count >= _LEAST_TIMED_STEPS
        return time_ns >= _TIMED_NS and count >= max(_TIMED_STEPS, _QUEUES_TO_TIME * loop.queued_batches)
