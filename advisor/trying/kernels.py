"""Tries the kernels' edits in one process, or in a new one after each that fails, and then each kernel's winners."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from advisor.knowledge.catalogue import knowledge
from advisor.model.identity import KernelId
from advisor.model.trial import Difference, KernelShape, Trial, TriedEdit
from advisor.model.trial_plan import Proposal
from advisor.model.trial_report import TrialReport
from advisor.progress import Progress
from advisor.trying import variants
from advisor.trying.messages import Failed, KernelEdit, Kernels, NotApplicableError, Target, TimedVariant
from advisor.trying.program_edits import with_keywords
from advisor.trying.search import Search
from advisor.trying.source import Change, diff_of
from advisor.trying.variants import Variant
from advisor.wording import plural


def symbol_of(name: str) -> str:
    """The function's name as its source spells it."""
    return KernelId(name, None, None, None, ()).symbol.partition("<")[0]


def _patches_of(proposals: Sequence[Proposal]) -> tuple[KernelEdit, ...]:
    patches = []
    for proposal in proposals:
        [way] = knowledge().trying.experiments[proposal.experiment].ways
        patches.append(KernelEdit(proposal.experiment, way.action, way.arguments, proposal.value))
    return tuple(patches)


def _winners(tried: Sequence[tuple[Proposal, TrialReport]]) -> list[Proposal]:
    """The best value of each experiment that gains, best first."""
    best: dict[str, Proposal] = {}
    for proposal, report in sorted(tried, key=lambda pair: -pair[1].estimate):
        if report.gains:
            best.setdefault(proposal.experiment, proposal)
    return list(best.values())


class KernelSearch:
    def __init__(self, search: Search, proposals: Sequence[Proposal], launches: Mapping[KernelShape, int]) -> None:
        self._search = search
        self._launches = launches
        self._variants = [[proposal] for proposal in proposals]
        self._outcomes: dict[int, TimedVariant | Failed] = {}

    def trials(self) -> list[Trial]:
        """What has been measured so far."""
        return [self._trial(number) for number in range(len(self._variants))]

    def _trial(self, number: int) -> Trial:
        proposals, outcome = self._variants[number], self._outcomes.get(number, Failed("not-run"))
        edits = []
        for proposal in proposals:
            edits.append(TriedEdit(experiment=proposal.experiment, value=proposal.value, words=proposal.words))
        trial = Trial(edits=edits, kernel=proposals[0].kernel)
        if isinstance(outcome, Failed):
            trial.failure, trial.message = outcome
            return trial
        keeps_source, place = self._search.keeps_source, outcome.place
        for edit in edits:
            edit.words = f"{edit.words} {outcome.details.get(edit.experiment, '')}".strip()
            edit.site = (
                variants.call_site(self._search.runner.real(place.file), place.line, keeps_source) if place else None
            )
        trial.plain_ns = [round(time) for time in outcome.plain_ns]
        trial.edited_ns = [round(time) for time in outcome.edited_ns]
        for name, (edited, plain) in outcome.differences.items():
            trial.differences.append(Difference(of=name, edited=edited, plain=plain))
        if keeps_source and (changes := self._changes(outcome)):
            trial.diff, trial.diff_ran = diff_of(changes), True
        return trial

    def _changes(self, outcome: TimedVariant) -> list[Change]:
        """The variant as an edit to the launching file, where the whole of it can be written there."""
        if outcome.place is None:
            return []
        with suppress(NotApplicableError):
            source = self._search.sources[outcome.place.file]
            if outcome.sources:
                return source.inside_text(*outcome.sources)
            call = source.call_at(outcome.place)
            if call and outcome.keywords and isinstance(call.func, ast.Subscript):  # as in kernel[grid](...)
                return with_keywords(source, call, outcome.keywords)
        return []

    def as_edits(self, least_saving_ns: float) -> list[Variant]:
        """Each kernel's best variant that is a diff, if the program as a whole could notice it."""
        best: dict[KernelShape | None, Variant] = {}
        trials = [
            (trial, self._search.assess(trial), self._outcomes.get(number))
            for number, trial in enumerate(self.trials())
        ]
        for trial, report, outcome in sorted(trials, key=lambda entry: -entry[1].estimate):
            if not (report.gains and trial.kernel and isinstance(outcome, TimedVariant) and outcome.is_general):
                continue
            saving_ns = self._launches[trial.kernel] * ((report.plain_ns or 0) - (report.edited_ns or 0))
            if saving_ns >= least_saving_ns and (changes := self._changes(outcome)):
                best.setdefault(trial.kernel, Variant(trial.edits, changes, at_launches=trial.differences))
        return list(best.values())

    def _pending(self) -> list[int]:
        return [number for number in range(len(self._variants)) if number not in self._outcomes]

    def _task(self, numbers: list[int]) -> Kernels:
        by_kernel: dict[KernelShape | None, dict[int, tuple[KernelEdit, ...]]] = defaultdict(dict)
        for number in numbers:
            by_kernel[self._variants[number][0].kernel][number] = _patches_of(self._variants[number])
        targets = []
        for kernel, patches in by_kernel.items():
            assert kernel and kernel.grid and kernel.block
            targets.append(Target(symbol_of(kernel.name), kernel.grid, kernel.block, self._launches[kernel], patches))
        method = knowledge().trying.method
        return Kernels(tuple(targets), method.kernel_rounds, method.variant_s)

    def _run_process(self, pending: list[int]) -> Failed:
        search, method = self._search, knowledge().trying.method
        search.tell(f"trying {plural(len(pending), 'variant')} of kernels")
        quiet_s = max(method.least_limit_s, method.patience * search.run_s)
        with Progress("trying kernels") as progress:

            def deliver(number: int, outcome: TimedVariant | Failed) -> None:
                self._outcomes[number] = outcome
                progress.show(f"{len(self._outcomes)} of {len(self._variants)}")

            return search.runner.try_kernels(self._task(pending), quiet_s, search.left_s, deliver)

    def _run_pending(self) -> bool:
        while pending := self._pending():
            if self._search.left_s <= 0:
                return False
            end = self._run_process(pending)
            if self._pending() == pending and self._search.left_s > 0:
                unreached = Failed("not-reached", f"The script did not get to this launch. {end.message}")
                self._outcomes |= dict.fromkeys(pending, unreached)
        return True

    def run(self) -> bool:
        """False if the budget ran out."""
        if not self._run_pending():
            return False
        by_kernel: dict[KernelShape | None, list[tuple[Proposal, TrialReport]]] = defaultdict(list)
        for number, (proposal,) in enumerate(self._variants):
            by_kernel[proposal.kernel].append((proposal, self._search.assess(self._trial(number))))
        self._variants += [best for tried in by_kernel.values() if len(best := _winners(tried)) > 1]
        return self._run_pending()
