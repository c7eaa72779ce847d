"""Where a step's time goes: on each device, and by operator, family and module."""

from typing import Literal

from pydantic import Field

from advisor.model.finding import Concluded, Location
from advisor.model.sampled_report import Sampled

Family = Literal[
    "product",
    "convolution",
    "attention",
    "recurrent",
    "norm",
    "softmax",
    "reduction",
    "elementwise",
    "fused",
    "pooling",
    "indexing",
    "sort",
    "sparse",
    "fft",
    "random",
    "layout",
    "copy",
    "transfer",
    "optimizer",
    "communication",
    "other",
]
Phase = Literal["forward", "backward", "optimizer"]
Part = Literal["compute", "copies", "communication", "idle"]
HostActivity = Literal["loading", "compiling", "allocating", "waiting", "launching", "working", "ahead"]
StepSource = Literal["marks", "ranges", "optimizer", "repetition"]


class DeviceTime(Concluded):
    """One device's time in a steady step, or in the whole run where no step is known."""

    name: str | None
    ordinal: int | None
    parts_ns: dict[Part, float] = Field(description="They add up to the time. Communication is the exposed part.")
    idle_ns: dict[HostActivity, float] = Field(description="The idle time, by what the host did meanwhile.")


class Waits(Concluded):
    """How often in a step one line of the host's program waits for the GPU."""

    site: Location | None
    count: float


class StepKindReport(Concluded):
    """One kind of step. Every moment of a run belongs to one of those that have no parent."""

    name: str
    parent: str | None = Field(default=None, description="The kind whose steps hold these.")
    count: int
    time_ns: float = Field(description="Of the mean step, so that what comes in every fourth counts a quarter.")
    spread_ns: tuple[float, float] = Field(description="Eight steps in ten lie between these times.")
    unprofiled_ns: float | None = Field(default=None, description="`time_ns` for a host that no profiler slows.")
    gpu_ns: float | None = Field(
        description="The time of the mean step's kernels. Null for a kind that was not traced."
    )
    share: float = Field(description="Of the run's time, from 0 to 1.")
    units: float | None = Field(default=None, description="The work in the mean step.")
    unit: str | None = Field(default=None, description="Such as sample, token or node.")
    is_full_batch: bool = Field(default=False, description="Each step trains on all of the data, so it has no rate.")
    is_steady: bool = Field(
        default=True,
        description="False if its loop ended during warm-up, or before training that outlasted the recording.",
    )


class Step(Concluded):
    """The mean step of the main kind. The parts are those of the busiest device."""

    kind: str = "step"
    count: int = Field(description="The steps that were seen, warm-up included.")
    steady: int
    found_by: StepSource
    time_ns: float
    times_ns: list[float] = Field(description="Of each steady step.")
    gpu_ns: float = Field(description="The time of its kernels.")
    launches: float
    parts_ns: dict[Part, float]
    idle_ns: dict[HostActivity, float]
    phases_ns: dict[Phase, float]
    waits: list[Waits] = []
    set_apart_ns: float = Field(default=0, description="The time of all kernels outside the steady steps.")
    left_out: float = Field(default=0, description="About how many more steps ran, which were used for measuring.")
    autotuned: bool = Field(default=False, description="An autotuner was seen before the steps.")
    unprofiled_ns: float | None = Field(default=None, description="Predicted, for a host that no profiler slows.")
    flops: float | None = Field(description="The needed arithmetic, with a multiply-add as two.")
    floor_ns: float | None = Field(description="The operators' floors, and the time of those that have none.")
    modelled_share: float = Field(description="Of the kernels' time, the share whose FLOPs and bytes are known.")
    flops_utilisation: float | None = Field(description="The FLOPs over the step's time, as a share of the peak.")
    peak_type: str | None = Field(description="The type whose peak that is: the one with the most FLOPs.")


class OperatorTotal(Concluded):
    """An operator, a family or a module over the whole run."""

    name: str
    family: Family | None
    calls: int
    gpu_ns: float
    step_ns: float | None = Field(default=None, description="Its part of a steady step.")
    step_calls: float | None = None
    flops: float | None = None
    bytes: float | None = None
    floor_ns: float | None = Field(
        default=None, description="The least time for its needed work. Calls with no model count whole."
    )
    bound_by: Literal["arithmetic", "memory"] | None = None
    phases_ns: dict[Phase, float] = {}
    lines: list[Location] = []
    sampled: Sampled | None = Field(default=None, description="Null unless samples tell it from its neighbours.")


class PerStep(Concluded):
    """The mean over the steady steps."""

    launches: float
    total_ns: float


class Specification(Concluded):
    """The card that floors and gains were worked out for."""

    card: str
    assumed: bool = Field(description="The device's name is not that card's; its size and architecture are.")
