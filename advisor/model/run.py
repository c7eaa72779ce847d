"""The run file: what was measured, under the measuring tool's own names. It holds no conclusions."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, model_validator

from advisor.model.identity import KernelId, resources_in
from advisor.model.memory import Memory
from advisor.model.stored import CallSite, Count, Dimensions, Stored
from advisor.model.timeline import Direction, Timeline
from advisor.model.trial import Trial
from advisor.model.watch import Host, Watch

FORMAT = "advisor-run"
VERSION = 3

Gap = Literal["cut-short", "profiler-error", "rows-dropped", "no-counters"]
Vendor = Literal["nvidia", "amd", "intel"]

UNLISTED = "not listed"


class Origin(Stored):
    """How the run was measured."""

    tool: str
    timing: str = Field(description="How durations were taken. Durations from different methods do not compare.")
    versions: dict[str, str] = {}
    script: str | None = Field(default=None, description="The profiled script or module, without its arguments.")
    exit_status: int | None = Field(default=None, description="The script's exit status; negative for a signal.")
    rank: NonNegativeInt | None = None
    notes: list[str] = Field(default=[], description="What went wrong or was left out while measuring.")
    gaps: list[Gap] = Field(default=[], description="The kinds of loss that the notes describe.")
    ranks: NonNegativeInt | None = Field(default=None, description="How many ranks the whole job had.")
    python_stacks: bool = Field(default=False, description="The tool recorded every Python call, which slows the host.")
    host_corrected: bool = Field(
        default=False, description="Up to version 2: an estimate of what tracing cost the host is cut out."
    )
    left_out_ns: NonNegativeInt = Field(
        default=0, description="About how long the kernels took in steps that were used for measuring and left out."
    )
    traced_call_ns: NonNegativeInt = Field(
        default=0, description="The collector's own time in each traced call, which is still in the timeline."
    )
    units: dict[str, str] = Field(default={}, description="The base unit of counters for which a file gave a unit.")

    def add_gap(self, gap: Gap) -> None:
        if gap not in self.gaps:
            self.gaps.append(gap)


class Device(Stored):
    kind: Literal["gpu", "cpu"] = "gpu"
    name: str | None = None
    vendor: Vendor | None = None
    ordinal: NonNegativeInt | None = Field(default=None, description="The number by which the program knew it.")
    attributes: dict[str, float] = Field(default={}, description="Properties, clocks and probed peaks, by native name.")
    throttling: list[str] = Field(default=[], description="Reasons for which the driver lowered clocks during the run.")


class Measured(Stored):
    counters: dict[str, float] = Field(default={}, description="Native name to value, in base units (ns, byte, Hz, %).")
    warp_opcodes: dict[str, Count] = Field(default={}, description="Instructions executed by warps, by SASS opcode.")
    thread_opcodes: dict[str, Count] = Field(default={}, description="The same by threads whose predicate was true.")


class SourceLine(Measured):
    """The share of a kernel's per-instruction counts that one source line carries."""

    file: str
    line: NonNegativeInt
    text: str | None = None


class CodePlace(Stored):
    """An instruction, with its source line if the code was built with lines."""

    opcode: str
    offset: NonNegativeInt
    file: str | None = None
    line: NonNegativeInt | None = None
    text: str | None = None


class Stall(Stored):
    """The samples of warps that stood at one place for one reason. Like instructions of one line count as one."""

    reason: str
    samples: Count
    at: CodePlace
    awaited: CodePlace | None = Field(default=None, description="The earlier instruction whose result they needed.")


class Interval(Stored):
    """The counts since the end of the interval before."""

    end_ns: NonNegativeFloat
    counters: dict[str, float]

    @staticmethod
    def total(intervals: list["Interval"]) -> dict[str, float]:
        """Counts add up; of a name that ends in `.min_pct`, the least is kept."""
        totals: dict[str, float] = {}
        for interval in intervals:
            for name, value in interval.counters.items():
                totals[name] = (
                    min(totals.get(name, value), value) if name.endswith(".min_pct") else totals.get(name, 0) + value
                )
        return totals


