"""Times versions of a program in turns with the unedited one, until each is decided, and then the winners together."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.model.run import Run
from advisor.model.trial import Trial, TriedEdit
from advisor.model.trial_plan import Proposal
from advisor.model.trial_report import TrialReport
from advisor.trying import variants
from advisor.trying.differences import compare
from advisor.trying.isolation.entry import Files
from advisor.trying.messages import EndedEarly, Failed, StepLoop, Steps, TimedSteps, Window
from advisor.trying.search import Search
from advisor.trying.variants import Variant
from advisor.wording import plural, time

_LEAST_TIMED = 2
_CLEARLY_SHORTER = 0.8
_TRAINING_KINDS = ("train", "iteration", "epoch")


class OutOfBudgetError(Exception):
    pass


class UntimedError(AdvisorError):
    """The unedited script's steps cannot be timed."""


class Timing(NamedTuple):
    """The steps to time. `loop` is as it stands in the version with these `files`."""

    window: Window
    loop: StepLoop
    files: Files


def timing_of(run: Run, step_ns: float | None, files: Files) -> Timing:
    """By the recording's main kind of step. A trace names none, so there the first run finds it."""
    method, loop = knowledge().trying.method, StepLoop()
    kinds = [kind for kind in run.watch.kinds if kind.parent is None] if run.watch else []
    if kinds:
        main = max(kinds, key=lambda kind: (kind.name.startswith(_TRAINING_KINDS), kind.total_ns or 0, kind.count))
        loop, step_ns = StepLoop(main.name), main.step_ns or step_ns
        if main.site:
            loop = StepLoop(main.name, main.site.file, range(main.site.line, main.site.line + 1))
    timed = math.ceil(1e9 * method.window_s / step_ns) if step_ns else 0
    timed = min(method.most_steps, max(method.least_steps, timed))
    # The recording may be of a patched program, whose steps are far shorter than the unedited ones.
    longest_s = method.longest_window_s if timed > method.least_steps else None
    return Timing(Window(method.compared_steps, method.warm_up_steps, timed, longest_s=longest_s), loop, files)


