"""The wording of a report's gains."""

from advisor.model.finding import Finding, Speedup
from advisor.model.program_report import ProgramReport
from advisor.model.report import Action, Report
from advisor.model.step_report import StepKindReport
from advisor.render import overview, program_words, trial_words
from advisor.render.terminal import short_name
from advisor.wording import change, plural, time, times

_MOST_UNCHECKED = 6
_NO_GAIN = 1.02
_LARGE_GAIN = 2
_NOTABLE_RATIO = 1.05
_ENDS = ("start-up", "exit")
_NO_REQUESTS = "waiting for requests"
_ALL_STEPS = "the job overall"
# A larger batch makes a step longer, so its gain is not a step's.
_THROUGHPUT = "throughput"


def whole(report: Report) -> str:
    """What the speed-ups of the edits to make first refer to."""
    program = report.program
    if program is None or program.wall_ns is None:
        return "the kernels"
    if program.step is None:
        return "the run"
    others = [kind for kind in working_kinds(program) if kind.parent is None and kind.name != program.step.kind]
    if any(kind.share >= overview.NEGLIGIBLE and kind.name not in program_words.NOT_STEPS for kind in others):
        return _ALL_STEPS
    return program_words.one_of(program.step.kind)


def factor(speedup: Speedup) -> str:
    return trial_words.ratio(speedup.estimate) if speedup.basis == "measured" else times(speedup.estimate)


def _measured_gain(finding: Finding, speedup: Speedup, better: str) -> str:
    predicted = f"; predicted {times(finding.predicted.estimate)}" if finding.predicted else ""
    if finding.withdrawn == "wrong-results":
        return "withdrawn: the edit was tried, and changed the results too much"
    if finding.withdrawn:
        return f"withdrawn: measured {factor(speedup)}{predicted}"
    return f"{factor(speedup)} {better}, measured ({trial_words.spread(speedup)}{predicted})"


def gain(finding: Finding, basis: str = "", better: str = "faster") -> str:
    if finding.speedup is None:
        return ""
    if finding.speedup.basis == "measured":
        return _measured_gain(finding, finding.speedup, better)
    estimate = times(finding.speedup.estimate)
    if finding.severity != "warning":
        words = f"not worth fixing: {estimate}"
        if finding.next_limit:
            words += f", since {finding.next_limit} limits it"
        return words
    words = f"about {estimate} {better}{basis} ({times(finding.speedup.low)[:-1]}-{times(finding.speedup.high)})"
    if finding.together_with:
        words += f" with {finding.together_with} fixed too"
    if finding.next_limit:
        words += f", then {finding.next_limit} limits it"
    return words


def working_kinds(program: ProgramReport) -> list[StepKindReport]:
    """Beside a loop that ran steadily, one that did not is a part of start-up."""
    kinds = [kind for kind in program.step_kinds if kind.name not in _ENDS]
    is_steady = all(kind.is_steady for kind in kinds if program.step and kind.name == program.step.kind)
    return [kind for kind in kinds if kind.is_steady] if is_steady else kinds


def _for_the_run(report: Report, speedup: float, saves_ns: float | None) -> str:
    """Without start-up, whose share says only how soon the recording ended, or a server's wait for requests."""
    kinds = working_kinds(report.program) if report.program else []
    whole_ns = sum(kind.count * kind.time_ns for kind in kinds if kind.parent is None and kind.name != _NO_REQUESTS)
    if saves_ns is None or saves_ns >= whole_ns:
        return ""
    overall = whole_ns / (whole_ns - saves_ns)
    # The edit may gain more in other kinds, which is then why it ranks above one with a larger figure.
    gains_elsewhere = whole(report) == _ALL_STEPS and overall > speedup * _NOTABLE_RATIO
    return f"; {_ALL_STEPS} {times(overall)}" if gains_elsewhere or overall * _NOTABLE_RATIO < speedup else ""


