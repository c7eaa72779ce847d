"""One run of a program trial: keeps the first results, times a window of steps, and ends the process.

The collector's watch finds the steps and their work. No profiler is attached, and the results are no longer watched by
the time that steps are timed.
"""

import os
import sys
import threading
import time
from collections import Counter
from types import FrameType

from advisor.collect.agent.sites import SiteFinder
from advisor.collect.hooks.imports import imported, when_imported
from advisor.collect.journal import Journal
from advisor.collect.watch.kinds import kinds_among
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.pace import Pace
from advisor.collect.watch.stacks import stack_of
from advisor.collect.watch.watcher import Watcher
from advisor.trying.inside import gpu
from advisor.trying.inside.arrays import StepArrays
from advisor.trying.inside.failures import failure_of
from advisor.trying.inside.places import is_users, users_frames
from advisor.trying.inside.survey import Surveyor
from advisor.trying.inside.torch_results import TorchResults
from advisor.trying.messages import Computed, EndedEarly, Place, StepLoop, Steps, Survey, TimedSteps

_SECOND = 1_000_000_000
# How long a loop that nobody has named must have been steady. One inside another may only be a part of the step.
_STEADY_NS = 0.6 * _SECOND
# A loader's queue starts full, and its batches come in bursts. Waiting for that, or for an update, has its limits.
_QUEUES_TO_SETTLE, _QUEUES_TO_TIME = 2, 4
_LONGEST_WAIT_NS = 8 * _SECOND
_NOTABLE_SHARE = 0.05


