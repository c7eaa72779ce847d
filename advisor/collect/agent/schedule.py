"""The strategy `steps`: samples all along, and gives a few steps of each loop to one measurement at a time."""

import math
import re
import statistics
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace

from advisor.collect.agent.bypass import Bypass
from advisor.collect.agent.loop_walk import LoopEnded, LoopWalk, StepLaunch, Waiting
from advisor.collect.agent.sampling_switch import SamplingSwitch
from advisor.collect.agent.steps import Loop
from advisor.collect.agent.tools import Tools
from advisor.collect.hooks import pytorch
from advisor.collect.journal import BareSteps, Call
from advisor.collect.passes.own_steps import OwnSteps, TimedStep
from advisor.wording import demangled

# Longer than most passes through a model's layers. Measuring those by mistake costs only time.
_LEAST_LOOP_S = 0.2
_MOST_ATTEMPTS = 6
_LEAST_TIMED_STEPS, _LEAST_TIMED_S = 3, 0.1
_MOST_DESCRIBING_STEPS = 6


class Schedule:
    """Every method is called with the gate held, and none during a stream capture."""

    def __init__(self, tools: Tools, bypass: Bypass | None) -> None:
        self._tools = tools
        self._bypass = bypass
        self._walk = LoopWalk(tools)
        self._now = 0.0
        self._sampling = SamplingSwitch(tools)
        # The keys of launches in the loops that were timed, and in those that were measured to the end.
        self._timed: set[Hashable] = set()
        self._measured: set[Hashable] = set()
        self._attempts = 0
        self._measurement: Waiting[None] | None = None
        self._operators: pytorch.OperatorRecorder | None = None

    @property
    def hides_calls(self) -> bool:
        return self._walk.is_hidden

    @property
    def is_busy(self) -> bool:
        return self._measurement is not None or not (self._operators is None or self._operators.is_done)

    def on_launch(self, launch: StepLaunch, context: int, loop: Loop | None, now: float) -> None:
        self._walk.arrive(launch, context)
        self._now = now
        if self._operators and not self._walk.position:
            self._operators.mark_step()
        if self._measurement is None and loop and loop.seconds >= _LEAST_LOOP_S:
            self._consider(loop)
        if self._measurement is not None:
            measurement, self._measurement = self._measurement, None
            with suppress(StopIteration, LoopEnded):
                next(measurement)
                self._measurement = measurement
        if self._measurement is None:
            self._sampling.keep_on(context, now)

    def on_call(self, call: Call) -> bool:
        """Whether the call belongs on the timeline."""
        if self._operators is not None:
            self._operators.on_call(call)
        return not self._walk.is_hidden

    def interrupt(self) -> None:
        measurement, self._measurement = self._measurement, None
        if measurement is not None:
            measurement.close()

    def give_up_counters(self) -> None:
        """A replay needs them."""
        if self._walk.is_hidden:
            self.interrupt()
        self._sampling.give_way(self._now)

    def close(self) -> None:
        """The collector's own process ends the sampling."""
        self.interrupt()
        if self._operators is not None:
            self._operators.finish_now()

    def _consider(self, loop: Loop) -> None:
        """A measurement that its loop cut short is begun again, a few times."""
        if loop.anchor not in self._measured and self._attempts < _MOST_ATTEMPTS:
            self._attempts += 1
            self._walk.follow(loop.anchor, loop.launches / loop.passes)
            self._measurement = self._measure(loop)

    def _measure(self, loop: Loop) -> Waiting[None]:
        # Waiting for the GPU between two launches, or running kernels one by one, could hang a peer.
        is_alone = self._tools.is_alone() and len(self._tools.holder.devices) == 1
        step = (yield from self._time_steps(loop)) if is_alone else None
        own_steps = None
        if step and not self._tools.counters.why_off and not self._waits_for_a_peer(step):
            own_steps = OwnSteps(self._tools, self._walk, step)
        takes_counters = own_steps is not None and own_steps.has_work()
        takes_operators = pytorch.is_available() and (self._operators is None or self._operators.is_done)
        if takes_counters or takes_operators:
            # The same steps serve both, since a short program has few to spare.
            hidden = self._walk.hidden() if is_alone else nullcontext()
            with hidden, self._describing() if takes_operators else nullcontext():
                if own_steps and takes_counters:
                    self._sampling.stop()
                    yield from own_steps.measure()
                for _ in range(_MOST_DESCRIBING_STEPS):
                    if self._operators and not self._operators.is_done:
                        yield from self._walk.rest_of_step()
        self._measured |= self._timed | {loop.anchor}

    def _waits_for_a_peer(self, step: TimedStep) -> bool:
        symbols = {variant.symbol for variant in step.launches if variant}
        return any(re.search(self._tools.options.never_replay, demangled(symbol)) for symbol in symbols)

    def _time_steps(self, loop: Loop) -> Waiting[TimedStep]:
        """Samples a few steps finely, and learns from them where the time is."""
        tools, walk = self._tools, self._walk
        step_s = loop.seconds / loop.passes
        count = max(_LEAST_TIMED_STEPS, math.ceil(_LEAST_TIMED_S / step_s))
        is_first_attempt = loop.anchor not in self._timed
        self._timed.add(loop.anchor)
        tools.read_records(walk.context)
        if is_first_attempt:
            self._sampling.sample_finely(walk.context, round(count * step_s * 1e9), self._now)
        totals_before, began, paused_s = tools.tracer.totals(), tools.cupti.now(), tools.holder.paused_s
        cost_before = replace(tools.call_cost)
        steps: list[list[StepLaunch]] = []
        try:
            while len(steps) < count:
                steps.append((yield from walk.rest_of_step()))
                self._timed.update(launch.key for launch in steps[-1])
        finally:
            tools.read_records(walk.context)
            ended, paused_s = tools.cupti.now(), tools.holder.paused_s - paused_s
            if is_first_attempt:
                self._sampling.stop()
        totals = tools.tracer.totals() - totals_before
        walk.step_kernels_ns = totals.total() // count
        estimate_ns = tools.call_cost.since(cost_before).call_ns
        are_alike = len(set(map(len, steps))) == 1
        if self._bypass and are_alike and (bare_ns := (yield from self._run_bare(self._bypass, steps))):
            tools.journal.write(BareSteps(began, ended, bare_ns, estimate_ns))
        usual_length = statistics.mode(map(len, steps))
        variants = [launch.variant for launch in next(step for step in reversed(steps) if len(step) == usual_length)]
        kernel_ns = {variant.number: totals[variant.symbol, variant.shape] // count for variant in variants if variant}
        return TimedStep(variants, kernel_ns, ((ended - began) / 1e9 - paused_s) / count)

    def _run_bare(self, bypass: Bypass, steps: list[list[StepLaunch]]) -> Waiting[int | None]:
        """The time of as many steps again, with no tracing, sampling or Python callback. None if they were others."""
        tools, walk, length = self._tools, self._walk, len(steps[0])
        self._sampling.stop()
        with walk.hidden():
            bypass.let_pass({launch.handle for step in steps for launch in step}, len(steps) * length)
            began = tools.cupti.now()
            try:
                yield from walk.next_launch()
            finally:
                passed = bypass.close()
                walk.steps += (passed - 1) // length
                tools.holder.inside_calls.clear()  # we did not see those calls return
            if walk.position or passed != len(steps) * length:
                if walk.position:
                    yield from walk.rest_of_step()
                return None
            tools.holder.do_drained(walk.context, lambda: None)
            return tools.cupti.now() - began

    @contextmanager
    def _describing(self) -> Iterator[None]:
        name = f"operators-{self._attempts}.json"
        self._operators = pytorch.OperatorRecorder(self._tools.journal, name, self._on_profiler_failure)
        try:
            yield
        finally:
            self._operators.finish_soon()

    def _on_profiler_failure(self, error: Exception) -> None:
        self._tools.notes.say(f"No operators or shapes, because torch.profiler failed ({type(error).__name__}).")