class Kernel(Measured):
    """One or more launches of a kernel in one shape, or one CPU report. The counters describe one launch."""

    name: str
    code: str | None = Field(default=None, description="A digest of its machine code.")
    configuration: str | None = Field(default=None, description="What Triton's autotuner built it with.")
    device: NonNegativeInt = Field(default=0, description="Index into the run's devices.")
    grid: Dimensions | None = None
    block: Dimensions | None = None
    launches: Annotated[int, Field(ge=1, lt=2**63)] = 1
    total_ns: NonNegativeFloat | None = Field(
        default=None, description="Time of all launches, if timed apart from counters."
    )
    site: CallSite | None = None
    static_opcodes: dict[str, Count] = Field(
        default={}, description="Instructions in the compiled code, by SASS opcode."
    )
    lines: list[SourceLine] = []
    stalls: list[Stall] = Field(default=[], description="The places with the most stall samples.")
    skipped: str | None = Field(default=None, description="Why the collector took no counters.")
    not_counted: list[str] = Field(default=[], description="Events that were asked for but gave no value.")
    start_ns: NonNegativeFloat = Field(default=0, description="When the first interval starts.")
    intervals: list[Interval] = []

    @property
    def identity(self) -> KernelId:
        return KernelId(self.name, self.code, self.grid, self.block, resources_in(self.counters))


class Total(Stored):
    """A row of a summary that is not a kernel. The time of an `api` call or a `range` is the host's.

    `unlisted` is the GPU's time that the summary's own total has beyond its rows.
    """

    kind: Literal["copy", "memset", "api", "operator", "fault", "range", "unlisted"]
    name: str
    direction: Direction | None = None
    count: Count
    total_ns: NonNegativeFloat = Field(description="0 for page faults that were only counted.")
    bytes: Count | None = None
    longest_ns: NonNegativeFloat | None = None
    managed: bool = Field(default=False, description="The driver moved managed memory.")

    def plus(self, other: "Total") -> "Total":
        total = self.model_copy()
        total.count = min(self.count + other.count, 2**62)
        total.total_ns += other.total_ns
        total.longest_ns = max(self.longest_ns or 0, other.longest_ns or 0) or None
        total.bytes = None if self.bytes is None or other.bytes is None else min(self.bytes + other.bytes, 2**62)
        return total


class Run(Stored):
    """One measured run of a program."""

    format: Literal["advisor-run"]
    version: Literal[3]
    origin: Origin
    devices: list[Device]
    kernels: list[Kernel]
    timeline: Timeline | None = None
    host: Host | None = None
    watch: Watch | None = None
    memory: list[Memory] = Field(default=[], description="For each GPU whose memory was measured.")
    totals: list[Total] = []
    repeats: list["Run"] = Field(default=[], description="The same program timed again, each in a process of its own.")
    other_ranks: list["Run"] = Field(default=[], description="The job's other ranks, where one file held several.")
    trials: list[Trial] = Field(default=[], description="The edits that 'advisor try' made and timed.")

    @classmethod
    def of(cls, origin: Origin, devices: list[Device], kernels: list[Kernel], timeline: Timeline | None = None) -> Self:
        return cls(format="advisor-run", version=3, origin=origin, devices=devices, kernels=kernels, timeline=timeline)

    def by_rank(self) -> list["Run"]:
        """A run for each rank that it holds."""
        if not self.other_ranks:
            return [self]
        return [self.model_copy(update={"other_ranks": []}), *self.other_ranks]

    @model_validator(mode="after")
    def _indices_exist(self) -> Self:
        if any(kernel.device >= len(self.devices) for kernel in self.kernels):
            raise ValueError("a kernel names a device that is not listed")
        for operation in self.timeline.operations if self.timeline else []:
            if (operation.kind == "kernel") != (operation.kernel is not None):
                raise ValueError("only kernel operations name a kernel, and each must")
            if operation.kernel is not None and operation.kernel >= len(self.kernels):
                raise ValueError("an operation names a kernel that is not listed")
            if operation.device >= max(1, len(self.devices)):
                raise ValueError("an operation names a device that is not listed")
        spans = len(self.timeline.spans.scope) if self.timeline else 0
        for memory in self.memory:
            last_span = max((max(history.span, default=-1) for history in memory.histories), default=-1)
            if memory.device >= len(self.devices) or last_span >= spans:
                raise ValueError("its memory names a device or a span that is not listed")
        return self

    def to_json(self) -> str:
        try:
            return self.model_dump_json(exclude_defaults=True) + "\n"
        except ValueError:  # a name that is no valid Unicode, which only an escape can hold
            return json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":")) + "\n"
