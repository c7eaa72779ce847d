"""When things happened: events on the GPU or in the driver, and the spans of the host's program that caused them."""

import math
from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, NonNegativeInt, model_validator

from advisor.model.column import Column, Integers
from advisor.model.series import Series
from advisor.model.stored import CallSite, Count, Shared, Stored

# In a column: no span, or a time that was not recorded.
NONE = -1

Direction = Literal["to_device", "to_host", "on_device"]
OperationKind = Literal["kernel", "copy", "memset", "sync", "compile", "allocation"]
ScopeKind = Literal["step", "module", "operator", "range"]
GPU_KINDS = ("kernel", "copy", "memset")
# The name of the ranges in which a profiler held the host for its own work.
PROFILER_OVERHEAD = "profiler overhead"
# Those in which a graph was captured, and each launch that went into it.
GRAPH_CAPTURE, CAPTURED_LAUNCH = "graph capture", "captured launch"


def empty_column() -> Integers:
    return array("q")


class Lane(NamedTuple):
    """Events in one lane run one after another."""

    process: int
    device: int
    stream: int | None


class Collective(Shared):
    """The arguments of a collective, as far as the tool recorded them."""

    kind: str = Field(description="As the tool names it, such as allreduce, all_reduce or _allgather_base.")
    group: str | None = Field(default=None, description="The name of its process group.")
    purpose: str | None = Field(default=None, description="What the program calls that group, such as mesh_tp.")
    ranks: tuple[NonNegativeInt, ...] = Field(default=(), description="The group's ranks, if all were listed.")
    size: NonNegativeInt | None = Field(default=None, description="How many ranks the group has.")
    elements_in: Count | None = None
    elements_out: Count | None = None
    type: str | None = Field(default=None, description="The elements' type, as the tool names it.")


class Operation(Shared):
    """What events have in common when they repeat."""

    kind: OperationKind
    kernel: NonNegativeInt | None = Field(default=None, description="Index into the run's kernels.")
    site: CallSite | None = None
    process: NonNegativeInt = Field(default=0, description="Processes are numbered in order of appearance.")
    device: NonNegativeInt = Field(default=0, description="Index into the run's devices.")
    stream: NonNegativeInt | None = None
    in_graph: bool = False
    bytes: Count | None = None
    direction: Direction | None = None
    pageable: bool | None = None
    managed: bool = Field(default=False, description="The driver moved managed memory, after a page fault.")
    takes_memory: bool = Field(default=False, description="An allocator's call that is known not to be a release.")
    collective: Collective | None = None

    @property
    def lane(self) -> Lane:
        return Lane(self.process, self.device, self.stream)


class Scope(Shared):
    """What spans have in common when they repeat. The lists have an entry for each of an operator's arguments."""

    kind: ScopeKind
    name: str
    shapes: tuple[tuple[Count, ...], ...] = Field(default=(), description="A list of tensors is flattened into one.")
    types: tuple[str, ...] = ()
    strides: tuple[tuple[int, ...], ...] = ()
    values: tuple[str, ...] = Field(default=(), description="Arguments that are numbers or flags, as printed.")

    @property
    def elements(self) -> list[int]:
        return [math.prod(shape) for shape in self.shapes]


def _check_range(column: Integers, least: int, limit: int, what: str) -> None:
    if column and (min(column) < least or max(column) >= limit):
        raise ValueError(f"{what} is out of range")


class Spans(Stored):
    """Stretches of the host's time, as columns. A parent comes before its children."""

    scope: Column = Field(default_factory=empty_column, description="Index into the scopes.")
    parent: Column = Field(default_factory=empty_column, description="Index of the enclosing span, or -1.")
    forward: Column = Field(default_factory=empty_column, description="The span that it is the gradient of, or -1.")
    thread: Column = Field(default_factory=empty_column, description="Threads are numbered in order of appearance.")
    start_ns: Column = Field(default_factory=empty_column)
    duration_ns: Column = Field(default_factory=empty_column)

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        columns = (self.scope, self.parent, self.forward, self.thread, self.start_ns, self.duration_ns)
        if len({len(column) for column in columns}) > 1:
            raise ValueError("its columns differ in length")
        for index, parent in enumerate(self.parent):
            if not NONE <= parent < index:
                raise ValueError("a span comes before its parent")
        _check_range(self.forward, NONE, len(self.scope), "a span's forward span")
        _check_range(self.duration_ns, 0, 2**63, "a span's duration")
        return self


class Timeline(Stored):
    """Every event in order of its start, as columns. The collector's own pauses are cut out.

    `span`, `launch_ns` and `call_ns` are empty where the tool records none of them.
    """

    model_config = ConfigDict(serialize_by_alias=True)

    wall_ns: Count
    collector_ns: Count = Field(description="The time that was cut out.")
    whole_script: bool = Field(description="False when only a block of a program was profiled.")
    operations: list[Operation]
    operation: Column = Field(description="Index into operations.")
    advance_ns: Column = Field(alias="step_ns", description="Start, minus the start of the event before.")
    duration_ns: Column
    span: Column = Field(default_factory=empty_column, description="The innermost span around its launch, or -1.")
    launch_ns: Column = Field(default_factory=empty_column, description="When the host asked for it, or -1.")
    call_ns: Column = Field(default_factory=empty_column, description="How long that call held the host, or -1.")
    scopes: list[Scope] = []
    spans: Spans = Field(default_factory=Spans)
    series: list[Series] = Field(default=[], description="Sampled counters, for each GPU that has any.")

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        lengths = {len(self.operation), len(self.advance_ns), len(self.duration_ns)}
        lengths |= {len(column) for column in (self.span, self.launch_ns, self.call_ns) if column}
        if len(lengths) > 1:
            raise ValueError("its columns differ in length")
        if self.operation and max(self.operation) >= len(self.operations):
            raise ValueError("an event names an operation that is not listed")
        if self.operation and min(map(min, (self.operation, self.advance_ns, self.duration_ns))) < 0:
            raise ValueError("a column holds a negative number")
        _check_range(self.span, NONE, len(self.spans.scope), "an event's span")
        _check_range(self.spans.scope, 0, len(self.scopes), "a span's scope")
        return self

    @model_validator(mode="after")
    def _series_have_devices(self) -> Self:
        if len({series.device for series in self.series}) < len(self.series):
            raise ValueError("a device has another series")
        for series in self.series:
            if all(operation.device != series.device for operation in self.operations):
                raise ValueError("a series names a device that has no events")
        return self

    def events(self) -> Iterator[tuple[int, int, int]]:
        """Each event's operation index, start and duration."""
        return zip(self.operation, accumulate(self.advance_ns), self.duration_ns, strict=True)
