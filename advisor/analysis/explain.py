"""Builds the Report for one or more runs."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from advisor.analysis.jobs.job import Job
from advisor.analysis.kernel.headroom import allow_for_trials
from advisor.analysis.kernel.overall import overall
from advisor.analysis.kernel.report import judge_subject, kernel_report, unjudged_report
from advisor.analysis.kernel.subjects import Subject, selected, subjects_of
from advisor.analysis.plan import plan
from advisor.analysis.program.joining import with_snapshot
from advisor.analysis.program.judge import Program
from advisor.analysis.program.report import program_report
from advisor.analysis.program.step_costs import step_costs
from advisor.analysis.program.step_report import kernels_in_warm_up, kernels_per_step
from advisor.analysis.rules.measured import Measurements
from advisor.analysis.silencing import Silencer
from advisor.analysis.sites import users_location
from advisor.analysis.values import Facts
from advisor.errors import AdvisorError
from advisor.knowledge.needs import collect_command
from advisor.knowledge.rulebook import Rulebook
from advisor.model.detail import Extent
from advisor.model.kernel_report import KernelReport
from advisor.model.report import Report
from advisor.model.run import Run
from advisor.model.trial import KernelShape
from advisor.model.trial_report import TrialReport
from advisor.model.what_if import Question
from advisor.wording import ending

_MOST_JUDGED_WITHOUT_COUNTERS = 200


def _kernel_report(
    subject: Subject, rulebook: Rulebook, silencer: Silencer, measurements: Measurements
) -> KernelReport:
    shape = KernelShape.of(subject.kernel)
    judged, covering = silencer.apply(subject, judge_subject(subject, rulebook))
    report = kernel_report(subject, measurements.overrule_kernel(judged, shape), rulebook)
    report.findings = measurements.completed(report.findings, subject.total_ns, shape)
    allow_for_trials(report)
    if covering:
        report.part_of, report.at_limit = covering.id, None
        report.notes = [*report.notes, f"See {covering.id}, above."]
    return report


def _minor(subjects: list[Subject]) -> set[int]:
    """Changing shapes make thousands of kernels. Of those that were only timed, the heaviest are judged."""
    timed = [subject for subject in subjects if subject.is_only_timed]
    timed.sort(key=lambda subject: -(subject.kernel.total_ns or 0))
    return {id(subject.kernel) for subject in timed[_MOST_JUDGED_WITHOUT_COUNTERS:]}


def _kernel_reports(
    launches: list[Subject], rulebook: Rulebook, silencer: Silencer, measurements: Measurements
) -> list[KernelReport]:
    first = {id(subject.kernel): subject for subject in reversed(launches)}

    minor = _minor(list(first.values()))

    @cache
    def shared(identity: int) -> KernelReport:
        if identity in minor:
            return unjudged_report(first[identity])
        return _kernel_report(first[identity], rulebook, silencer, measurements)

    def timed(subject: Subject) -> KernelReport:
        """Launches on a timeline share their counters, and so their diagnosis; only the time is their own."""
        report, own = shared(id(subject.kernel)), subject.total_ns
        if subject is first[id(subject.kernel)] or own is None:
            return report
        rescaled = [
            finding.model_copy(update={"saves_ns": round(own - own / finding.speedup.estimate)})
            if finding.speedup and not finding.withdrawn
            else finding
            for finding in report.findings
        ]
        site = users_location(subject.site)
        facts = {**report.facts, "duration_ns": own}
        launch = report.model_copy(update={"total_ns": own, "facts": facts, "findings": rescaled, "site": site})
        if report.needed_work and report.headroom:
            launch.needed_work = report.needed_work.model_copy(update={"least_ns": own / report.headroom})
        return launch

    return [timed(subject) for subject in launches]


def _gpu_ns(subjects: Sequence[Subject]) -> float | None:
    times = [subject.total_ns for subject in subjects if subject.total_ns is not None and subject.device.kind == "gpu"]
    return sum(times) if times else None


def _run_notes(run: Run) -> list[str]:
    notes = list(run.origin.notes)
    if status := run.origin.exit_status:
        notes.append(f"The script {ending(status)}, so this is only the part that ran.")
    if throttling := sorted({reason for device in run.devices for reason in device.throttling}):
        notes.append(f"The GPU lowered its clocks during the run ({', '.join(throttling)}), which lengthens times.")
    return notes


def _recordings_note(runs: Sequence[Run], described: Run | None) -> list[str]:
    """A profiler's schedule writes a file for each cycle, and SGLang one for each stage."""
    if described is None or described.timeline is None:
        return []
    counts = Counter(run.origin.rank for run in runs if run.kernels and run.origin.tool == described.origin.tool)
    rank = max(counts, key=lambda rank: (counts[rank], rank == described.origin.rank), default=None)
    if counts[rank] < 2:
        return []
    subject = "There are" if rank is None else f"Rank {rank} has"
    return [f"{subject} {counts[rank]} recordings. The steps are those of one, so explain the others one at a time."]


