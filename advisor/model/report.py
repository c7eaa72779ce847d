"""The conclusions about a run. `explain --format json` prints this model."""

from typing import Literal

from pydantic import Field, InstanceOf

from advisor.model.costs import Costs
from advisor.model.detail import Detail
from advisor.model.finding import Concluded, Finding, Location
from advisor.model.kernel_report import KernelReport
from advisor.model.program_report import ProgramReport
from advisor.model.run import Gap
from advisor.model.trial_report import TrialReport
from advisor.model.what_if import WhatIf


class Overall(Concluded):
    """Utilisation over all kernels that have counters, by label."""

    weighted_by: str
    kernels: int
    percent: dict[str, float]
    level: dict[str, float]


class Outlier(Concluded):
    file: str
    rank: int | None
    gpu_ns: float
    ratio: float = Field(description="Over the median.")
    kernel: str = Field(description="The one that makes most of the difference.")
    throttling: list[str]


class Spread(Concluded):
    """The GPU time of many runs of one program, without communication kernels."""

    runs: int
    median_ns: float
    outliers: list[Outlier]


class Action(Concluded):
    """A finding that pays, weighed against the whole step or run."""

    finding: Finding
    kernel: str | None = Field(description="Null for a finding about the program.")
    speedup: float = Field(description="Of all steps together, or of the run where no step is known.")
    saves_ns: float
    site: Location | None = Field(default=None, description="Where the kernel is launched.")
    instead_of: str | None = Field(description="An earlier action's rule, which would leave this one little to gain.")


# What the recording says of the room that is left. Only `near-limit` is evidence that no edit would pay.
Outlook = Literal[
    "near-limit",  # the GPU is busy, and its work takes little more than its least time
    "gpu-idle",
    "copies",  # much of the time goes to copies that no kernel hides
    "communication",
    "far-from-limit",
    "unknown-card",
    "unknown-work",  # neither shapes nor counters give the least time of most of the work
    "no-timeline",  # the kernels are near their limits, but nothing shows whether the GPU is busy
]


class LaterEdit(Concluded):
    """A finding about the program that pays only once the edits before it have lifted another limit."""

    rule: str
    together: float = Field(description="The speed-up with the actions, this edit and the later ones before it.")


class Plan(Concluded):
    actions: list[Action] = Field(description="Best first.")
    together: float = Field(description="The speed-up with all of them.")
    saves_ns: float
    basis: Literal["predicted", "measured"] = Field(default="predicted", description="Of `together`.")
    run_speedup: float | None = Field(default=None, description="`together` for the whole run, with its start-up.")
    later: list[LaterEdit] = []
    outlook: Outlook = "unknown-work"


class Report(Concluded):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    devices: list[str]
    timing: str
    complete: bool = Field(description="False if the script failed, so that only a part of it was recorded.")
    launches: int
    gpu_ns: float | None
    all_gpu_ns: float | None = Field(description="With the kernels that a selection leaves out.")
    saves_ns: float
    do_first: Plan
    notes: list[str]
    gaps: list[Gap] = Field(description="The kinds of loss that the notes describe.")
    scripts: list[str] = Field(description="The programs that were recorded, where the files name them.")
    collect_more: str | None = Field(description="The command that would collect what unchecked rules need.")
    spread: Spread | None = None
    overall: Overall | None
    program: ProgramReport | None
    kernels: list[KernelReport]
    trials: list[TrialReport] = Field(default=[], description="What 'advisor try' measured.")
    what_if: WhatIf | None = Field(default=None, description="The answer to --on and --batch.")
    costs: InstanceOf[Costs] | None = Field(default=None, exclude=True)
    detail: InstanceOf[Detail] | None = Field(default=None, exclude=True)
