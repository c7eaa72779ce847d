"""One row of the table of calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from advisor.analysis.kernel_names import NameTraits, traits_of
from advisor.analysis.program.operator_needs import Needs, needs_of
from advisor.knowledge.operator_schema import NumberType
from advisor.model.run import Kernel
from advisor.model.step_report import Family, HostActivity, Phase
from advisor.model.stored import CallSite
from advisor.model.timeline import GPU_KINDS, Operation, Scope

# The `function` of the host's time in cuDNN, before a convolution of a new size.
CONVOLUTION_PLANS = "cuDNN's planning"


@dataclass
class Member:
    """One kernel, copy or wait inside a call."""

    operation: Operation
    kernel: Kernel | None
    count: int = 0
    total_ns: float = 0

    @cached_property
    def name(self) -> NameTraits | None:
        return traits_of(self.kernel.name) if self.kernel else None


@dataclass(eq=False)
class Call:
    """The calls of one operator with the same arguments, from one line and module, or else an activity of the host.

    Without operator records, each event is a call. `facts` describe the mean one; a missing fact is unknown.
    """

    scope: Scope | None = None
    phase: Phase | None = None
    module: tuple[str, ...] = ()
    site: CallSite | None = None
    count: int = 0
    members: dict[int, Member] = field(default_factory=dict)
    activity: HostActivity | None = None
    outer_operator: str | None = None  # the one that the program called, such as aten::linear around aten::addmm
    function: str | None = None  # the library's function that the user's line called, where it takes much time
    a_step: float = 0  # how often it is made in the mean step
    facts: dict[str, float] = field(default_factory=dict)

    @cached_property
    def on_gpu(self) -> list[Member]:
        """The one with the most time first."""
        members = [member for member in self.members.values() if member.operation.kind in GPU_KINDS]
        return sorted(members, key=lambda member: -member.total_ns)

    @cached_property
    def gpu_ns(self) -> float:
        return sum(member.total_ns for member in self.on_gpu)

    @cached_property
    def main_kernel(self) -> NameTraits | None:
        """A convolution can spend more time converting its layout than convolving."""
        names = [member.name for member in self.on_gpu if member.name]
        return min(names, key=lambda name: name.family == "layout", default=None)

    @cached_property
    def needs(self) -> Needs:
        if self.scope is None:
            return Needs()
        kernel_type = self.main_kernel.number_type if self.main_kernel else None
        return needs_of(self.scope, "fp32" if kernel_type == "tf32" else kernel_type)

    @cached_property
    def family(self) -> Family:
        kernel = self.main_kernel
        if kernel is None:
            crosses_link = any(member.operation.direction in ("to_device", "to_host") for member in self.on_gpu)
            return "transfer" if crosses_link else "copy"
        if kernel.family == "communication":
            return "communication"
        if self.phase == "optimizer" and self.needs.family != "product":
            return "optimizer"
        return self.needs.family or kernel.family

    @cached_property
    def number_type(self) -> NumberType | None:
        """What the arithmetic ran in. Only the kernel's name tells TF32 from FP32."""
        kernel_type = self.main_kernel.number_type if self.main_kernel else None
        stored = self.needs.number_type
        if stored is None or (stored in ("fp32", "complex64") and kernel_type == "tf32"):
            return kernel_type
        return stored


class Occurrence(NamedTuple):
    """One time that a call was made."""

    call: Call
    events: list[int]


Annotations = Iterator[tuple[Occurrence, dict[str, float]]]
