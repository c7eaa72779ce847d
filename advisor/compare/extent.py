"""A step that had to be found may hold three iterations on one side and one on the other."""

import statistics
from collections.abc import Sequence
from typing import TypeVar

from advisor.compare.noise import typical
from advisor.knowledge.review_schema import review_knowledge
from advisor.model.baseline import Baseline, Step, Timed

Work = TypeVar("Work", bound=Timed)


def agreed(ratios: Sequence[float]) -> float:
    """The ratio nearest to 1 that most of them reach."""
    if not ratios:
        return 1
    low, high = statistics.median_low(ratios), statistics.median_high(ratios)
    return low if low > 1 else min(high, 1)


def step_factor(base: Baseline, head: Baseline) -> float | None:
    """How many of the base's steps make one of the head's. None if their steps do not compare."""
    if base.step is None or head.step is None:
        return None
    if base.step.found_by == head.step.found_by != "repetition":
        return 1
    ratios = []
    shared_ns, on_one_side = 0.0, False
    for name in base.kernels.keys() & head.kernels.keys():
        before, after = base.kernels[name].step_launches, head.kernels[name].step_launches
        if before and after:
            ratios.append(after / before)
            shared_ns += typical(base.kernels[name].step_ns or [0])
        elif before or after:
            outside_steps = (head if before else base).kernels[name]
            on_one_side |= outside_steps.launches >= review_knowledge().loop_launches
    other_extent = review_knowledge().other_extent
    if ratios and min(ratios) < other_extent and max(ratios) > 1 / other_extent:
        return 1
    # A kernel that loops on both sides, but in one side's step only, puts the two steps in different loops.
    if on_one_side or (ratios and shared_ns < typical(base.step.kernels_ns) / 2):
        return None
    return agreed(ratios)


def _scaled_work(work: Work, factor: float) -> Work:
    step_ns = [time * factor for time in work.step_ns]
    return work.model_copy(update={"step_launches": work.step_launches * factor, "step_ns": step_ns})


def _scaled_step(step: Step, factor: float) -> Step:
    changes: dict[str, object] = {"count": max(1, round(step.count / factor)), "calm_ns": step.calm_ns * factor}
    for field in ("time_ns", "kernels_ns", "idle_ns", "quartiles_ns"):
        changes[field] = [time * factor for time in getattr(step, field)]
    for field in ("idle_by_activity", "waits"):
        changes[field] = {key: amount * factor for key, amount in getattr(step, field).items()}
    return step.model_copy(update=changes)


def with_longer_step(side: Baseline, factor: float) -> Baseline:
    """As if each of its steps held that many iterations."""
    if side.step is None or factor == 1:
        return side
    changes: dict[str, object] = {"step": _scaled_step(side.step, factor)}
    if side.copies:
        changes["copies"] = _scaled_work(side.copies, factor)
    for group in ("kernels", "regions", "operators", "modules"):
        changes[group] = {name: _scaled_work(work, factor) for name, work in getattr(side, group).items()}
    return side.model_copy(update=changes)
