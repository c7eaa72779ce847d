"""Takes counters on the program's own launches, with a step for each pass. Nothing is launched twice or restored."""

import time
from collections import Counter
from contextlib import ExitStack, suppress
from typing import NamedTuple

from advisor.collect.agent.loop_walk import LoopWalk, Waiting
from advisor.collect.agent.sampling_switch import COARSE_WINDOW_S
from advisor.collect.agent.tools import Tools
from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.journal import Variant
from advisor.collect.passes.counters import HardwareCounters
from advisor.collect.passes.instructions import counting_instructions
from advisor.collect.passes.replay import PATCHED_LAUNCHES
from advisor.collect.passes.stretches import best_stretch
from advisor.patterns import matches

# Measured on an H100: for each launch in each pass, and for starting a round of passes.
_COUNTED_LAUNCH_S, _START_S = 1.3e-3, 0.8
# Every other launch of those steps is slowed too, by our callback.
_HEARD_LAUNCH_S, _USUAL_STEPS = 20e-6, 15
# The rest of the budget is for counting instructions.
_SHARE_FOR_PASSES = 0.7
# Kernels with less of a step's time than this, all together, are not worth another round of passes.
_LEAST_SHARE = 0.05
_LEAST_SHARE_OF_A_KERNEL = 0.002
_LEAST_LAUNCHES = 8
_MOST_UNLIKE_STEPS = 5
_MOST_SPOILT_ROUNDS = 3
_OUT_OF_TIME = "the time for counters was used up; raise --budget"


class TimedStep(NamedTuple):
    """`kernel_ns` is each variant's time in one step, by its number."""

    launches: list[Variant | None]
    kernel_ns: dict[int, int]
    seconds: float


