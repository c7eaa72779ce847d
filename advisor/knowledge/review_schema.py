"""The contents of knowledge/review.yaml, which explains each field."""

from functools import cache
from typing import Literal

from advisor.knowledge.catalogue import FOLDER
from advisor.knowledge.definition import Definition, load
from advisor.model.step_report import HostActivity


class Bias(Definition):
    launch_ns: float = 0
    share: float = 0


class ProgramCause(Definition):
    costs: Literal["kernels", "copies", "host", "work"] | None = None
    lost_types: list[str] = []
    idle_during: HostActivity | None = None
    new: str | None = None
    grown: str | None = None


class ReviewKnowledge(Definition):
    biases: dict[str, Bias]
    coarse_timings: list[str]
    longest_unseen_ns: float
    loop_launches: int
    loop_slack: float
    other_extent: float
    agreeing_share: float
    draw_errors: float
    draw_share: float
    other_batch: float
    load_kinds: list[str]
    flat_kinds: list[str]
    stall_ratio: float
    line_sample_spread: float
    line_errors: float
    other_host_ratio: float
    other_host_slack: float
    least_memory_bytes: float
    least_outside_share: float
    stray_ratio: float
    stray_share: float
    foreign_kernels: int
    vanished_share: float
    undecided_ratio: float
    undecided_tolerances: float
    felt_share: float
    replaced_share: float
    many_launches: int
    many_launches_share: float
    other_flops: float
    cause_share: float
    cause_overshoot: float
    new_flaw_share: float
    causes_before_a_line: list[str]
    program_causes: dict[str, ProgramCause]


@cache
def review_knowledge() -> ReviewKnowledge:
    return load(FOLDER / "review.yaml", ReviewKnowledge)
