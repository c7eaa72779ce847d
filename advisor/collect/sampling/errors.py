"""Why sampling failed, in the user's terms."""

from advisor.collect.cuda.cupti import CuptiError
from advisor.errors import AdvisorError

NO_SAMPLES = (
    "CUPTI gave none. Stop any other profiler on that GPU, or install the nvidia-cuda-cupti of the CUDA version that "
    "nvidia-smi shows"
)
# CUPTI gives one result for a lack of memory and for a full sample buffer, and its usual cause speaks of replays.
_OUT_OF_MEMORY = CuptiError("", "OUT_OF_MEMORY").cause


class SamplingError(CuptiError):
    def __init__(self, cause: str, gpu: str = "the GPU") -> None:
        self.cause = cause
        AdvisorError.__init__(self, f"Cannot sample the counters of {gpu}: {cause}.")


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or (isinstance(error, CuptiError) and error.cause == _OUT_OF_MEMORY)
