"""The wording of a plan of trials and of their outcomes, in any format."""

from typing import TYPE_CHECKING, NamedTuple

from advisor.model.finding import Speedup
from advisor.model.report import Report
from advisor.model.trial import Failure, KernelShape
from advisor.model.trial_report import Results, TrialReport, TrialVerdict
from advisor.render.terminal import short_name
from advisor.wording import number, plural, size, time, times

if TYPE_CHECKING:
    from advisor.model.trial_plan import Proposal, TrialPlan

_FAILURES: dict[Failure, str] = {
    "not-run": "not run",
    "not-applicable": "does not apply",
    "not-reached": "not measured",
    "not-compiled": "did not compile",
    "crashed": "crashed",
    "out-of-memory": "ran out of memory",
    "timed-out": "hit the time limit",
}
_VERDICTS: dict[TrialVerdict, str] = {
    "pays": "{gain} faster",
    "small": "only {gain} faster",
    "no-gain": "no gain: {gain}",
    "slower": "slower: {gain}",
    "unclear": "unclear: {gain}",
    "wrong-results": "rejected for its results, at {gain}",
    "unverified": "{gain} faster, but its results could not be checked",
}
_RESULTS: dict[Results, str] = {
    "same": "",
    "close": " It changes the numbers, within the tolerance of {tolerance}.",
    "different": " The tolerance is {tolerance}.",
    "reseeded": " This edit draws other random numbers, so check them yourself.",
    "unstable": " So the results cannot be checked.",
}
_COMPARED = {
    "loss": "the loss",
    "later losses": "the next steps' losses",
    "gradients": "the gradients' norm",
    "updates": "the size of the updates",
    "moves": "each weight's change in the replayed steps",
    "outputs": "the model's output",
    "arrays": "the step's arrays",
}
_OTHER_BATCH = "It trains on other batches, so its results cannot be compared. Check that it converges as well."
_UNCHECKED = (
    "No loss, output or array could be compared, so check the results yourself. A training step in a CUDA graph is "
    "confirmed only if it warms up on the loop's own first three batches, and then moves the weights as before."
)
_NOTABLE_MEMORY = 1.1
NO_PROOF = "Results were compared on one input, which is a check and no proof."


class Group(NamedTuple):
    """The trials of the program or of one kernel, best first. `hidden` counts those that only -v shows."""

    title: str
    trials: list[TrialReport]
    hidden: int


def ratio(speedup: float) -> str:
    """A measurement is worth one more digit than a prediction."""
    return f"{speedup:.2f}x" if speedup < 10 else f"{speedup:,.1f}x"


def spread(speedup: Speedup) -> str:
    return f"{ratio(speedup.low)[:-1]}-{ratio(speedup.high)}"


def _percentage(share: float) -> str:
    if share >= 1:
        return "100% or more"
    return f"{number(float(f'{100 * share:.2g}'))}%" if share >= 1e-10 else "less than 0.00000001%"


def _with_value(experiment: str, value: int | None) -> str:
    return experiment if value is None else f"{experiment}={value}"


def name(trial: TrialReport) -> str:
    return " + ".join(dict.fromkeys(_with_value(edit.experiment, edit.value) for edit in trial.edits))


def outcome(trial: TrialReport) -> str:
    if trial.speedup is None:
        words = _FAILURES[trial.failure or "not-run"]
    else:
        noise = spread(trial.speedup) if sum(trial.runs) > 2 else "one run each"
        words = f"{_VERDICTS[trial.verdict].format(gain=ratio(trial.estimate))} ({noise})"
    return f"{words}; predicted {times(trial.predicted.estimate)}" if trial.predicted else words


def timing(trial: TrialReport) -> str:
    if trial.speedup is None or trial.plain_ns is None or trial.edited_ns is None:
        return trial.message or ""
    what, unit = ("A launch", "round") if trial.kernel else ("A step", "run")
    plain, edited = (plural(count, unit) for count in trial.runs)
    subject = f"{what} takes"
    if trial.work:
        subject = f"A step now has {trial.work.factor:g} times the {trial.work.unit}s. As many as before take"
    words = f"{subject} {time(trial.edited_ns)} ({edited}), against {time(trial.plain_ns)} ({plain})."
    if trial.peak_bytes and max(trial.peak_bytes) >= _NOTABLE_MEMORY * min(trial.peak_bytes):
        words += f" The peak of memory goes from {size(trial.peak_bytes[0])} to {size(trial.peak_bytes[1])}."
    return words


def _compared(kind: str) -> str:
    return _COMPARED.get(kind.removeprefix("half-precision "), f"what it wrote as {kind}")