class StepTrial:
    def __init__(self, task: Steps, journal: Journal) -> None:
        self._task = task
        self._journal = journal
        self._watcher = Watcher(self, SiteFinder("$^"), int, self._fail)
        self._pace = Pace(self._watcher, None)
        self._surveyor = Surveyor(task.classes, task.settings)
        self._torch = TorchResults(task.window.compared, self._on_model)
        self._arrays = StepArrays()
        self._loop: Loop | None = None
        self._found: tuple[Computed, Survey] | None = None
        self._passes = self._passes_before = self._updates_before = self._updates_seen = 0
        self._waiting_since: int | None = None

    def install(self) -> None:
        self._watcher.start()
        when_imported("torch", self._torch.install)
        self._surveyor.install()
        sys.setprofile(self._await_script)

    def _await_script(self, frame: FrameType, event: str, _argument: object) -> None:
        """The watch would find the script's own loop only at its next sample, when quick steps have gone by."""
        if event == "call" and frame.f_globals.get("__name__") == "__main__" and is_users(frame):
            sys.setprofile(None)
            self._watcher.look_for_loops(stack_of(threading.get_ident()))

    def _on_model(self, model: object, caller: FrameType, output: object) -> None:
        self._watcher.tracker.note("model")  # our hook hides the call from the watch
        self._surveyor.on_model(model, caller, output)

    def script_ended(self) -> None:
        loops = [self._loop] if self._loop else self._kinds()
        loop = max(loops, key=lambda loop: ("optimizer" in loop.signs, loop.steady_ns), default=None)
        self._journal.write(EndedEarly(loop.passes, self._described(loop)) if loop else EndedEarly(0))

    def _fail(self, error: Exception) -> None:
        self._journal.write(failure_of(error))
        os._exit(1)

    def on_loops_left(self) -> None:
        """The loop may come again, as in the next epoch."""

    def on_step(self, loop: Loop, _start: int | None, _end: int) -> None:
        if self._loop is None and self._is_the_step(loop):
            self._loop = loop
            loop.signs.add("gpu")  # or the watch would let go of quick steps, as of a loop that prepares data
        if loop is not self._loop or gpu.is_only_recorded():
            return
        self._passes += 1
        has_updated, self._updates_seen = self._torch.updates > self._updates_seen, self._torch.updates
        # With accumulated gradients, the window must hold whole updates.
        is_between_updates = has_updated or not self._sees_updates()
        # All of the warm-up, since a CUDA graph replaces the code only after its first steps.
        if self._passes <= self._task.window.warm_up:
            self._torch.keep_moves(loop.passes)
            if frame := self._frame_of(loop):
                self._arrays.keep(frame, loop.passes)
        if self._found is None:
            self._compare()
        elif self._watcher.tracker.timing_since is None:
            if self._has_had(self._task.window.warm_up, _QUEUES_TO_SETTLE * loop.queued_batches, is_between_updates):
                self._start_timing(loop)
        elif self._has_had(self._steps_to_time(loop), _QUEUES_TO_TIME * loop.queued_batches, is_between_updates):
            self._finish(loop)

    def _steps_to_time(self, loop: Loop) -> int:
        window = self._task.window
        has_lasted = window.longest_s is not None and loop.timed_ns >= window.longest_s * _SECOND
        return 1 if has_lasted else window.timed

    def _sees_updates(self) -> bool:
        return self._watcher.hooks.has_optimizer and not self._torch.has_recorded_an_update

    def _kinds(self) -> dict[Loop, str]:
        """Nothing tells us here whether a loop uses the GPU. Without PyTorch's signs, any loop is taken to."""
        loops = self._watcher.tracker.loops[:]
        is_torch = self._watcher.hooks.has_optimizer or any("model" in loop.signs for loop in loops)
        for loop in loops:
            if not is_torch or "optimizer" in loop.signs:
                loop.signs.add("gpu")
        return {kind.loop: kind.name for kind in kinds_among(loops) if kind.parent is None}

    def _is_the_step(self, loop: Loop) -> bool:
        wanted = self._task.loop
        if wanted.file:
            return bool(loop.site and loop.site.line in wanted.lines and loop.site.file.endswith(f"/{wanted.file}"))
        if wanted.name:
            return self._kinds().get(loop) == wanted.name and not self._may_hold_micro_batches(loop)
        return loop.steady_ns >= _STEADY_NS and not self._pace.awaits_training(loop) and loop in self._kinds()

    def _may_hold_micro_batches(self, loop: Loop) -> bool:
        """On its first visit such a loop looks like the step, but a trainer takes the batches in the loop around it."""
        if loop.parent is None or loop.signs.isdisjoint({"backward", "optimizer"}):
            return False
        return self._pace.awaits_training(loop) or 0 < loop.updates <= loop.entries

    def _described(self, loop: Loop) -> StepLoop:
        site = loop.site
        lines = range(site.line, site.line + 1) if site else range(0)
        return StepLoop(self._kinds().get(loop, self._task.loop.name), site.file if site else None, lines)

    def _frame_of(self, loop: Loop) -> FrameType | None:
        frames = users_frames()
        own = [visit.frame for visit in self._watcher.tracker.visits if visit.loop is loop]
        return next((frame for frame in frames if id(frame) in own), frames[-1] if frames else None)

    def _compare(self) -> None:
        window = self._task.window
        self._torch.on_step()
        has_updates = self._torch.updates >= window.compared or not self._sees_updates()
        if self._has_had(window.compared, 0, has_updates):
            survey, computed = self._surveyor.finish(), self._torch.finish()
            self._found = computed, survey

    def _has_had(self, least: int, wanted: int, is_ready: bool) -> bool:
        """Whether this phase is over. It gets what it wants beyond `least` steps only if the script has the time."""
        passes, most = self._passes - self._passes_before, self._task.window.most
        if passes < least:
            return False
        self._waiting_since = self._waiting_since or time.perf_counter_ns()
        is_overdue = time.perf_counter_ns() - self._waiting_since > _LONGEST_WAIT_NS
        is_short = most is not None and passes >= max(least, most // 3)
        if (passes >= wanted and is_ready) or is_overdue or is_short:
            self._waiting_since = None
            return True
        return False

    def _start_timing(self, loop: Loop) -> None:
        self._watcher.drop_parts_of(loop)
        self._passes_before, self._updates_before = self._passes, self._torch.updates
        gpu.synchronize()
        self._watcher.start_timing()

    def _note_samples(self, loop: Loop, survey: Survey) -> None:
        times: Counter[str] = Counter()
        sampled_ns = 0
        for inner in self._watcher.tracker.loops[:]:
            for spot, time_ns in list(inner.samples.items()) if inner.is_within(loop) else ():
                sampled_ns += time_ns
                times["waits for a loader"] += time_ns if spot.in_loader else 0
                times["collects garbage"] += time_ns if spot.function == "garbage collection" else 0
        survey.signs.update(sign for sign, time_ns in times.items() if time_ns > _NOTABLE_SHARE * sampled_ns)
        survey.signs.update(["trains"] if self._watcher.hooks.has_optimizer or "backward" in loop.signs else [])

    def _finish(self, loop: Loop) -> None:
        """Waits between the timed steps would keep the host from running ahead, so the GPU catches up only here."""
        assert self._found
        began = time.perf_counter_ns()
        gpu.synchronize()
        total_ns, steps = loop.timed_ns + time.perf_counter_ns() - began, loop.steps
        step_ns = total_ns / max(1, len(steps))
        computed, survey = self._found
        computed.samples |= {**self._arrays.samples, **self._torch.moves}
        self._note_samples(loop, survey)
        survey.signs.update(["in half precision"] if computed.is_half else [])
        survey.loop = Place(loop.site.file, loop.site.line) if loop.site else None
        timed = TimedSteps(step_ns, self._described(loop), len(steps), computed=computed, survey=survey)
        works = [step.work for step in steps if step.work]
        if works and len(works) == len(steps) and len({work.unit for work in works}) == 1:
            timed.units, timed.unit = sum(work.units for work in works) / len(works), works[0].unit
        timed.updates = (self._torch.updates - self._updates_before) / (self._passes - self._passes_before)
        timed.shortest_ns = min((step.time_ns for step in steps), default=None)
        if (torch := imported("torch")) and torch.cuda.is_initialized():
            timed.peak_bytes = torch.cuda.max_memory_allocated()
        self._journal.write(timed if steps else EndedEarly(0))
        os._exit(0)  # an exception would run the script's own clean-up, which may save a model or report a result
