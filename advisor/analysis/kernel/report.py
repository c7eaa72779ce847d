"""Judges one kernel, and builds its report."""

from functools import cache

from advisor.analysis.devices import is_other_vendor
from advisor.analysis.kernel import headroom, roofline, utilisation
from advisor.analysis.kernel.hot_spots import hot_spots
from advisor.analysis.kernel.other_counters import other_counters
from advisor.analysis.kernel.path import edit_path, in_order, path_steps, with_hidden_flaws
from advisor.analysis.kernel.subjects import Subject
from advisor.analysis.rules.evaluator import Judged, Lines, findings, judge, judge_all
from advisor.analysis.sites import users_location
from advisor.analysis.values import Facts
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.rulebook import Rulebook
from advisor.model.finding import Location
from advisor.model.kernel_report import KernelReport, SourceRow, Unchecked
from advisor.model.run import Measured
from advisor.wording import number


def _notes(subject: Subject, facts: Facts) -> list[str]:
    notes = [f"No counters: {subject.kernel.skipped}."] if subject.kernel.skipped else []
    if subject.kernel.not_counted:
        notes.append(f"Not counted: {', '.join(subject.kernel.not_counted)}.")
    return notes + [f"Left out as impossible: {name} = {number(value)}." for name, value in facts.mismeasured.items()]


def judge_subject(subject: Subject, rulebook: Rulebook) -> Judged:
    if subject.device.kind == "cpu":
        from advisor.analysis.cpu.report import judge_cpu

        return judge_cpu(subject, rulebook)
    facts = subject.facts(rulebook.assumptions)
    # The kernel rules rest on how NVIDIA's hardware works.
    rules = [] if is_other_vendor(subject.device) else rulebook.for_findings("kernel")
    # A collective's small grid is deliberate, and its time is that of the link and of the other ranks.
    if subject.is_served or (subject.library and subject.library.communicates):
        rules = []
    elif facts("library"):
        rules = [rule for rule in rules if rule.library_fix or not rule.fix]
    judged = in_order(judge_all(rules, facts))
    path = edit_path(judged, facts("paying_speedup") or 1)
    judged = with_hidden_flaws(judged, path)
    gains = [judgement.speedup for judgement in (*judged, *path[-1:]) if judgement.pays]
    facts.give("path_speedup", max(gains, default=None))
    facts.give("paying_findings", sum(found.outcome == "warning" for found in judged))
    return Judged("kernel", facts, judged, path=path)


@cache
def _listed_facts(for_cpu: bool) -> list[str]:
    """Without the other kind of processor's constants and empty sums, and without what only a program has."""
    names = []
    for name, definition in knowledge().facts.items():
        is_own = definition.is_listed and definition.for_cpu == for_cpu and not definition.for_call
        if is_own or name in ("duration_ns", "ipc", "gflops"):
            names.append(name)
    return names


def _source(lines: Lines, samples: float | None) -> list[SourceRow]:
    total = sum(facts("warp_instructions") or 0 for _, facts in lines)
    return [
        SourceRow(
            **{**dict(location), "share": 100 * (facts("warp_instructions") or 0) / total if total else None},
            sector_ratio=facts("sector_ratio"),
            wavefront_ratio=facts("wavefront_ratio"),
            stall_share=100 * (facts("stall_samples") or 0) / samples if samples else None,
        )
        for location, facts in sorted(lines, key=lambda pair: (pair[0].file, pair[0].line))
    ]


def unjudged_report(subject: Subject) -> KernelReport:
    """Only what was launched, and for how long."""
    kernel = subject.kernel
    duration = {} if subject.total_ns is None else {"duration_ns": subject.total_ns / subject.launches}
    return KernelReport(
        identity=kernel.identity,
        name=kernel.name,
        launches=subject.launches,
        grid=kernel.grid,
        block=kernel.block,
        configuration=kernel.configuration,
        device=subject.device.name,
        library=subject.library.name if subject.library else None,
        framework=None if subject.device.kind == "cpu" else subject.framework,
        site=users_location(subject.site),
        total_ns=subject.total_ns,
        skipped=kernel.skipped,
        facts={"launches": subject.launches, **duration},
    )


def kernel_report(subject: Subject, outcome: Judged, rulebook: Rulebook) -> KernelReport:
    kernel = subject.kernel
    facts, judged = outcome.facts, outcome.rules
    lines = [
        (Location(file=line.file, line=line.line, text=line.text), Facts(line, subject.device))
        for line in kernel.lines
        if not knowledge().python_packages.generated.search(line.file)
    ]
    verdicts = (judge(rule, facts) for rule in rulebook.for_verdicts(outcome.scope))
    verdict = next((judgement for judgement in verdicts if judgement.fired), None)
    reader = utilisation.UnitReader(facts)
    known = outcome.facts.known(_listed_facts(outcome.scope == "cpu"))
    report = unjudged_report(subject)
    report.verdict = (verdict and verdict.rule.verdict) or "unknown"
    report.summary = verdict.says if verdict else ""
    report.limit = reader.limit.label if reader.limit and known.get("saturated") else None
    report.findings = findings(judged, subject.total_ns, lines)
    report.path = list(path_steps(outcome.path))
    report.hot_spots = hot_spots(kernel, facts, lines)
    for judgement in judged:
        if judgement.outcome == "unknown":
            report.unchecked.append(Unchecked(rule=judgement.rule.id, needs=judgement.missing))
    report.notes = _notes(subject, facts)
    report.sol, report.units = reader.speed_of_light(), reader.units()
    report.evidence = "counters" if report.sol or report.units or outcome.cpu else "none"
    report.stalls = utilisation.stalls(facts)
    report.mix = roofline.mix(facts)
    report.static_mix = roofline.mix(Facts(Measured(warp_opcodes=kernel.static_opcodes)))
    report.iops = roofline.integer_operations(facts)
    report.roofline = roofline.roofline(facts)
    report.cpu = outcome.cpu
    report.other_counters = other_counters(subject, facts)
    report.source = _source(lines, facts("stall_samples"))
    report.facts = {name: float(value) for name, value in known.items()}
    report.assumed = [name for name in known if facts.basis[name] == "assumed"]
    headroom.add_headroom(report, reader.limit, facts)
    if subject.samples and (samples := subject.samples()):
        from advisor.analysis.sampled.kernel import add_samples

        add_samples(report, subject, samples, rulebook)
    return report