def _trials_about(measurements: Measurements, kernels: Sequence[KernelReport], with_program: bool) -> list[TrialReport]:
    subjects: set[KernelShape | None] = {KernelShape.of(kernel) for kernel in kernels}
    if with_program:
        subjects.add(None)
    return [trial for trial in measurements.trials if trial.shape in subjects]


def _require_kind(program: Program | None, name: str) -> None:
    if program is None or not program.known.has_steps:
        raise AdvisorError(f"--kind {name}: the recording has no steps. Leave it out.")
    kinds = program.known.kinds
    names = [kind.name for kind in kinds.every if kinds.named(kind.name)]
    if name not in names:
        raise AdvisorError(f"--kind {name}: the recording traced no such step. Choose from: {', '.join(names)}.")


def explain(
    runs: Sequence[Run],
    rulebook: Rulebook,
    per_launch: bool = False,
    patterns: Sequence[str] = (),
    extent: Extent | None = None,
    trials: Sequence[TrialReport] = (),
    compared_kind: str | None = None,
    job: Job | None = None,
    question: Question | None = None,
    chosen_kind: str | None = None,
) -> Report:
    """`trials` are those of the run that speaks for the others.

    With `compared_kind`, the report is for a comparison: it describes that kind if the run has it, and lists its steps.
    A `chosen_kind` is the user's, and must be there.
    """
    job = job or Job.of(runs, rulebook.assumptions)
    run = job.speaker(runs)
    measurements = Measurements(trials)
    main_kind = chosen_kind or compared_kind
    program = Program(with_snapshot(run, runs), rulebook, job, measurements, main_kind=main_kind) if run else None
    if chosen_kind:
        _require_kind(program, chosen_kind)
    every_subject = subjects_of(runs, per_launch, sampled=program.known.sampled if program else None)
    subjects = selected(every_subject, patterns)
    # Chosen kernels are shown without the program, so they keep their own findings.
    kernels = _kernel_reports(subjects, rulebook, Silencer(None if patterns else program, rulebook), measurements)
    if program and not per_launch:
        per_step, warm_up = kernels_per_step(program.known), kernels_in_warm_up(program.known)
        for kernel in kernels:
            kernel.per_step = per_step.get(kernel.identity)
            kernel.warm_up_ns = warm_up.get(kernel.identity)
    whole = program_report(program) if program and not patterns else None
    constants = Facts(assumptions=rulebook.assumptions)
    do_first = plan(program if whole else None, whole.findings if whole else [], kernels, constants)
    answer = None
    if question:
        from advisor.analysis.what_if import what_if

        answer = what_if(program if whole else None, question, rulebook.assumptions)
    shown = None
    if program and whole and extent:
        from advisor.analysis.program.detail import detail

        shown = detail(program, whole.findings, extent)
    # Its parts are checked already, and only JSON needs its large schema to be built.
    return Report.model_construct(
        devices=list(dict.fromkeys(device.name for run in runs for device in run.devices if device.name)),
        launches=sum(kernel.launches for kernel in kernels),
        gpu_ns=_gpu_ns(subjects),
        all_gpu_ns=_gpu_ns(every_subject),
        saves_ns=do_first.saves_ns,
        do_first=do_first,
        notes=list(dict.fromkeys(note for run in runs for note in _run_notes(run))) + _recordings_note(runs, run),
        gaps=sorted({gap for run in runs for gap in run.origin.gaps}),
        scripts=sorted({run.origin.script for run in runs if run.origin.script}),
        collect_more=collect_command(runs[-1].origin) if any(kernel.unchecked for kernel in kernels) else None,
        timing=", ".join(sorted({run.origin.timing for run in runs})),
        complete=not any(run.origin.exit_status for run in runs),
        overall=overall(kernels),
        program=whole,
        kernels=kernels,
        trials=_trials_about(measurements, kernels, whole is not None),
        what_if=answer,
        costs=step_costs(program.known) if program and compared_kind else None,
        detail=shown,
    )
