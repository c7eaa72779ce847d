"""The first line of a report, which says how fast the job is and what can be gained, and what was recorded."""

from advisor.model.program_report import ProgramReport
from advisor.model.report import Outlook, Report
from advisor.model.step_report import Step
from advisor.render import memory_words, program_words, report_words
from advisor.wording import plural, share, time

# Why no edit is advised. Only the first is a claim that there is none.
_NO_EDIT: dict[Outlook, str] = {
    "near-limit": "no edit found that would pay",
    "gpu-idle": "the GPU often waits, and no rule knows an edit for that",
    "copies": "copies hold it up, and no rule knows an edit for that",
    "communication": "communication holds it up, and no rule knows an edit for that",
    "far-from-limit": "the GPU's work is far from its least time, and no rule knows an edit for that",
    "unknown-card": "this card's peaks are unknown, so the speed of its work was not checked",
    "unknown-work": "no rule knows an edit, but too little was recorded to rule one out",
    "no-timeline": "the kernels are near their limits, but nothing shows whether the GPU is kept busy",
}


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _no_edit(report: Report) -> str:
    if report.do_first.outlook != "near-limit" and report.program:
        for finding in report.program.findings:
            is_beside_steps = report.program.step is not None and finding.kind in program_words.NOT_STEPS
            if finding.fix and finding.speedup is None and not is_beside_steps:
                return f"see {finding.rule} for an edit whose gain is unknown"
    if report.do_first.outlook == "communication" and report.program:
        for finding in report.program.findings:
            if finding.next_limit:
                return f"communication and the host both hold it up, so no one edit pays; see {finding.rule}"
    return _NO_EDIT[report.do_first.outlook]


def _pace(program: ProgramReport, step: Step) -> str:
    """Gains are for the unprofiled step, so that is the time which stands beside them."""
    words = f"{program_words.one_of(step.kind)} takes {time(step.time_ns)}"
    if step.unprofiled_ns and program_words.slowdown(step):
        words = f"{program_words.one_of(step.kind)} takes about {time(step.unprofiled_ns)} unprofiled"
    for kind in program.step_kinds:
        shown = kind if program_words.slowdown(step) else kind.model_copy(update={"unprofiled_ns": None})
        if kind.name == step.kind and (rate := program_words.rate(shown)):
            return f"{words} ({rate})"
    return words


def _with_steps(report: Report, program: ProgramReport, step: Step) -> str:
    pace = _pace(program, step)
    if not report.do_first.actions:
        return f"{pace}; {_no_edit(report)}"
    subject = report_words.plan_subject(report)
    if subject == program_words.one_of(step.kind):
        return f"{pace}, and can be {report_words.plan_gain(report)}"
    return f"{pace}; {subject} can be {report_words.plan_gain(report)}"


def only_starts_up(program: ProgramReport) -> bool:
    return [kind.name for kind in program.step_kinds] == ["start-up"]


def _saving(report: Report) -> str:
    saving = f"about {time(report.saves_ns)}"
    if any(action.kernel is None for action in report.do_first.actions) and report_words.whole(report) == "the run":
        return f"{saving} of the run can be saved"
    if report.gpu_ns is None or report.saves_ns >= report.gpu_ns:
        return f"{saving} can be saved"
    subject = "the kernel takes" if len(report.kernels) == 1 else "the kernels take"
    return f"{subject} {time(report.gpu_ns)}, of which {saving} can be saved"


def _without_steps(report: Report) -> str:
    if report.program and only_starts_up(report.program):
        return "this is start-up, in which the program captures graphs; give a trace of its steps beside it"
    if report.saves_ns:
        return _saving(report)
    if all(kernel.cpu for kernel in report.kernels):
        return "what the CPU's counters show"
    warned = sum(bool(kernel.warnings) for kernel in report.kernels)
    # On a timeline, an edit that is not under Do first saves next to nothing of the run.
    if warned and not (report.program and report.program.wall_ns):
        return f"{plural(warned, 'kernel')} can be made faster"
    return _no_edit(report)


def headline(report: Report) -> str:
    if memory := memory_words.as_subject(report):
        return memory_words.headline(memory)
    if report.program and report.program.step:
        return _capitalised(_with_steps(report, report.program, report.program.step))
    return _capitalised(_without_steps(report))


def facts(report: Report) -> list[str]:
    if not report.kernels:
        return [*report.devices, "memory only, with no times"]
    contents = plural(len(report.kernels), "CPU report")
    if not all(kernel.cpu for kernel in report.kernels):
        # Names that a tool cut may only look alike.
        distinct = {id(kernel) if kernel.name.endswith("…") else kernel.identity for kernel in report.kernels}
        contents = f"{plural(report.launches, 'launch', 'launches')} of {plural(len(distinct), 'kernel')}"
    parts = [*report.devices, contents]
    if report.gpu_ns is not None:
        parts.append(f"{time(report.gpu_ns)} on the GPU")
    if report.gpu_ns and report.all_gpu_ns and report.gpu_ns < report.all_gpu_ns:
        parts[-1] += f", {share(report.gpu_ns / report.all_gpu_ns)} of all kernels' time"
    return parts
