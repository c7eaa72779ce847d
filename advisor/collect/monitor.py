"""Samples each GPU's clock and throttling while a run goes on, through NVML where that is installed."""

import statistics
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any, Self

# The first pace slows a program's launches by 1 to 3%. So it halves whenever there are this many samples.
_FIRST_WAIT_S, _LAST_WAIT_S, _ENOUGH_SAMPLES = 0.1, 0.8, 20
_IDLE = 0x1
_REASONS = {0x4: "power cap", 0x8: "hardware slowdown", 0x20: "heat", 0x40: "heat", 0x80: "power brake"}
_SM_CLOCK = 1
# A card touches its power cap for a moment in many healthy runs.
_LEAST_SHARE = 0.1


class Monitor:
    def __init__(self) -> None:
        self.versions: dict[str, str] = {}
        self._samples: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._done = threading.Event()
        self._ready = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._ready.wait()  # starting NVML must not count as the program's time
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        try:
            import pynvml

            with suppress(pynvml.NVMLError):  # a run is whole without clocks
                pynvml.nvmlInit()
                self._sample(pynvml)
                pynvml.nvmlShutdown()
        except ImportError:
            return
        finally:
            self._ready.set()

    def _sample(self, nvml: Any) -> None:
        self.versions["driver"] = nvml.nvmlSystemGetDriverVersion()
        handles = [nvml.nvmlDeviceGetHandleByIndex(index) for index in range(nvml.nvmlDeviceGetCount())]
        named = {nvml.nvmlDeviceGetUUID(handle): handle for handle in handles}
        self._ready.set()
        wait_s = _FIRST_WAIT_S
        while True:
            for uuid, handle in named.items():
                reasons = nvml.nvmlDeviceGetCurrentClocksThrottleReasons(handle)
                if not reasons & _IDLE:
                    self._samples[uuid].append((nvml.nvmlDeviceGetClockInfo(handle, _SM_CLOCK), reasons))
            if wait_s < _LAST_WAIT_S and any(len(samples) >= _ENOUGH_SAMPLES for samples in self._samples.values()):
                wait_s *= 2
                for samples in self._samples.values():  # each must stand for the same time
                    del samples[::2]
            if self._done.wait(wait_s):
                return

    def clocks(self, uuid: str) -> dict[str, float]:
        hertz = [megahertz * 1e6 for megahertz, _ in self._samples[uuid]]
        if not hertz:
            return {}
        return {
            "nvml__sm_clock.min": min(hertz),
            "nvml__sm_clock.median": statistics.median(hertz),
            "nvml__sm_clock.max": max(hertz),
        }

    def throttling(self, uuid: str) -> list[str]:
        samples = self._samples[uuid]
        counts = {bit: sum(bool(reasons & bit) for _, reasons in samples) for bit in _REASONS}
        return sorted({_REASONS[bit] for bit, count in counts.items() if count > _LEAST_SHARE * len(samples)})
