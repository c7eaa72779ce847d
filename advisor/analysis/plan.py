"""Ranks the findings of all levels in one list, and works out what they would give together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from advisor.analysis.outlook import outlook
from advisor.analysis.program.cost import Change, Changes, combined
from advisor.analysis.program.judge import Program
from advisor.analysis.values import Facts
from advisor.model.finding import Finding
from advisor.model.kernel_report import KernelReport
from advisor.model.report import Action, LaterEdit, Plan
from advisor.model.trial_report import TrialReport

_MOST_LATER_EDITS = 2


@dataclass(frozen=True, eq=False)
class _Candidate:
    """`changes` is None where the edit cannot be simulated."""

    finding: Finding
    kernel: KernelReport | None
    saved_share: float
    changes: Changes | None

    @property
    def is_measured_step(self) -> bool:
        return self.kernel is None and self.finding.experiment is not None


def _kernel_changes(program: Program, kernel: KernelReport, speedup: float) -> Changes:
    changes = {}
    for kind in program.kinds.values():
        for call in kind.table.calls:
            own_ns = 0.0
            for member in call.on_gpu:
                if member.kernel and member.kernel.name == kernel.name and member.kernel.identity == kernel.identity:
                    own_ns += member.total_ns
            if own_ns:
                changes[call] = Change(gpu=1 - own_ns / call.gpu_ns * (1 - 1 / speedup))
    return changes


class _Planner:
    def __init__(self, program: Program | None, judged_ns: float, constants: Facts) -> None:
        self._program = program
        self._judged_ns = judged_ns
        has_steps = program is not None and program.known.has_steps
        self._least_share = constants("least_step_action_share" if has_steps else "least_action_share") or 0
        self._most_actions = int(constants("most_actions") or 0)
        self._paying_speedup = constants("paying_speedup") or 1
        self._later_speedup = constants("later_speedup") or 1
        self._alternative_share = constants("alternative_share") or 0

    def of_program(self, finding: Finding) -> _Candidate:
        assert self._program is not None
        share = min(1.0, (finding.saves_ns or 0) / self._judged_ns)
        return _Candidate(finding, None, share, self._program.changes_of(finding.rule))

    def of_kernel(self, kernel: KernelReport) -> _Candidate:
        finding, program = kernel.warnings[0], self._program
        if program is None or program.known.events is None or finding.speedup is None:
            return _Candidate(finding, kernel, min(1.0, (finding.saves_ns or 0) / self._judged_ns), None)
        changes = _kernel_changes(program, kernel, finding.speedup.estimate)
        return _Candidate(finding, kernel, program.saved_ns(changes) / self._judged_ns, changes)

    def _kept_share(self, candidates: Sequence[_Candidate]) -> float:
        """The share of the time that remains after all these edits."""
        changes = combined(candidate.changes for candidate in candidates if candidate.changes is not None)
        kept = 1 - self._program.saved_ns(changes) / self._judged_ns if self._program else 1.0
        in_kernels = 0.0
        for candidate in candidates:
            if candidate.changes is None and candidate.kernel:
                in_kernels += candidate.saved_share
            elif candidate.changes is None:
                kept *= 1 - candidate.saved_share
        # Savings in different kernels add up, but not to more than what the program's edits leave of them.
        return max(kept - in_kernels, kept * (1 - in_kernels) if in_kernels >= kept else 0, 1e-4)

    def _joint_trial(self) -> TrialReport | None:
        return self._program.measurements.together() if self._program else None

    def _together(self, chosen: Sequence[_Candidate]) -> tuple[float, bool]:
        """The share of the time that remains, and whether a trial measured just that."""
        kept = min([self._kept_share(chosen), *(1 - candidate.saved_share for candidate in chosen)])
        measured = [candidate for candidate in chosen if candidate.is_measured_step]
        if not measured:
            return kept, False
        measured_kept = min(1 - candidate.saved_share for candidate in measured)
        joint = self._joint_trial()
        if joint and joint.gains:
            measured_kept = min(measured_kept, 1 / joint.estimate)
        if len(measured) == len(chosen):
            return measured_kept, True
        # The other edits bring what they are predicted to bring on top of the measured ones.
        further = min(1.0, self._kept_share(chosen) / self._kept_share(measured))
        return min([measured_kept * further, *(1 - candidate.saved_share for candidate in chosen)]), False

    def _rival_for_memory(self, candidate: _Candidate, earlier: Sequence[_Candidate]) -> str | None:
        """Edits that each fit may not fit together."""
        memory = self._program.memory if self._program else None
        growing = [own for own in earlier if own.changes and own.finding.peak_bytes]
        if memory is None or not growing or not candidate.changes:
            return None
        if not memory.rules_out(combined(own.changes or {} for own in (*growing, candidate))):
            return None
        return max(growing, key=lambda own: own.finding.peak_bytes or 0).finding.rule

    def _adds_little(self, candidate: _Candidate, earlier: Sequence[_Candidate]) -> bool:
        further_share = 1 - self._kept_share([*earlier, candidate]) / self._kept_share(earlier)
        return further_share < self._alternative_share * candidate.saved_share

    def _alternative(self, candidate: _Candidate, earlier: Sequence[_Candidate]) -> str | None:
        joint = self._joint_trial()
        if rival := self._rival_for_memory(candidate, earlier):
            return rival
        for other in earlier:
            if joint and candidate.is_measured_step and other.is_measured_step:
                further_share = 1 - 1 / joint.estimate / (1 - other.saved_share) if joint.gains else 0
                return other.finding.rule if further_share < self._alternative_share * candidate.saved_share else None
            if candidate.changes is None or other.changes is None or not self._adds_little(candidate, [other]):
                continue
            # An edit to other calls only met the next limit there, which a third edit may have lifted.
            if candidate.changes.keys() & other.changes.keys() or self._adds_little(candidate, earlier):
                return other.finding.rule
        return None

    def _can_follow(self, candidate: _Candidate, earlier: Sequence[_Candidate]) -> bool:
        is_predicted = bool(candidate.changes) and candidate.kernel is None and not candidate.finding.experiment
        return is_predicted and not candidate.finding.optional and not self._rival_for_memory(candidate, earlier)

    def _later(
        self, chosen: Sequence[_Candidate], notes: Sequence[_Candidate], listed: Sequence[_Candidate]
    ) -> list[LaterEdit]:
        """A faster GPU gains nothing while the host limits the step, but it may once the host no longer does."""
        if not chosen or any(candidate.changes is None or candidate.finding.experiment for candidate in chosen):
            return []
        made, later = list(chosen), list[LaterEdit]()
        while len(later) < _MOST_LATER_EDITS:
            # One that adds little after the chosen edits needs another limit lifted first.
            others = [*notes, *listed] if later else notes
            fitting = [other for other in others if other not in made and self._can_follow(other, made)]
            best = min(fitting, key=lambda other: self._kept_share([*made, other]), default=None)
            if best is None or self._kept_share(made) < self._paying_speedup * self._kept_share([*made, best]):
                break
            made.append(best)
            later.append(LaterEdit(rule=best.finding.rule, together=round(1 / self._kept_share(made), 2)))
        return later if self._kept_share(chosen) >= self._later_speedup * self._kept_share(made) else []

    def plan(self, candidates: list[_Candidate], notes: Sequence[_Candidate]) -> Plan:
        paying = [candidate for candidate in candidates if candidate.saved_share > self._least_share]
        paying = sorted(paying, key=lambda candidate: -candidate.saved_share)[: self._most_actions]
        actions = []
        chosen: list[_Candidate] = []
        for candidate in paying:
            instead_of = self._alternative(candidate, chosen)
            if instead_of is None:
                chosen.append(candidate)
            actions.append(
                Action(
                    finding=candidate.finding,
                    kernel=candidate.kernel.name if candidate.kernel else None,
                    speedup=round(1 / max(1e-4, 1 - candidate.saved_share), 2),
                    saves_ns=round(candidate.saved_share * self._judged_ns),
                    site=candidate.kernel.site if candidate.kernel else None,
                    instead_of=instead_of,
                )
            )
        kept, is_measured = self._together(chosen)
        return Plan(
            actions=actions,
            together=round(1 / max(1e-4, kept), 2),
            saves_ns=round((1 - kept) * self._judged_ns),
            basis="measured" if is_measured else "predicted",
            later=self._later(chosen, notes, paying),
            run_speedup=self._program.run_speedup((1 - kept) * self._judged_ns) if self._program else None,
        )


def _one_for_each_edit(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    """A kernel is judged in each of its launch shapes, but edited once."""
    merged: dict[object, _Candidate] = {}
    for candidate in candidates:
        edit = candidate.kernel and candidate.kernel.name, candidate.finding.rule
        if first := merged.get(edit):
            changes = None if first.changes is None else combined([first.changes, candidate.changes or {}])
            candidate = replace(first, saved_share=first.saved_share + candidate.saved_share, changes=changes)
        merged[edit] = candidate
    return list(merged.values())


def plan(
    program: Program | None, findings: Sequence[Finding], kernels: Sequence[KernelReport], constants: Facts
) -> Plan:
    """`findings` are the program's."""
    kernel_ns = sum(kernel.total_ns or 0 for kernel in kernels)
    judged_ns = program.work_ns if program else 0
    if program is None or not program.known.has_steps:
        judged_ns = max(judged_ns, kernel_ns)
    if not judged_ns:
        return Plan(actions=[], together=1, saves_ns=0)
    planner = _Planner(program, judged_ns, constants)
    flawed = sorted(
        (kernel for kernel in kernels if kernel.warnings), key=lambda kernel: -(kernel.warnings[0].saves_ns or 0)
    )
    candidates = [planner.of_program(finding) for finding in findings if finding.severity == "warning"]
    candidates += _one_for_each_edit(map(planner.of_kernel, flawed[: 4 * int(constants("most_actions") or 0)]))
    notes = [planner.of_program(finding) for finding in findings if finding.severity == "note" and finding.speedup]
    return planner.plan(candidates, notes).model_copy(update={"outlook": outlook(program, kernels, constants)})