def results(trial: TrialReport) -> str:
    difference = trial.difference
    if trial.speedup is None:
        return ""
    if trial.results == "other-batch":
        return _OTHER_BATCH
    if difference is None:
        return _UNCHECKED
    everything = ", ".join(dict.fromkeys(map(_compared, trial.compared)))
    if trial.kernel and not difference.edited and not difference.plain:
        return "Everything that it wrote is identical."
    if not trial.kernel and trial.results == "same":
        within = f"agree to within {_percentage(difference.edited)}" if difference.edited else "are identical"
        return f"The results {within}: {everything}."
    words = f"The largest difference is {_percentage(difference.edited)}, in {_compared(difference.of)}"
    if trial.results == "different" and difference.where and difference.of.endswith(("arrays", "updates")):
        words += f" ({difference.where})"
    if difference.plain is not None:
        words += f"; two unedited runs {f'differ by {_percentage(difference.plain)}' if difference.plain else 'agree'}"
    tolerance = f"{100 * (trial.tolerance or 0):g}%"
    return f"{words}.{_RESULTS[trial.results].format(tolerance=tolerance)}"


def _subject(kernel: KernelShape | None, shapes: list[KernelShape | None]) -> str:
    if kernel is None:
        return "the program"
    title = short_name(kernel.name)
    if sum(other is not None and short_name(other.name) == title for other in shapes) > 1:
        title += f" in a grid of {'x'.join(map(str, kernel.grid or ()))}"
    return title


def _telling(trials: list[TrialReport]) -> list[TrialReport]:
    """Of a kernel's many variants: each experiment's best, and whatever went wrong."""
    seen, telling = set(), []
    for trial in trials:
        experiments = tuple(trial.experiments)
        went_wrong = trial.verdict == "wrong-results" or trial.failure in ("crashed", "timed-out", "out-of-memory")
        if went_wrong or (experiments not in seen and trial.failure != "not-applicable"):
            telling.append(trial)
        seen.add(experiments)
    return telling or trials


def groups(report: Report, every: bool) -> list[Group]:
    shapes = list(dict.fromkeys(trial.shape for trial in report.trials))
    listed = []
    for shape in shapes:
        trials = [trial for trial in report.trials if trial.shape == shape]
        trials.sort(key=lambda trial: (not trial.gains, trial.verdict == "wrong-results", -trial.estimate))
        shown = trials if every or shape is None else _telling(trials)
        listed.append(Group(_subject(shape, shapes), shown, len(trials) - len(shown)))
    return listed


def headline(report: Report) -> str:
    paying = [trial for trial in report.trials if trial.verdict == "pays"]
    parts = []
    if steps := [trial for trial in paying if trial.shape is None]:
        best = max(steps, key=lambda trial: trial.estimate)
        parts.append(f"a step is {ratio(best.estimate)} faster with {name(best)}")
    elif unverified := [trial for trial in report.trials if trial.verdict == "unverified" and trial.shape is None]:
        best = max(unverified, key=lambda trial: trial.estimate)
        parts.append(f"{name(best)} is {ratio(best.estimate)} faster, but its results could not be checked")
    if kernels := {trial.shape for trial in paying if trial.shape}:
        parts.append(f"{plural(len(kernels), 'kernel')} can be faster")
    if not any(trial.speedup for trial in report.trials):
        return "No edit could be measured."
    parts = parts or ["no edit that was tried pays"]
    if undecided := sum(trial.verdict == "unclear" for trial in report.trials):
        parts.append(f"{undecided} undecided")
    if not_run := sum(trial.failure == "not-run" for trial in report.trials):
        parts.append(f"{not_run} not run")
    return f"Measured: {'; '.join(parts)}."


def _reason(proposal: "Proposal") -> str:
    if proposal.rule is None:
        return "as asked"
    return f"for {proposal.rule}" + (f", predicted {times(proposal.predicted.estimate)}" if proposal.predicted else "")


def plan_rows(plan: "TrialPlan") -> list[tuple[str, str]]:
    """A row for each edit to the program, and one for each kernel."""
    shapes = list(dict.fromkeys(proposal.kernel for proposal in plan.proposals))
    rows = []
    for shape in shapes:
        own = [proposal for proposal in plan.proposals if proposal.kernel == shape]
        if shape is None:
            rows += [
                (_with_value(proposal.experiment, proposal.value), _reason(proposal))
                for proposal in own
                if not proposal.is_guess
            ]
            if guesses := [_with_value(proposal.experiment, proposal.value) for proposal in own if proposal.is_guess]:
                rows.append(("(others)", f"where they apply: {', '.join(guesses)}"))
            continue
        values: dict[str, list[str]] = {}
        for proposal in own:
            values.setdefault(proposal.experiment, []).extend([str(proposal.value)] if proposal.value else [])
        edits = [f"{experiment} ({', '.join(tried)})" if tried else experiment for experiment, tried in values.items()]
        rows.append((_subject(shape, shapes), ", ".join(edits)))
    return rows


def cost(plan: "TrialPlan") -> str:
    runs = f"{plan.script} will run about {plural(plan.runs, 'time')}, each only for the steps that it needs"
    words = f"{runs}. That takes roughly {plan.cost_s:,.0f} s"
    if plan.cost_s > plan.budget_s:
        return f"{words}, so the {plan.budget_s:,.0f} s left of the budget may end it early."
    return f"{words}, and at most the {plan.budget_s:,.0f} s left of the budget."
