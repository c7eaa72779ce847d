"""The conclusions from sampled counters. Figures are by channel, as knowledge/sampling.yaml names them."""

from typing import Literal

from pydantic import Field

from advisor.model.finding import Concluded

# The best evidence of a kernel's utilisation: counters, samples of its own, or samples of a group.
Evidence = Literal["counters", "sampled", "group", "none"]
GroupKind = Literal["short", "overlapping"]
Doubt = Literal["other-process", "same-job"]


class Figure(Concluded):
    """A percentage of a unit's peak, and the range in which the true value should lie."""

    value: float
    low: float
    high: float


class Sampled(Concluded):
    """The GPU's units while some work ran."""

    interval_ns: float = Field(description="The mean length of the samples.")
    covered_ns: float = Field(description="How much of the work's time they cover.")
    percent: dict[str, Figure]
    busiest: str | None = Field(description="The channel of the busiest unit.")
    doubt: Doubt | None = Field(description="Whose work the figures include, beside this.")


class Reading(Concluded):
    id: str
    says: str


class Group(Concluded):
    """Kernels that samples cannot tell apart."""

    kind: GroupKind
    kernels: int
    sampled: Sampled
    reading: Reading | None = Field(description="Null where the figures are too uncertain.")


class OverTime(Concluded):
    """Equal parts of a stretch of the timeline."""

    start_ns: int
    end_ns: int
    step: int | None = Field(description="Its number, if the stretch is one step.")
    levels: dict[str, list[float | None]] = Field(description="Each part's mean, or null where it has no sample.")


class GpuUtilisation(Concluded):
    """Over the steady steps, or else over the time in which the GPU was in use. In % or bytes/s."""

    gpu: int = Field(description="The number by which the program knew it.")
    intervals_ns: list[float] = Field(description="The usual length of its fine samples, and of its coarse ones.")
    covered: float = Field(description="The share of that time which has samples.")
    mean: dict[str, float] = Field(description="Weighted by time, idle time included.")
    unprofiled_mean: dict[str, float] | None = Field(
        default=None,
        description="The same work in the time of an unprofiled step, where that was timed and is shorter.",
    )
    over_time: OverTime
    groups: list[Group]
    doubt: Doubt | None
    stray_pct: float | None = Field(description="SM activity while the timeline is idle, if that was noticed.")


class LiveGpu(Concluded):
    """One refresh of `advisor top`."""

    gpu: int
    name: str
    running_pct: float | None = Field(description="What nvidia-smi calls utilisation: the time in which a kernel ran.")
    mean: dict[str, float]
    reading: Reading | None = Field(description="Null where no sample came.")
