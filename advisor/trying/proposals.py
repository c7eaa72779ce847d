"""Chooses the experiments to run: those that the findings' rules name, and those that were asked for."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from advisor.analysis.frameworks import NATIVE, framework_of_run
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.experiment_schema import Experiment
from advisor.knowledge.rulebook import Rulebook
from advisor.model.finding import Speedup
from advisor.model.kernel_report import KernelReport
from advisor.model.program_report import ProgramReport
from advisor.model.report import Report
from advisor.model.run import Run
from advisor.model.trial import KernelShape
from advisor.model.trial_plan import Proposal

# For each experiment, the rule that calls for it and its prediction.
Reasons = dict[str, tuple[str | None, Speedup | None]]


@dataclass(frozen=True)
class Wishes:
    """Experiments that the user named, each with its value or None. With `only`, no others run."""

    named: Mapping[str, int | None] = field(default_factory=dict)
    only: bool = False


def _values(experiment: Experiment, facts: Mapping[str, float], wished: int | None) -> list[int | None]:
    if wished is not None:
        return [wished]
    known = {**facts, "host_cores": len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1}
    results = [expression.evaluate(known.get) for expression in experiment.values]
    candidates = list(dict.fromkeys(int(value) for value in results if value is not None and value >= 1))
    values: list[int | None] = []
    for value in candidates if experiment.values else [None]:
        holds = experiment.when.evaluate({**known, "value": value}.get) if experiment.when else None
        if holds is None or holds:
            values.append(value)
    return values


def _family_share(program: ProgramReport, family: str) -> float:
    times = {total.name: total.gpu_ns if total.step_ns is None else total.step_ns for total in program.families}
    return times.get(family, 0) / (sum(times.values()) or 1)


class Proposer:
    def __init__(
        self, run: Run, report: Report, rulebook: Rulebook, wishes: Wishes, editable: Mapping[str, str] | None
    ) -> None:
        """`editable` has the framework of each kernel whose source is at hand. None leaves that to be inferred."""
        self._editable = editable
        self.on_request: list[str] = []
        self._run = run
        self._report = report
        self._rulebook = rulebook
        self._wishes = wishes
        self._method, self._experiments = knowledge().trying.method, knowledge().trying.experiments

    def _add(self, reasons: Reasons, rule_id: str, predicted: Speedup | None) -> None:
        if predicted is None or predicted.estimate >= self._method.least_predicted:
            for name in self._rulebook.named(rule_id).experiments:
                reasons.setdefault(name, (rule_id, predicted))

    def _loaded_frameworks(self) -> list[str]:
        versions = self._run.origin.versions
        return [name for name, framework in knowledge().frameworks.items() if framework.package in versions]

    def _proposals(
        self, reasons: Reasons, framework: str | None, facts: Mapping[str, float], kernel: KernelShape | None
    ) -> Iterator[Proposal]:
        named = self._wishes.named
        for name in dict.fromkeys([*reasons, *named]):
            experiment = self._experiments[name]
            # A program may use several frameworks, and the user knows which.
            frameworks = {framework, *(self._loaded_frameworks() if name in named and not kernel else ())}
            is_in_scope = experiment.scope == ("kernel" if kernel else "program")
            fits = is_in_scope and not frameworks.isdisjoint(experiment.frameworks)
            is_forbidden = experiment.changes_numbers and not self._rulebook.change_numbers
            if not fits or (name not in named and (self._wishes.only or is_forbidden)):
                continue
            if experiment.on_request and name not in named:
                self.on_request.append(name)
                continue
            rule, predicted = reasons.get(name, (None, None))
            for value in _values(experiment, facts, named.get(name)):
                words = experiment.edit.render({**facts, "value": value}.get)
                yield Proposal(
                    experiment=name,
                    value=value,
                    words=words,
                    kernel=kernel,
                    rule=rule,
                    predicted=predicted,
                    was_asked_for=name in named,
                )

    def for_program(self) -> list[Proposal]:
        program = self._report.program
        if program is None:
            return []
        reasons: Reasons = {}
        for finding in program.findings:
            self._add(reasons, finding.rule, finding.speedup)
        for name, experiment in self._experiments.items():
            guess = experiment.unprompted
            if guess and experiment.partial:  # its own signs say whether it is the way to follow a rule
                reasons.pop(name, None)
            if guess and (guess.family is None or _family_share(program, guess.family) >= guess.share):
                reasons.setdefault(name, (None, None))
        return list(self._proposals(reasons, framework_of_run(self._run), program.facts, None))

    def _framework_of(self, kernel: KernelReport) -> str | None:
        if self._editable is not None:
            return self._editable.get(kernel.name)
        # In a PyTorch program, a library's kernel that we do not know looks like Triton's, but has no source lines.
        if kernel.framework != NATIVE and kernel.source:
            return kernel.framework
        return "cupy" if "cupy" in self._run.origin.versions else None

    def _is_worth_trying(self, kernel: KernelReport) -> bool:
        if kernel.library or self._framework_of(kernel) is None or kernel.grid is None or kernel.block is None:
            return False
        is_set_up = kernel.per_step is not None and not kernel.per_step.launches
        least_ns = self._method.least_kernel_share * (self._report.gpu_ns or 0)
        return not is_set_up and (kernel.total_ns or 0) >= least_ns

    def _for_kernel(self, kernel: KernelReport) -> Iterator[Proposal]:
        reasons: Reasons = {}
        for finding in kernel.findings:
            self._add(reasons, finding.rule, finding.speedup)
        # Where counters are missing, a trial can answer what a rule could not.
        for rule_id in (*(step.rule for step in kernel.path), *(unchecked.rule for unchecked in kernel.unchecked)):
            self._add(reasons, rule_id, None)
        return self._proposals(reasons, self._framework_of(kernel), kernel.facts, KernelShape.of(kernel))

    def own_kernels(self) -> list[KernelReport]:
        """Those that the user can edit, and whose time matters."""
        by_shape: dict[KernelShape, KernelReport] = {}
        for kernel in filter(self._is_worth_trying, self._report.kernels):
            by_shape.setdefault(KernelShape.of(kernel), kernel)
        return list(by_shape.values())[: self._method.most_kernels]

    def for_kernels(self) -> list[Proposal]:
        return [proposal for kernel in self.own_kernels() for proposal in self._for_kernel(kernel)]
