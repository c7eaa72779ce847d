"""Lets measurements overrule predictions: a trial confirms a rule's advice, withdraws it, or adds a finding."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from advisor.analysis.rules.evaluator import Judged, Judgement
from advisor.analysis.rules.gain import Gain
from advisor.knowledge.catalogue import knowledge
from advisor.model.finding import Finding
from advisor.model.trial import KernelShape
from advisor.model.trial_report import TrialReport

if TYPE_CHECKING:
    from advisor.knowledge.experiment_schema import Experiment


def _best(trials: Sequence[TrialReport]) -> TrialReport | None:
    return max(trials, key=lambda trial: trial.estimate, default=None)


def _definitions(trial: TrialReport) -> list["Experiment"]:
    """A run file may name experiments that this version lacks."""
    known = knowledge().trying.experiments
    return [known[name] for name in trial.experiments if name in known]


def _is_the_whole_advice(trial: TrialReport) -> bool:
    return any(not experiment.partial for experiment in _definitions(trial))


def _deciding(judgement: Judgement, trials: Sequence[TrialReport]) -> TrialReport | None:
    """A part of the advice decides only if it brings what was predicted for the whole."""
    predicted_low = judgement.gain.speedup.low if judgement.gain else 0
    paying = [trial for trial in trials if trial.verdict == "pays"]
    if confirming := [trial for trial in paying if _is_the_whole_advice(trial) or trial.estimate >= predicted_low]:
        return _best(confirming)
    whole = [trial for trial in trials if _is_the_whole_advice(trial) and trial.verdict != "failed"]
    return _best(whole) if all(trial.refutes for trial in whole) else None


def _own_finding(trial: TrialReport, total_ns: float | None) -> Finding:
    name, definitions = "+".join(trial.experiments), _definitions(trial)
    return Finding(
        rule=name,
        cause=name,
        severity="warning",
        speedup=trial.speedup,
        saves_ns=None if total_ns is None else round(total_ns * (1 - 1 / trial.estimate)),
        changes_numbers=trial.results == "close" or any(experiment.changes_numbers for experiment in definitions),
        says=" ".join(experiment.about for experiment in definitions),
        fix=" ".join(edit.words for edit in trial.edits),
        experiment=name,
    )


class Measurements:
    """The trials of one run. Where `kernel` is None, the program is meant."""

    def __init__(self, trials: Sequence[TrialReport] = ()) -> None:
        self.trials = [trial.model_copy() for trial in trials]

    def _of(self, kernel: KernelShape | None) -> list[TrialReport]:
        return [trial for trial in self.trials if trial.shape == kernel]

    def together(self) -> TrialReport | None:
        """The program's winners, measured in one run."""
        return _best([trial for trial in self._of(None) if len(trial.edits) > 1 and trial.gains])

    def overrule(self, judgement: Judgement, kernel: KernelShape | None = None) -> Judgement:
        rule = judgement.rule
        if not (self.trials and judgement.fired) or judgement.out_of_reach or judgement.silenced_by:
            return judgement
        trials = [trial for trial in self._of(kernel) if len(trial.edits) == 1]
        trials = [trial for trial in trials if trial.experiments[0] in rule.experiments]
        predicted = judgement.gain.speedup if judgement.gain else None
        best = _best([trial for trial in trials if trial.verdict != "wrong-results"])
        for trial in trials:
            if trial.rule is None:
                trial.rule = rule.id
                # Beside each of many variants, the prediction would read as one for that variant.
                if (trial is best and trial.gains) or _is_the_whole_advice(trial):
                    trial.predicted = predicted
        deciding = _deciding(judgement, trials)
        if deciding is None or deciding.speedup is None:
            return judgement
        gain = Gain(deciding.speedup)
        return replace(judgement, gain=gain, relief=None, together_with=None, trial=deciding, predicted=predicted)

    def overrule_kernel(self, judged: Judged, kernel: KernelShape) -> Judged:
        if not self._of(kernel):
            return judged
        rules = [self.overrule(judgement, kernel) for judgement in judged.rules]
        measured = {judgement.rule.id for judgement in rules if judgement.trial}
        if not measured:
            return judged
        withdrawn = {judgement.rule.id for judgement in rules if judgement.withdrawn}
        for index, judgement in enumerate(rules):
            if judgement.silenced_by in withdrawn:
                rules[index] = self.overrule(replace(judgement, silenced_by=None), kernel)
        rules.sort(key=lambda judgement: (not judgement.pays, -judgement.speedup))
        # Each step of a path builds on the predictions before it.
        path = [] if any(step.rule.id in measured for step in judged.path) else judged.path
        return replace(judged, rules=rules, path=path)

    def completed(self, findings: list[Finding], total_ns: float | None, kernel: KernelShape | None) -> list[Finding]:
        """With a finding for each edit that pays although no rule stands for it."""
        paying = [trial for trial in self._of(kernel) if trial.verdict == "pays"]
        covered = {finding.experiment for finding in findings}
        added = []
        for trial in sorted(paying, key=lambda trial: -trial.estimate):
            # The user's own patch is no advice, and a kernel's edit has its finding with the kernel.
            is_advice = kernel is not None or any(one.scope == "program" for one in _definitions(trial))
            if is_advice and len(trial.edits) == 1 and trial.experiments[0] not in covered:
                covered.add(trial.experiments[0])
                added.append(_own_finding(trial, total_ns))
        # The program's winners together are the plan's sum. A kernel's are one more edit to choose.
        best = _best(paying)
        if kernel and best and len(best.edits) > 1:
            added.append(_own_finding(best, total_ns))
        if not added:
            return findings

        def rank(finding: Finding) -> tuple[bool, float]:
            return finding.severity != "warning", -finding.speedup.estimate if finding.speedup else 0

        return sorted([*findings, *added], key=rank)