class OwnSteps:
    def __init__(self, tools: Tools, walk: LoopWalk, step: TimedStep) -> None:
        self._tools = tools
        self._walk = walk
        self._step = step
        self._context = walk.context
        self._step_ns = sum(step.kernel_ns.values())
        self._worth: dict[int, int] = {}
        chosen = tools.options.kernels
        for variant in filter(None, step.launches):
            own_ns = step.kernel_ns.get(variant.number, 0)
            is_wanted = matches(variant.symbol, chosen) if chosen else own_ns > _LEAST_SHARE_OF_A_KERNEL * self._step_ns
            if is_wanted and not variant.counters:
                self._worth[variant.number] = own_ns
        self._round_s = _START_S + _USUAL_STEPS * len(step.launches) * _HEARD_LAUNCH_S
        self._charged_until = 0.0
        self._spoilt_rounds = 0

    def has_work(self) -> bool:
        return self._is_wanted and self._left_s > self._round_s

    def say_if_out_of_time(self) -> None:
        if self._is_wanted and not self.has_work():
            for variant in self._step.launches:
                if variant and self._worth.pop(variant.number, None) is not None:
                    variant.skipped = _OUT_OF_TIME
                    self._tools.journal.write(variant)

    @property
    def _is_wanted(self) -> bool:
        least_ns = 0 if self._tools.options.kernels else _LEAST_SHARE * self._step_ns
        return sum(self._worth.values()) > least_ns

    @property
    def _left_s(self) -> float:
        """Sampling must be able to go on afterwards."""
        return self._tools.steps_budget.left_s - COARSE_WINDOW_S

    def measure(self) -> Waiting[None]:
        """Call it at a step's first launch, with tracing off."""
        tools = self._tools
        self._charged_until = time.perf_counter()
        try:
            while self.has_work() and self._spoilt_rounds < _MOST_SPOILT_ROUNDS:
                counted = yield from self._count_stretch()
                if counted:
                    yield from self._count_instructions(counted)
                else:
                    self._spoilt_rounds += 1
            self.say_if_out_of_time()
        except CuptiError as error:
            tools.counters.refused(error.cause)
        finally:
            tools.holder.do_drained(self._context, tools.counters.release)
            self._charge(0)

    def _charge(self, own_s: float) -> None:
        """`own_s` is what the program would have taken anyway."""
        now = time.perf_counter()
        self._tools.steps_budget.spend(max(0, now - self._charged_until - own_s))
        self._charged_until = now

    def _finish_step(self) -> Waiting[None]:
        """Call it after at least one of the step's launches."""
        if self._walk.position:
            yield from self._walk.rest_of_step()
        self._charge(self._step.seconds)

    def _fresh_profiler(self, device: int) -> HardwareCounters:
        tools = self._tools

        def enable() -> HardwareCounters:
            tools.counters.release()
            return tools.counters.profiler(self._context, device)

        return tools.holder.do_drained(self._context, enable)

    def _count_stretch(self) -> Waiting[list[Variant]]:
        tools, launches = self._tools, self._step.launches
        profiler = self._fresh_profiler(tools.holder.devices[self._context].ordinal)
        for_passes_s = _SHARE_FOR_PASSES * (self._left_s - self._round_s)
        most_launches = max(_LEAST_LAUNCHES, int(for_passes_s / profiler.plan.passes / _COUNTED_LAUNCH_S))
        numbers = [variant.number if variant else None for variant in launches]
        stretch = best_stretch(numbers, self._worth, most_launches)
        if not stretch:
            return []
        tools.holder.do_drained(self._context, lambda: profiler.expect_passes(len(stretch)))
        changed = yield from self._make_passes(profiler, stretch)
        if changed is None:
            return []

        first_positions: dict[int, int] = {}
        for position in stretch:
            if (variant := launches[position]) and variant.number in self._worth and position not in changed:
                first_positions.setdefault(variant.number, position)
        for position in stretch:
            if variant := launches[position]:
                self._worth.pop(variant.number, None)
        return self._keep_counts(profiler, stretch, list(first_positions.values()))

    def _keep_counts(self, profiler: HardwareCounters, stretch: range, positions: list[int]) -> list[Variant]:
        tools = self._tools

        def read() -> list[Variant]:
            counts = profiler.counted_in_passes([position - stretch.start for position in positions])
            if counts is None:
                tools.notes.say("A step's counters were dropped, because CUPTI counted other launches than we saw.")
                return []
            variants = []
            for position, counters in zip(positions, counts, strict=True):
                if variant := self._step.launches[position]:
                    variant.counters, variant.skipped = counters, None
                    tools.counters.has_worked = True
                    tools.journal.write(variant)
                    variants.append(variant)
            return variants

        return tools.holder.do_drained(self._context, read)

    def _reach(self, position: int) -> Waiting[bool]:
        """Goes from a step's first launch to this one. False if the step turns out to be another."""
        walk = self._walk
        for _ in range(position):
            yield from walk.next_launch()
            if not walk.position:
                return False
        variant, expected = walk.launch.variant, self._step.launches[position]
        return (variant and variant.symbol) == (expected and expected.symbol)

    def _make_passes(self, profiler: HardwareCounters, stretch: range) -> Waiting[set[int] | None]:
        """Returns the positions at which the kernel or its shape changed between passes, or None if the step did."""
        tools, walk = self._tools, self._walk
        changed: set[int] = set()
        is_complete = False
        unlike_steps = 0
        while not is_complete:
            if self._left_s <= 0 or unlike_steps > _MOST_UNLIKE_STEPS:
                return None
            if not (yield from self._reach(stretch.start)):
                unlike_steps += 1
                if walk.position or not stretch.start:
                    yield from walk.next_launch()
                yield from self._finish_step()
                continue
            tools.holder.do_drained(self._context, profiler.begin_pass)
            try:
                is_alike = yield from self._make_pass(stretch, changed)
            finally:
                is_complete = tools.holder.do_drained(self._context, profiler.end_pass)
            yield from self._finish_step()
            if not is_alike:
                return None
        return changed

    def _make_pass(self, stretch: range, changed: set[int]) -> Waiting[bool]:
        """A library may pick another kernel for an operand's length or alignment, which spoils only that position."""
        walk, others = self._walk, 0
        for position in stretch:
            variant, expected = walk.launch.variant, self._step.launches[position]
            if variant is None or walk.position != position or walk.context != self._context:
                return False
            if variant is not expected:
                changed.add(position)
                others += expected is None or variant.symbol != expected.symbol
            yield from walk.next_launch()
        return others <= len(stretch) / 2

    def _affordable(self, variants: list[Variant]) -> set[int]:
        """The longest kernels first, as far as their patched launches fit the budget."""
        launches = Counter(variant.number for variant in self._step.launches if variant)
        left_s, chosen = self._left_s, set()
        for number in sorted((variant.number for variant in variants), key=lambda own: -self._step.kernel_ns[own]):
            cost_s = PATCHED_LAUNCHES * self._step.kernel_ns[number] / launches[number] / 1e9
            if cost_s <= left_s:
                left_s -= cost_s
                chosen.add(number)
        return chosen

    def _count_instructions(self, variants: list[Variant]) -> Waiting[None]:
        """Takes one more step, in which each of these kernels runs patched once."""
        walk = self._walk
        waiting = self._affordable(variants)
        while True:
            variant = walk.launch.variant
            if variant and variant.number in waiting and self._left_s > 0:
                waiting.remove(variant.number)
                yield from self._count_this_launch(variant)
                self._charge(0)
            else:
                yield from walk.next_launch()
            if not walk.position:
                self._charge(self._step.seconds)
                return

    def _count_this_launch(self, variant: Variant) -> Waiting[None]:
        tools, patches = self._tools, ExitStack()
        counting = counting_instructions(tools.cupti, self._context, variant, tools.options.per_instruction)
        tools.holder.do_drained(self._context, lambda: patches.enter_context(counting))
        try:
            yield from self._walk.next_launch()
        finally:
            with suppress(CuptiError):  # the kernel keeps its hardware counters
                tools.holder.do_drained(self._context, patches.close)
            tools.journal.write(variant)
