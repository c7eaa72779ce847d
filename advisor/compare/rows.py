"""A change while it is judged, with the times and thresholds behind its outcome."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from advisor.compare.alignment import Pair
from advisor.compare.noise import Thresholds, classify, typical
from advisor.compare.policy import Policy
from advisor.knowledge.review_schema import Bias, review_knowledge
from advisor.model.baseline import Baseline, Timed
from advisor.model.review import STEP_TIME, Change, Kind


@dataclass
class Row:
    change: Change
    pair: Pair
    limits: Thresholds
    # The part of its growth that says nothing about the code.
    explained_ns: float = 0
    # What its budget is held against.
    spent_ns: float | None = None
    # The kernels that it adds up.
    members: list["Row"] = field(default_factory=list)

    def worse_without(self, excused_ns: float) -> bool:
        after = [max(0, time - self.explained_ns - excused_ns) for time in self.pair.after]
        return classify(self.pair.before, after, self.limits)[0] == "worse"

    def leave_open(self, reason: str) -> None:
        self.change.outcome, self.change.reason = "unclear", reason

    def explain(self, growth_ns: float, reason: str) -> None:
        """Puts this much of its growth down to the reason, which may leave too little to call it worse."""
        self.explained_ns += growth_ns
        if growth_ns and self.change.outcome == "worse" and not self.worse_without(0):
            self.leave_open(reason)


def _bias(side: Baseline, other: Baseline) -> Bias:
    """The most by which a side can read longer than the other, for the way it was timed."""
    if len(side.timings | other.timings) == 1:
        return Bias()
    biases = [review_knowledge().biases.get(timing, Bias()) for timing in side.timings]
    return Bias(launch_ns=max(bias.launch_ns for bias in biases), share=max(bias.share for bias in biases))


class RowMaker:
    """Applies the policy's thresholds, and the bias between the sides' timing methods."""

    def __init__(self, base: Baseline, head: Baseline, policy: Policy, comparisons: int) -> None:
        self._policy = policy
        self._base_bias, self._head_bias = _bias(base, head), _bias(head, base)
        # Every comparison is another chance of a false alarm, so they share the allowance.
        self._chance = policy.false_alarm_pct / 100 / comparisons

    def _floor_ns(self, launches: float, before_ns: float) -> float:
        """A large change over very many short launches is no noise, unless the policy itself says so."""
        floor_ns = self._policy.least_change * launches
        if "least_change" in self._policy.model_fields_set:
            return floor_ns
        known = review_knowledge()
        return min(
            floor_ns, max(self._policy.least_change * known.many_launches, known.many_launches_share * before_ns)
        )

    def for_gpu(self, kind: Kind, name: str, launches: float = 0, before_ns: float = 0) -> Thresholds:
        policy = self._policy
        tolerance = policy.tolerance(kind, name) or policy.tolerance_pct
        single_run = max(tolerance, policy.single_run_pct)
        floor_ns = self._floor_ns(launches, before_ns)
        return Thresholds(tolerance / 100, single_run / 100, floor_ns, self._chance, single_run / 100)

    def for_host(self, kind: Kind, name: str, launches: float = 1, before_ns: float = 0) -> Thresholds:
        """For times that depend on the host or on other ranks, which are far more erratic than the GPU."""
        tolerance = self._policy.tolerance(kind, name) or self._policy.wall_tolerance_pct
        single_run = max(tolerance, self._policy.single_run_step_pct)
        limits = self.for_gpu(kind, name, launches, before_ns)
        return replace(limits, relative=tolerance / 100, single_run=single_run / 100)

    def step_tolerance(self, kernels: Thresholds) -> float:
        """Where the kernels account for a step's change, theirs, unless the policy gives the step its own."""
        own = self._policy.tolerance("total", STEP_TIME)
        return own / 100 if own else kernels.relative

    def for_wall_time(self, name: str, pair: Pair) -> Thresholds:
        """A whole run's wall time is too erratic for a single run to convince, short of a large gain."""
        limits = self.for_host("total", name)
        if 2 * pair.after_ns >= pair.before_ns:
            return replace(limits, single_run=math.inf)
        return limits

    def row(self, kind: Kind, name: str, pair: Pair, limits: Thresholds, gpu: Pair | None = None) -> Row:
        """`gpu` is the part of the time that is in kernels, if not all is."""
        change = Change(name=name, kind=kind, outcome="added" if pair.after else "removed", in_step=pair.in_step)
        change.base_ns = change.before_ns = pair.before_ns if pair.before else None
        change.head_ns = change.after_ns = pair.after_ns if pair.after else None
        row = Row(change, pair, limits, spent_ns=change.after_ns)
        if pair.before and pair.after:
            change.outcome, change.reason = classify(pair.before, pair.after, limits)
            change.ratio = pair.after_ns / max(1, pair.before_ns)
            if not pair.before_ns and not pair.after_ns:
                change.ratio = 1
            self._allow_for_bias(row, gpu or pair)
        return row

    def _allow_for_bias(self, row: Row, gpu: Pair) -> None:
        reason = "The two timing methods can differ by this much."
        pair, head, base = row.pair, self._head_bias, self._base_bias
        row.explain(head.launch_ns * gpu.head_launches + head.share * gpu.before_ns, reason)
        base_bias_ns = base.launch_ns * gpu.base_launches + base.share * gpu.after_ns
        if base_bias_ns and row.change.outcome == "better":
            before = [max(0, time - base_bias_ns) for time in pair.before]
            if classify(before, pair.after, row.limits)[0] != "better":
                row.leave_open(reason)


def add_steps_left_out(row: Row, head: Baseline, step_ns: Sequence[float]) -> Row:
    """A budget for the whole run covers the steps that the collector used for measuring."""
    if head.step and step_ns and row.spent_ns is not None:
        row.spent_ns += head.step.left_out * typical(step_ns)
    return row


def as_recorded(row: Row, base: Timed | None, head: Timed | None) -> Row:
    row.change.base_ns = typical(base.times_ns) if base else None
    row.change.head_ns = typical(head.times_ns) if head else None
    return row