def _fitted(window: Window, steps: int) -> Window | None:
    """For a script with fewer steps than the window. The watch may miss a quick loop's first steps."""
    steps -= steps // 3
    warm_up = min(window.warm_up, max(2, steps // 2))
    timed = min(window.timed, steps - warm_up)
    compared = min(window.compared, warm_up - 1)
    fitted = window._replace(compared=compared, warm_up=warm_up, timed=timed, most=steps)
    return fitted if timed >= _LEAST_TIMED else None


def _unsettled(edited: TimedSteps, plain: TimedSteps) -> Failed | None:
    """Slow steps among fast ones do not refute an edit. A single step's time shows only if the host keeps in step."""
    if not (edited.shortest_ns and plain.shortest_ns) or plain.shortest_ns < plain.step_ns / 2:
        return None
    if edited.step_ns < plain.step_ns or edited.shortest_ns > _CLEARLY_SHORTER * plain.shortest_ns:
        return None
    return Failed(
        "not-reached",
        f"Its steps had not settled: one took {time(edited.shortest_ns)}, and their mean is {time(edited.step_ns)}. "
        "A library may be setting itself up for each new shape. Pad the inputs to a few sizes, and try again.",
    )


def _each_experiment_first(versions: Sequence[Variant]) -> list[Variant]:
    """An experiment's further values wait for the other experiments, in case the budget runs out."""
    first: list[Variant] = []
    further: list[Variant] = []
    for variant in versions:
        is_further = any(other.name == variant.name for other in first)
        (further if is_further else first).append(variant)
    return first + further


class ProgramSearch:
    """`unedited` differs from the user's files only where they have the edit in place already."""

    def __init__(self, search: Search, timing: Timing, unedited: Files | None = None) -> None:
        self._search = search
        self._timing = timing
        self._method = knowledge().trying.method
        self._least_runs, self._most_runs = self._method.least_runs, self._method.most_runs
        self._plain = Variant(files=unedited or {})
        self._variants: list[Variant] = []
        self._run_s = search.run_s

    def trials(self) -> list[Trial]:
        """What has been measured so far. A guess that does not apply is of no interest."""
        trials = []
        for variant in self._variants:
            if variant.diff or not variant.is_guess:
                trials.append(self._trial(variant))
        return trials

    def _trial(self, variant: Variant) -> Trial:
        compared = compare(self._plain.runs, variant.runs)
        trial = Trial(
            edits=variant.edits,
            plain_ns=[max(1, round(time_ns)) for time_ns in compared.plain_ns],
            edited_ns=[max(1, round(time_ns)) for time_ns in compared.edited_ns],
            differences=compared.differences or variant.at_launches,
            work=compared.work,
            other_random_numbers=compared.other_random_numbers,
        )
        if failed := variant.failed or (None if variant.runs else Failed("not-run")):
            trial.failure, trial.message = failed
            return trial
        if self._search.keeps_source and variant.diff:
            trial.diff, trial.diff_ran = variant.diff, True
        before, after = self._plain.runs[0].peak_bytes, variant.runs[0].peak_bytes
        trial.peak_bytes = (before, after) if before and after else None
        return trial

    def _report(self, variant: Variant) -> TrialReport:
        return self._search.assess(self._trial(variant))

    def _run_once(self, variant: Variant) -> TimedSteps | EndedEarly | Failed:
        search, method, timing = self._search, self._method, self._timing
        if search.left_s < (self._run_s if self._plain.runs else 0):
            raise OutOfBudgetError
        limit_s = search.left_s
        if self._plain.runs and variant.changes:
            limit_s = min(limit_s, max(method.least_limit_s, method.patience * self._run_s) + variant.start_s)
        task = Steps(timing.window, variants.loop_in(variant.files, timing.loop, timing.files))
        if not self._plain.runs:
            task = Steps(task.window, task.loop, *knowledge().trying.surveyed)
        started = search.runner.now()
        outcome = search.runner.time_steps(task, variant.files, limit_s)
        if isinstance(outcome, Failed) and outcome.failure == "timed-out" and search.left_s <= 0:
            raise OutOfBudgetError
        if variant is self._plain:
            self._run_s = search.runner.now() - started
        return outcome

    def _adopt(self, window: Window, loop: StepLoop) -> None:
        file = loop.file and self._search.runner.real(loop.file).removeprefix("/")
        self._timing = Timing(window, loop._replace(file=file), self._plain.files)

    def _run_plain(self) -> None:
        outcome, is_first = self._run_once(self._plain), not self._plain.runs
        if is_first and isinstance(outcome, EndedEarly):
            window = _fitted(self._timing.window, outcome.steps)
            if window and outcome.loop:
                self._adopt(window, outcome.loop)
                outcome = self._run_once(self._plain)
        if isinstance(outcome, EndedEarly) and outcome.loop is None:
            raise UntimedError("The script ended with no loop of steps, so there is nothing to time. Give it one.")
        if isinstance(outcome, EndedEarly):
            raise UntimedError(
                f"The script ended after {plural(outcome.steps, 'step')}, too few to time. Give it more."
            )
        if isinstance(outcome, Failed):
            raise AdvisorError(f"The script failed with no edit: {outcome.message}")
        if is_first:
            window = self._timing.window
            timed = min(window.timed, max(self._method.least_steps, outcome.steps))
            self._adopt(window._replace(timed=timed, longest_s=None), outcome.loop)
        self._plain.runs.append(outcome)
        self._search.tell(f"unedited: {time(outcome.step_ns)} a step")

    def _unloaded(self, variant: Variant, outcome: TimedSteps) -> Failed | None:
        """A file of another kind may be read in any way."""
        edited = [path for path, content in (variant.files or self._plain.files).items() if content is not None]
        loaded = {self._search.runner.seen(name) for name in map(str, edited)} & set(outcome.survey.files)
        if loaded or not edited or any(path.suffix != ".py" or "site-packages" in path.parts for path in edited):
            return None
        return Failed("not-applicable", f"The script's process does not import {edited[0].name} from that place.")

    def _run_edited(self, variant: Variant) -> None:
        outcome = self._run_once(variant)
        # A library sets itself up again in every run, whereas a busy host seldom disturbs two.
        if isinstance(outcome, TimedSteps) and _unsettled(outcome, self._plain.runs[0]):
            outcome = self._run_once(variant)
        if isinstance(outcome, Failed):
            variant.failed = outcome
        elif isinstance(outcome, EndedEarly):
            variant.failed = Failed("not-reached", f"It ended after {plural(outcome.steps, 'step')}, too few to time.")
        else:
            variant.failed = self._unloaded(variant, outcome) or _unsettled(outcome, self._plain.runs[0])
            variant.runs += [] if variant.failed else [outcome]
        if variant.failed:
            self._search.tell(f"{variant.name}: {variant.failed.failure}")
        else:
            step_ns = compare(self._plain.runs, variant.runs).edited_ns[-1]
            self._search.tell(f"{variant.name}: {time(step_ns)} for the same work")

    def _is_open(self, variant: Variant) -> bool:
        if variant.failed or not variant.runs or len(variant.runs) >= self._most_runs:
            return False
        report = self._report(variant)
        if report.verdict == "unclear":
            return not variant.is_guess or report.estimate >= self._method.least_guessed
        # One disturbed run must not withdraw good advice.
        would_withdraw = not variant.is_guess and report.verdict in ("no-gain", "slower")
        is_wanted = report.gains or would_withdraw or (not variant.changes and report.verdict != "wrong-results")
        return is_wanted and len(variant.runs) < self._least_runs

    def _can_afford_a_guess(self) -> bool:
        """Whatever looks good so far must still be run again, and then together."""
        promising = sum(
            bool(one.runs) and self._report(one).estimate >= self._method.least_guessed for one in self._variants
        )
        return self._search.left_s >= (3 + promising + (3 if promising else 0)) * self._run_s

    def _decide(self, undecided: list[Variant]) -> None:
        """Every round ends with an unedited run, and the order flips, so that drift favours no version."""
        while undecided:
            for variant in undecided:
                if variant.runs or not variant.is_guess or self._can_afford_a_guess():
                    self._run_edited(variant)
            if any(variant.runs and not variant.failed for variant in undecided):
                self._run_plain()
            undecided = [variant for variant in reversed(undecided) if self._is_open(variant)]

    def _winners(self) -> list[Variant]:
        """The best value of each experiment that gains, best first."""
        best: dict[str, Variant] = {}
        for variant in sorted(self._variants, key=lambda variant: -self._report(variant).estimate):
            if self._report(variant).gains:
                best.setdefault(variant.name, variant)
        return list(best.values())

    def _run_together(self, of_kernels: Sequence[Variant]) -> None:
        winners = self._winners()
        if len(winners) < 2 and not of_kernels:
            return
        together = variants.joined([*winners, *of_kernels])
        if len(together.edits) > min(1, len(winners)):
            self._variants.append(together)
            self._run_edited(together)
            while self._is_open(together):
                self._run_plain()
                self._run_edited(together)

    def run(self, proposals: Sequence[Proposal], of_kernels: Sequence[Variant]) -> None:
        """The edits `of_kernels` have gained for their kernels, and join the winners."""
        for proposal in proposals:
            edit = TriedEdit(experiment=proposal.experiment, value=proposal.value, words=proposal.words)
            self._variants.append(Variant([edit], is_guess=proposal.is_guess))
        self._run_plain()
        search, survey = self._search, self._plain.runs[0].survey
        self._variants = [variants.written(one, survey, search.sources, search.keeps_source) for one in proposals]
        self._decide(_each_experiment_first([variant for variant in self._variants if not variant.failed]))
        self._run_together(of_kernels)
        if not all(variant.runs or variant.failed for variant in self._variants):
            raise OutOfBudgetError

    def run_patch(self, patch: Variant) -> None:
        """Whatever it gains, it is run often enough to say how sure that is."""
        self._least_runs, self._most_runs = self._method.least_patch_runs, self._method.most_patch_runs
        self._variants = [patch]
        self._run_plain()
        self._decide([patch])
