"""A few steps of one loop, traced with their operators and finely sampled, and then counted."""

import math
import re
import statistics
from collections.abc import Hashable
from contextlib import ExitStack, suppress

from advisor.collect.agent.loop_walk import LoopEnded, LoopWalk, StepLaunch, Waiting
from advisor.collect.agent.sampling_switch import SamplingSwitch
from advisor.collect.agent.tools import Tools
from advisor.collect.hooks.pytorch import OperatorRecorder
from advisor.collect.passes.own_steps import OwnSteps, TimedStep
from advisor.wording import demangled

_STEPS, _LEAST_S = 4, 0.1
# Fewer steps do where they are long, or where their operators would take seconds to write down.
_MOST_S, _MOST_LAUNCHES = 2.0, 10_000
# About what tracing with operators adds to a launch, on a slow host.
_TRACED_LAUNCH_S = 60e-6


class Window:
    """Every method is called with the gate held, and none during a stream capture.

    `step_s` is a step's time so far. After tracing has been off, a first step goes by in which CUPTI meets the kernels.
    """

    def __init__(
        self,
        tools: Tools,
        walk: LoopWalk,
        sampling: SamplingSwitch,
        operators: OperatorRecorder | None,
        step_s: float,
        warms_up: bool,
    ) -> None:
        self._tools = tools
        self._walk = walk
        self._sampling = sampling
        self._launches: list[StepLaunch] = []
        self._steps: list[list[StepLaunch]] = []
        self._tracing: Waiting[None] | None = self._trace(operators, step_s, warms_up)
        self._counting: Waiting[None] | None = None
        self._own_steps: OwnSteps | None = None
        self.began: int | None = None
        self.is_recording = False
        self.step: TimedStep | None = None
        self.kernels_ns = 0

    @property
    def is_tracing(self) -> bool:
        return self._tracing is not None

    @property
    def is_busy(self) -> bool:
        return self._tracing is not None or self._counting is not None

    @property
    def has_steps(self) -> bool:
        return any(self._steps)

    @property
    def is_overrun(self) -> bool:
        """Its loop has not come round for so long that it may have ended."""
        longest = max(map(len, self._steps), default=_MOST_LAUNCHES)
        return self.is_tracing and len(self._launches) > max(_MOST_LAUNCHES, 10 * longest)

    def holds(self, key: Hashable) -> bool:
        return any(launch.key == key for step in self._steps for launch in step)

    def on_step(self) -> None:
        """Call it between two steps, the first time too."""
        self._walk.begin_step()
        if self._tracing is not None:
            tracing, self._tracing = self._tracing, None
            with suppress(StopIteration):
                next(tracing)
                self._tracing = tracing

    def on_launch(self, launch: StepLaunch) -> None:
        if self._tracing is not None:
            self._launches.append(launch)
        elif self._counting is not None:
            counting, self._counting = self._counting, None
            with suppress(StopIteration, LoopEnded):
                next(counting)
                self._counting = counting

    def wants_counters(self) -> bool:
        return self._own_steps is not None and self._own_steps.has_work()

    def forgo_counters(self) -> None:
        if self._own_steps is not None:
            self._own_steps.say_if_out_of_time()

    def start_counting(self) -> None:
        """Call it between two steps."""
        if self._own_steps is not None and self.step is not None:
            self._walk.follow(len(self.step.launches), self.kernels_ns)
            self._counting, self._own_steps = self._count(self._own_steps), None

    def stop_counting(self) -> None:
        counting, self._counting = self._counting, None
        if counting is not None:
            counting.close()

    def interrupt(self) -> None:
        self.stop_counting()
        tracing, self._tracing = self._tracing, None
        if tracing is not None:
            tracing.close()

    def _next_step(self) -> Waiting[list[StepLaunch]]:
        self._launches = []
        yield
        return self._launches

    def _trace(self, operators: OperatorRecorder | None, step_s: float, warms_up: bool) -> Waiting[None]:
        tools, walk = self._tools, self._walk
        if warms_up and not (yield from self._next_step()):
            return
        # Waiting for the GPU, or running kernels one by one, could hang a peer.
        is_alone = tools.is_alone() and len(tools.holder.devices) == 1
        count = max(_STEPS, math.ceil(_LEAST_S / step_s))
        with ExitStack() as ending:
            if is_alone:
                tools.read_records(walk.context)
                self._sampling.sample_finely(walk.context, round(min(_MOST_S, 2 * count * step_s) * 1e9))
            if operators is not None:
                operators.start()
                ending.callback(operators.stop, is_alone)
            if is_alone:
                ending.callback(self._sampling.stop_soon)
                ending.callback(tools.read_records, walk.context)
            tools.streams.used.clear()
            totals_before, began_s = tools.tracer.totals(), tools.holder.running_s()
            yield from self._record(count, began_s)
            spent_s = tools.holder.running_s() - began_s
        if not is_alone:
            yield from self._next_step()  # in which the GPU finishes the step before
        elif self.has_steps:
            self._plan_counters(tools.tracer.totals() - totals_before, spent_s)

    def _record(self, count: int, began_s: float) -> Waiting[None]:
        self.began, self.is_recording = self._tools.cupti.now(), True
        try:
            while len(self._steps) < count:
                self._steps.append((yield from self._next_step()))
                launches = sum(map(len, self._steps))
                if launches >= _MOST_LAUNCHES or self._tools.holder.running_s() - began_s >= _MOST_S:
                    return
        finally:
            self.is_recording = False

    def _plan_counters(self, totals: dict[tuple[str, tuple[int, ...]], int], spent_s: float) -> None:
        count, usual_length = len(self._steps), statistics.mode(map(len, filter(None, self._steps)))
        usual = next(step for step in reversed(self._steps) if len(step) == usual_length)
        variants = [launch.variant for launch in usual]
        kernel_ns = {one.number: totals.get((one.symbol, one.shape), 0) // count for one in variants if one}
        self.kernels_ns = sum(totals.values()) // count
        own_s = max(self.kernels_ns / 1e9, spent_s / count - usual_length * _TRACED_LAUNCH_S)
        self.step = TimedStep(variants, kernel_ns, own_s)
        symbols = {variant.symbol for variant in variants if variant}
        waits_for_a_peer = any(re.search(self._tools.options.never_replay, demangled(symbol)) for symbol in symbols)
        if not self._tools.counters.why_off and not waits_for_a_peer:
            self._own_steps = OwnSteps(self._tools, self._walk, self.step)

    def _count(self, own_steps: OwnSteps) -> Waiting[None]:
        with self._walk.hidden():
            self._sampling.stop()
            yield from own_steps.measure()
