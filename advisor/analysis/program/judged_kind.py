"""What the program rules make of one kind of step."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from advisor.analysis.program import edits
from advisor.analysis.program.calls.table import CallTable
from advisor.analysis.program.cost import Changes
from advisor.analysis.program.edits import Applied
from advisor.analysis.program.simulation import Simulation
from advisor.analysis.program.step_facts import StepFacts
from advisor.analysis.program.steps.step import StepKind
from advisor.analysis.rules.evaluator import Judgement, judge, weigh
from advisor.analysis.rules.measured import Measurements
from advisor.knowledge.expression import Value
from advisor.knowledge.rule import Rule

if TYPE_CHECKING:
    from advisor.analysis.memory.footprint import Footprint

_EDIT_SPEEDUP = "edit_speedup"
_NO_ROOM = "a lack of memory"


class JudgedKind:
    def __init__(
        self,
        kind: StepKind,
        table: CallTable,
        facts: StepFacts,
        host_slowdown: float = 1,
        memory: "Footprint | None" = None,
    ) -> None:
        self.kind = kind
        self.table = table
        self.facts = facts
        self.simulation = Simulation(table, facts, host_slowdown, kind.timed_ns)
        facts.give("step_unprofiled_ns", self.simulation.before.time_ns if table.stretches else None)
        facts.give("step_host_slowdown", self.simulation.host_slowdown)
        self._memory = memory
        if memory and kind.repeats:
            facts.give("memory_largest_batch", memory.largest_batch_of(kind))
        self.applied: dict[str, Applied] = {}
        self.judged: dict[str, Judgement] = {}

    def _is_simulated(self, judgement: Judgement) -> bool:
        speedup = judgement.rule.speedup
        if judgement.rule.edit is None or speedup is None:
            return False
        value = speedup.evaluate(judgement.lookup)
        return value is not None and value == judgement.lookup(_EDIT_SPEEDUP)

    def changes_of(self, rule_id: str) -> Changes | None:
        """None unless the rule holds here, and a simulation of its edit gave it its gain."""
        judgement = self.judged.get(rule_id)
        if judgement and judgement.fired and self._is_simulated(judgement):
            return self.applied[rule_id].changes
        return None

    def _next_limit(self, changes: Changes) -> str | None:
        if not self.table.repeats:
            return None
        after = self.simulation.after(changes)
        if after.gpu_ns >= (self.facts("busy_gpu_share") or 0) * after.time_ns:
            return None
        if after.waits_for_workers and not any(call.activity == "loading" for call in changes):
            return "the number of loader workers"
        factors = [self.simulation.factors(call, change) for call, change in changes.items()]
        relieves_host = any(own.host < 1 for own in factors)
        keeps_kernels = all(own.gpu == 1 for own in factors)
        return "the host's other work" if relieves_host and keeps_kernels else "the host"

    def judge(self, rule: Rule) -> Judgement:
        """The rule sees its edit's sums for a step, and the facts of the call that carries most of the flaw."""
        if rule.edit is None:
            return judge(rule, self.facts)
        applied = self.applied[rule.id] = edits.apply(rule, rule.edit, self.table.calls, self.facts)
        beside_worst = self.facts.of_call(applied.worst)

        @cache
        def speedup() -> Value:
            if applied.is_known and self.simulation.can_price(applied.changes):
                return self.simulation.speedup(applied.changes)
            return None

        def find(name: str) -> Value:
            if name == _EDIT_SPEEDUP:
                return self.facts(name) or speedup()
            return beside_worst(name)

        judgement = judge(rule, self.facts, rule.lookup(find, applied.sums))
        if judgement.fired and self._memory and self._memory.rules_out(applied.changes):
            return replace(judgement, fired=False, gain=None, silenced_by=_NO_ROOM)
        if judgement.gain and self._is_simulated(judgement):
            return replace(judgement, gain=replace(judgement.gain, next_limit=self._next_limit(applied.changes)))
        return judgement

    def judge_all(self, rules: Iterable[Rule], measurements: Measurements) -> None:
        judged = weigh(measurements.overrule(self.judge(rule)) for rule in rules)
        self.judged = {judgement.rule.id: judgement for judgement in judged}