def program_gain(report: Report, finding: Finding) -> str:
    """For its kind of step, and for the run."""
    if finding.severity != "warning" and any(later.rule == finding.rule for later in report.do_first.later):
        return "pays only after the edits under Do first"
    words = gain(finding, ", predicted")
    if finding.severity != "warning" or finding.speedup is None:
        return words
    subject = program_words.one_of(finding.kind) if finding.kind else whole(report)
    if finding.batches:
        subject = f"{finding.kind} {_THROUGHPUT}" if finding.kind and whole(report) == _ALL_STEPS else _THROUGHPUT
        words = gain(finding, ", predicted", "higher")
    if finding.kind in _ENDS and finding.run_speedup:
        return f"{subject} {words}; the whole run {times(finding.run_speedup)}"
    return f"{subject} {words}{_for_the_run(report, finding.speedup.estimate, finding.saves_ns)}"


def action_gain(report: Report, action: Action) -> str:
    own = action.finding.speedup
    if action.kernel is None:
        words = program_gain(report, action.finding)
    elif report.program and report.program.step:
        words = f"{whole(report)} about {times(action.speedup)} faster"
    else:
        words = f"saves {time(action.saves_ns)}"
    if action.kernel and own:
        words += f"; the kernel {factor(own)} faster, {own.basis}"
    if action.instead_of:
        words += f"; adds little after {action.instead_of}"
    return words


def _is_for_the_run(report: Report) -> bool:
    """An edit to start-up, compiling or saving makes no step faster. A run with no loop is itself the step."""
    plan = report.do_first
    kinds = {action.finding.kind for action in plan.actions}
    if report.program and not report.program.step:
        kinds.discard("run")
    return plan.run_speedup is not None and not kinds.isdisjoint(program_words.NOT_STEPS)


def _is_a_guess(action: Action) -> bool:
    """Its range runs from no gain to a large one."""
    speedup = action.finding.speedup
    return speedup is not None and speedup.low < _NO_GAIN and speedup.high > _LARGE_GAIN


def plan_subject(report: Report) -> str:
    if _is_for_the_run(report):
        return "the run"
    counted = [action.finding for action in report.do_first.actions if not action.instead_of]
    return _THROUGHPUT if any(finding.batches for finding in counted) else whole(report)


def plan_gain(report: Report) -> str:
    plan = report.do_first
    better = "higher" if plan_subject(report) == _THROUGHPUT else "faster"
    if plan.basis == "measured":
        return f"{trial_words.ratio(plan.together)} {better}, measured"
    if all(map(_is_a_guess, plan.actions)):
        return f"{better}, by an uncertain amount"
    return (
        f"about {times(plan.run_speedup if plan.run_speedup and _is_for_the_run(report) else plan.together)} {better}"
    )


def later_edits(report: Report) -> str:
    later = report.do_first.later
    if not later:
        return ""
    names = " and then ".join(edit.rule for edit in later)
    return f"After that, {names} would pay too, for about {times(later[-1].together)} in all."


def together(report: Report) -> str:
    plan = report.do_first
    words = f"All together: {plan_subject(report)} {plan_gain(report)}"
    if _is_for_the_run(report) or (report.program and report.program.step):
        return f"{words}."
    return f"{words}, which saves {time(plan.saves_ns)}."


def spread(report: Report, every: bool = False) -> list[str]:
    """How many runs differ, then a line for each that stands out."""
    if report.spread is None:
        return []
    outliers = report.spread.outliers
    standing_out = plural(len(outliers), "stands out", "stand out") if outliers else "none stands out"
    runs = plural(report.spread.runs, "run")
    lines = [f"{runs} with a median of {time(report.spread.median_ns)} on the GPU; {standing_out}."]
    for outlier in outliers[: None if every else overview.MOST_KERNELS]:
        who = outlier.file if outlier.rank is None else f"rank {outlier.rank} ({outlier.file})"
        line = f"{who}: {time(outlier.gpu_ns)} ({change(outlier.ratio)}), mostly in {short_name(outlier.kernel)}"
        if outlier.throttling:
            line += f", with lowered clocks ({', '.join(outlier.throttling)})"
        lines.append(line)
    return lines


def not_checked(rules: list[str], every: bool) -> str:
    listed = ", ".join(rules)
    if not every and len(rules) > _MOST_UNCHECKED + 1:
        listed = f"{', '.join(rules[:_MOST_UNCHECKED])} and {len(rules) - _MOST_UNCHECKED} more rules, which -v lists"
    return f"Not checked, for lack of counters: {listed}."
