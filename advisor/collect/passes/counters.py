"""Hardware counters through CUPTI's range profiler, which needs the same launches once for each pass."""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from advisor.collect.agent.notes import Notes
from advisor.collect.cuda.cupti import Cupti, CuptiError
from advisor.collect.journal import Options
from advisor.collect.passes.metrics import MetricPlan

_AUTO_RANGE = 1
_KERNEL_REPLAY, _USER_REPLAY = 2, 3


class HardwareCounters:
    """Stays enabled between kernels: the first start on a context costs as much as ten passes."""

    def __init__(self, cupti: Cupti, context: int, plan: MetricPlan) -> None:
        self._cupti = cupti
        self.context = context
        self.plan = plan
        self._profiler = cupti.call("cuptiRangeProfilerEnable", ctx=context).pRangeProfilerObject
        self._make_room(1)

    def _call(self, name: str, **fields: object) -> Any:
        return self._cupti.call(f"cuptiRangeProfiler{name}", pRangeProfilerObject=self._profiler, **fields)

    def _make_room(self, launches: int) -> None:
        sized = self._call(
            "GetCounterDataSize",
            pMetricNames=self.plan.c_names,
            numMetrics=len(self.plan.names),
            maxNumOfRanges=launches,
            maxNumRangeTreeNodes=launches,
        )
        self._launches, self._data = launches, ctypes.create_string_buffer(sized.counterDataSize)

    def _configure(self, launches: int, replay_mode: int) -> None:
        if launches != self._launches:
            self._make_room(launches)
        self._call("CounterDataImageInitialize", counterDataSize=len(self._data), pCounterData=self._data)
        self._call(
            "SetConfig",
            configSize=len(self.plan.image),
            pConfig=self.plan.image,
            counterDataImageSize=len(self._data),
            pCounterDataImage=self._data,
            range=_AUTO_RANGE,
            replayMode=replay_mode,
            maxRangesPerPass=launches,
            numNestingLevels=1,
            minNestingLevel=1,
            targetNestingLevel=1,
        )

    def claim(self) -> None:
        """Raises CuptiError if another program holds the counters, which only the start of a pass finds out."""
        self._configure(1, _KERNEL_REPLAY)
        self.begin_pass()
        self.end_pass()

    def measure(self, launch: Callable[[], object]) -> dict[str, float]:
        """CUPTI replays the launch for each pass."""
        self._configure(1, _KERNEL_REPLAY)
        self.begin_pass()
        try:
            launch()
        finally:
            self.end_pass()
        self._call("DecodeData")
        return self.plan.evaluate(self._data)

    def expect_passes(self, launches: int) -> None:
        """The program itself will make these launches once for each pass."""
        self._configure(launches, _USER_REPLAY)

    def begin_pass(self) -> None:
        self._call("Start")

    def end_pass(self) -> bool:
        """Whether it was the last."""
        return bool(self._call("Stop").isAllPassSubmitted)

    def counted_in_passes(self, positions: list[int]) -> list[dict[str, float]] | None:
        """Launches are only numbered, so this is None unless CUPTI saw exactly as many as were expected."""
        dropped = self._call("DecodeData").numOfRangeDropped
        counted = self._cupti.call(
            "cuptiRangeProfilerGetCounterDataInfo", pCounterDataImage=self._data, counterDataImageSize=len(self._data)
        )
        if dropped or counted.numTotalRanges != self._launches:
            return None
        return [self.plan.evaluate(self._data, position) for position in positions]

    def close(self) -> None:
        self._call("Disable")


class CounterAccess:
    """Lends out each device's counters, and remembers why there are none."""

    def __init__(self, cupti: Cupti, options: Options, notes: Notes) -> None:
        self._cupti = cupti
        self._wanted = options.hardware
        self._notes = notes
        self._plans: dict[str, MetricPlan] = {}
        self._profilers: dict[int, HardwareCounters] = {}
        self.why_off = None if options.counters else "they were switched off"
        self.has_worked = False

    @property
    def are_held(self) -> bool:
        return bool(self._profilers)

    def profiler(self, context: int, device: int) -> HardwareCounters:
        """A device lends its counters to one context at a time."""
        if device in self._profilers and self._profilers[device].context != context:
            self.release(self._profilers[device].context)
        if device not in self._profilers:
            chip = self._cupti.chip(device)
            if chip not in self._plans:
                self._plans[chip] = MetricPlan(self._cupti, chip, self._wanted)
            self._profilers[device] = HardwareCounters(self._cupti, context, self._plans[chip])
        return self._profilers[device]

    def refused(self, cause: str) -> None:
        """Counters that have never worked are not asked for again."""
        if not self.has_worked:
            self.why_off = "they are not available"
            text = f"No counters, because {cause}. Going on with the timeline and launch shapes."
            self._notes.say(text, "no-counters", cause)

    def forget(self) -> None:
        """CUPTI's objects end when it is unloaded."""
        self.release()
        self._plans.clear()

    def release(self, context: int | None = None) -> None:
        """Give the counters back, for one context or for all."""
        for device, profiler in list(self._profilers.items()):
            if context in (None, profiler.context):
                del self._profilers[device]
                with suppress(CuptiError):
                    profiler.close()
