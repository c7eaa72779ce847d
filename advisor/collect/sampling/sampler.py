"""The calls that sample one GPU: from taking its counters to giving them back."""

import ctypes
from contextlib import suppress
from typing import Any

from advisor.collect.cuda.cupti import Cupti, CuptiError
from advisor.collect.sampling import structs
from advisor.collect.sampling.errors import SamplingError, is_out_of_memory
from advisor.collect.sampling.plan import SamplingPlan
from advisor.model.series import Sample

# The hardware writes about 9 kB a sample. Busy units write between samples too: an H100 that streamed from DRAM filled
# 64 MB in less than half a second.
_BUFFER_BYTES = 256 << 20
# A sample that starts within this share of its length from the end of the one before follows it directly.
_SEAM = 0.1


class Sampler:
    """Samples from its creation on. Samples beyond `room` that wait to be read are lost, and `overflowed` is set."""

    def __init__(self, cupti: Cupti, plan: SamplingPlan, ordinal: int, interval_ns: int, room: int) -> None:
        self._cupti = cupti
        self._plan = plan
        self._previous_end: int | None = None
        self._running = False
        self._handle: int | None = None
        self.overflowed = False
        try:
            self._handle = cupti.call("cuptiPmSamplingEnable", deviceIndex=ordinal).pPmSamplingObject
            self._start(interval_ns, room)
        except BaseException as error:
            self.close()
            if isinstance(error, Exception) and is_out_of_memory(error):
                raise SamplingError("there is too little free memory for the samples. Free some") from None
            raise

    def _call(self, function: str, **fields: object) -> Any:
        return self._cupti.call(f"cuptiPmSampling{function}", pPmSamplingObject=self._handle, **fields)

    def _start(self, interval_ns: int, room: int) -> None:
        plan = self._plan
        self._call(
            "SetConfig",
            configSize=len(plan.image),
            pConfig=plan.image,
            hardwareBufferSize=_BUFFER_BYTES,
            samplingInterval=interval_ns * (plan.cycles_per_ns or 1),
            triggerMode=structs.BY_CLOCK if plan.cycles_per_ns else structs.BY_TIME,
        )
        needed = self._call(
            "GetCounterDataSize", pMetricNames=plan.c_names, numMetrics=len(plan.names), maxSamples=room
        )
        self._data = ctypes.create_string_buffer(needed.counterDataSize)
        self._image = {"pCounterDataImage": self._data, "counterDataImageSize": len(self._data)}
        self._empty_image()
        self._call("Start")
        self._running = True

    def _empty_image(self) -> None:
        self._call("CounterDataImageInitialize", counterDataSize=len(self._data), pCounterData=self._data)

    def read(self) -> list[Sample]:
        """The samples that were completed since the last reading."""
        try:
            decoded = self._call("DecodeData", **self._image)
        except CuptiError as error:
            if not is_out_of_memory(error):
                raise
            self.overflowed = True
            return []
        if decoded.overflow or decoded.decodeStopReason == structs.IMAGE_FULL:
            self.overflowed = True
        count = self._cupti.call("cuptiPmSamplingGetCounterDataInfo", **self._image).numCompletedSamples
        samples = [sample for sample in map(self._sample, range(count)) if sample]
        if self._running:
            self._empty_image()
        return samples

    def _sample(self, index: int) -> Sample | None:
        times = self._call("CounterDataGetSampleInfo", sampleIndex=index, **self._image)
        start, end, previous_end = times.startTimestamp, times.endTimestamp, self._previous_end
        if end <= max(start, previous_end or 0):  # empty, or out of order
            return None
        self._previous_end = end
        if previous_end is None:  # the first one starts long before sampling did
            return None
        if abs(start - previous_end) <= _SEAM * (end - start):
            start = previous_end
        elif start < previous_end:
            return None
        return Sample(start, end, self._plan.evaluate(self._data, index, end - start))

    def stop(self) -> None:
        self._running = False
        self._call("Stop")

    def close(self) -> None:
        """Gives the counters back, whatever has failed before."""
        if self._running:
            with suppress(CuptiError):
                self.stop()
        if self._handle is not None:
            with suppress(CuptiError):
                self._call("Disable")
            self._handle = None
        # The image of a fine window takes hundreds of megabytes.
        self._image, self._data = {}, ctypes.create_string_buffer(0)
