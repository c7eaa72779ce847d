"""What the program rules make of a run: each kind of step is judged, and each finding is weighed against them all."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from advisor.analysis.jobs.digest import digest_of
from advisor.analysis.jobs.job import Job
from advisor.analysis.program.batches import batches_of
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.totals import heaviest_lines
from advisor.analysis.program.cost import Changes
from advisor.analysis.program.judged_kind import JudgedKind
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.steps.step import EXIT, NO_REQUESTS, START_UP, StepKind
from advisor.analysis.rules.evaluator import Judgement, Lines
from advisor.analysis.rules.measured import Measurements
from advisor.analysis.sites import users_location
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.job_schema import SERVER
from advisor.knowledge.rule import Rule
from advisor.knowledge.rulebook import Rulebook
from advisor.model.finding import Culprit, Finding
from advisor.model.run import Run

if TYPE_CHECKING:
    from advisor.analysis.memory.footprint import Footprint

_REPORTED = ("warning", "note")


class Program:
    def __init__(
        self,
        run: Run,
        rulebook: Rulebook,
        job: Job | None = None,
        measurements: Measurements | None = None,
        given: Mapping[str, float] | None = None,
        main_kind: str | None = None,
    ) -> None:
        self.measurements = measurements or Measurements()
        self.known = Recording(run, rulebook.assumptions, given, main_kind)
        self._rules = rulebook.for_findings("program")
        if self.known.engine is None:
            engines = {SERVER, *knowledge().serving.engines}
            self._rules = [rule for rule in self._rules if not (rule.fix and rule.fix.keys() <= engines)]
        self.memory_rules = rulebook.for_findings("memory")
        self.job = job or Job((), rulebook.assumptions)
        self.digest = digest_of(self.known)
        self.known.add_facts(self.job.facts_beside(self.digest))
        self._working = [kind for kind in self.known.kinds.outer if self._does_work(kind)]
        # In order, so that a trial is set beside the prediction for the main kind.
        self.kinds: dict[StepKind, JudgedKind] = {}
        for kind in [self.known.main, *self.known.kinds.every]:
            if kind not in self.kinds and (rules := self._rules_for(kind)) is not None:
                self.kinds[kind] = self._judged(kind, rules)
        self.main = self.kinds[self.known.main]
        self.facts = self.main.facts

    @cached_property
    def memory(self) -> "Footprint | None":
        if not self.known.run.memory:
            return None
        from advisor.analysis.memory.footprint import footprint_of

        return footprint_of(self.known)

    def _kernel_ns_beside_warm_up(self, kind: StepKind) -> int:
        """Warm-up and autotuning run the kernels of the steps, which are judged there."""
        events, kinds = self.known.events, self.known.kinds
        if events is None or kinds.autotuned:
            return 0
        own = set(kind.events())
        for step in kinds.passes:
            own.difference_update(step.events)
        return events.time_of(events.launches(own))

    def _does_work(self, kind: StepKind) -> bool:
        """Start-up and exit count as the program's work only where they keep the GPU busier than its steps do."""
        if kind.name == NO_REQUESTS or (kind is not self.known.main and self.known.kinds.only_warms_up(kind)):
            return False
        if kind.name not in (START_UP, EXIT) or kind is self.known.main:
            return True
        steps_ns = sum(other.total_ns for other in self.known.kinds.outer if other.repeats)
        return self._kernel_ns_beside_warm_up(kind) > steps_ns

    def _rules_for(self, kind: StepKind) -> list[Rule] | None:
        """None for a kind that is not judged. A rule that names its kinds is for those alone."""
        # In a trace of graphs' capture, no launch runs.
        if kind is self.known.main and kind.name == START_UP:
            return []
        least_ns = (self.known.constants("least_step_action_share") or 0) * self.work_ns
        is_real = kind.total_ns >= least_ns and (kind.repeats or kind in self._working) and kind.name != NO_REQUESTS
        is_judged = kind is self.known.main or (
            is_real and bool(kind.steps) and not self.known.kinds.only_warms_up(kind)
        )
        rules = [rule for rule in self._rules if (kind.name in rule.kinds if rule.kinds else is_judged)]
        return rules if rules or is_judged else None

    def _judged(self, kind: StepKind, rules: list[Rule]) -> JudgedKind:
        table = self.known.table_of(kind)
        judged = JudgedKind(kind, table, self.known.facts_of(kind, table), self.known.host_slowdown, self.memory)
        judged.judge_all(rules, self.measurements)
        return judged

    @cached_property
    def work_ns(self) -> float:
        """The time of all kinds that do the program's work. Edits are ranked by the share of it that they save."""
        if self.known.events is None:
            return sum(call.a_step * call.facts["call_ns"] for call in self.known.all_calls)
        return sum(kind.total_ns for kind in self._working)

    def _saved_ns(self, kind: StepKind, speedup_in: Callable[[JudgedKind], float]) -> float:
        """A step's simulation covers its inner steps, but a rule may hold only for those."""
        own_ns = 0.0
        if kind in self.kinds:
            own_ns = (kind.total_ns if self.known.events else self.work_ns) * (1 - 1 / speedup_in(self.kinds[kind]))
        inner_ns = sum(self._saved_ns(child, speedup_in) for child in kind.children)
        return own_ns or inner_ns

    def saved_ns(self, changes: Changes) -> float:
        """Over the whole run."""
        return sum(self._saved_ns(kind, lambda own: own.simulation.speedup(changes)) for kind in self._working)

    def _saved_by(self, rule: Rule) -> float:
        def speedup_in(kind: JudgedKind) -> float:
            judgement = kind.judged.get(rule.id)
            return judgement.speedup if judgement and judgement.outcome in _REPORTED else 1

        return sum(self._saved_ns(kind, speedup_in) for kind in self.known.kinds.outer)

    def run_speedup(self, saved_ns: float) -> float:
        run_ns = self.known.kinds.total_ns or self.work_ns
        return round(run_ns / max(1.0, run_ns - saved_ns), 2) if run_ns else 1

    def changes_of(self, rule_id: str) -> Changes | None:
        """In all kinds. None unless a simulation of the edit gave the rule its gain."""
        leading = self._leading.get(rule_id)
        if leading is None or leading.changes_of(rule_id) is None:
            return None
        changes: Changes = {}
        for kind in self.kinds.values():
            changes |= kind.changes_of(rule_id) or {}
        return changes

    def _leading_kind(self, rule: Rule) -> JudgedKind | None:
        """The kind in which the rule's edit saves most. In another than the main one, it must save something."""
        least_ns = (self.facts("least_step_action_share") or 0) * self.work_ns
        savings: dict[JudgedKind, float] = {}
        for kind in self.kinds.values():
            judgement = kind.judged.get(rule.id)
            if judgement and judgement.outcome in _REPORTED:
                saved_ns = kind.kind.total_ns * judgement.saved_share
                is_inner = kind is not self.main and kind.kind not in self.known.kinds.outer
                if kind is self.main or rule.kinds or saved_ns >= least_ns:
                    savings[kind] = 0 if is_inner and savings else saved_ns
        if savings:
            return max(savings, key=savings.__getitem__)
        return next((kind for kind in self.kinds.values() if rule.id in kind.judged), None)

    @cached_property
    def _leading(self) -> dict[str, JudgedKind]:
        return {rule.id: kind for rule in self._rules if (kind := self._leading_kind(rule))}

    @cached_property
    def judged(self) -> list[Judgement]:
        """Each rule's judgement in its leading kind, best first."""
        judged = [kind.judged[rule_id] for rule_id, kind in self._leading.items()]
        return sorted(judged, key=lambda own: (-self._saved_by(own.rule), -own.speedup, own.rule.order))

    def _lines(self, kind: JudgedKind) -> Lines:
        by_line: dict[tuple[str, int], list[Call]] = defaultdict(list)
        for call in kind.table.calls:
            if call.site:
                by_line[call.site.file, call.site.line].append(call)
        lines = []
        for calls in by_line.values():
            if location := users_location(calls[0].site):
                lines.append((location, self.known.facts_of_part(calls, kind.facts)))
        return lines

    def _culprit(self, kind: JudgedKind, rule_id: str) -> Culprit | None:
        """A call that is one among many would mislead, as would one of an optimizer, which are all alike."""
        applied = kind.applied[rule_id]
        worst = applied.worst
        if worst and worst.function and (worst.activity or not kind.judged[rule_id].rule.speedup):
            return Culprit(operator=worst.function, shapes=[], module=None, is_function=True)
        if worst is None or worst.scope is None or worst.phase == "optimizer":
            return None
        shortens_kernels = kind.simulation.factors(worst, applied.changes[worst]).gpu < 1
        least_share = self.facts("culprit_share" if shortens_kernels else "culprit_host_share") or 0
        if applied.weights[worst] < least_share * sum(applied.weights.values()):
            return None
        shapes = [list(shape) for shape in worst.scope.shapes if shape]
        return Culprit(operator=worst.scope.name, shapes=shapes, module="/".join(worst.module) or None)

    def _finding(self, judgement: Judgement) -> Finding:
        rule, kind = judgement.rule, self._leading[judgement.rule.id]
        finding = judgement.finding(None, self._lines(kind) if rule.lines else ())
        finding.kind = kind.kind.name
        if judgement.gain:
            finding.saves_ns = round(self._saved_by(rule))
            finding.run_speedup = self.run_speedup(finding.saves_ns)
            # An edit that pays in a small kind is worth no warning.
            least_share = 1 - 1 / (self.facts("paying_speedup") or 1)
            if kind is not self.main and finding.saves_ns < least_share * self.work_ns:
                finding.severity = "note"
        if rule.edit and not finding.lines:
            finding.lines = heaviest_lines([(call.site, part) for call, part in kind.applied[rule.id].weights.items()])
            finding.call = self._culprit(kind, rule.id)
        finding.batches = batches_of(rule, kind, self.memory)
        if rule.edit and self.memory:
            own_changes = kind.applied[rule.id].changes
            # Another kind may have chosen another batch, and the edit names only this one.
            changes = own_changes if finding.batches else self.changes_of(rule.id) or own_changes
            finding.peak_bytes = self.memory.peak_after(changes)
        if finding.batches:
            # A batch is no one call's fault. The loop that takes it leads to where its size is set.
            loop = users_location(kind.kind.watched.site) if kind.kind.watched else None
            finding.call, finding.lines = None, [loop] if loop else finding.lines[:1]
            for line in finding.lines:
                line.share = None
        return finding

    def findings(self) -> list[Finding]:
        """One for each cause."""
        best: dict[str | None, Judgement] = {}
        for judgement in self.judged:
            if judgement.outcome in _REPORTED:
                best.setdefault(judgement.rule.cause, judgement)
        findings = sorted(map(self._finding, best.values()), key=lambda finding: finding.severity != "warning")
        return self.measurements.completed(findings, self.work_ns, None)

    def blamed_kernels(self, judgement: Judgement, shortened_only: bool) -> set[int]:
        """Those that spend most of their time in launches which the rule's fix would change."""
        kept_share = self.facts("replaced_kernel_share") or 0
        balance: dict[int, float] = defaultdict(float)
        rule = judgement.rule
        for kind in self.kinds.values():
            changes = kind.changes_of(rule.id)
            if changes is None and kind is not self._leading[rule.id]:
                continue
            for call in kind.table.calls:
                if changes is not None:
                    blamed = call in changes
                    if blamed and shortened_only:
                        blamed = kind.simulation.factors(call, changes[call]).gpu < kept_share
                else:
                    own = self.known.facts_of_part([call], kind.facts)
                    blamed = bool(rule.lines and rule.lines.evaluate(rule.lookup(own)))
                for member in call.on_gpu:
                    if member.operation.kernel is not None:
                        time_ns = member.total_ns / call.count * call.a_step * max(1, kind.kind.count)
                        balance[member.operation.kernel] += time_ns if blamed else -time_ns
        return {index for index, time in balance.items() if time > 0}
