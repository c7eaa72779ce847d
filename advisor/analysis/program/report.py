"""Builds the report on a whole program."""

from collections import defaultdict

from advisor.analysis.program import breakdown
from advisor.analysis.program.calls import totals
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.host_lines import busy_cores, host_lines
from advisor.analysis.program.judge import Program
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.regions import regions_of
from advisor.analysis.program.shown_step import shown_step
from advisor.analysis.program.step_report import device_times, kind_reports, step_report
from advisor.analysis.sampled.evidence import evidence_shares
from advisor.analysis.sites import users_location
from advisor.knowledge.catalogue import knowledge
from advisor.model.program_report import Activity, Lack, ProgramReport
from advisor.model.step_report import OperatorTotal, PerStep

_SUMMARY_PARTS = {"kernel": "kernels", "copy": "copies", "memset": "memsets"}


def _activities_in(calls: list[Call]) -> dict[object, Activity]:
    activities: dict[object, Activity] = {}
    for call in calls:
        for member in call.members.values():
            operation = member.operation
            if operation.kind == "kernel":
                continue
            kind = f"{operation.kind} {operation.direction or ''}".replace("_", " ").strip()
            key = (kind, operation.site and (operation.site.file, operation.site.line))
            blank = Activity(kind=kind, site=users_location(operation.site), count=0, total_ns=0, bytes=None)
            activity = activities.setdefault(key, blank)
            activity.count += member.count
            activity.total_ns += member.total_ns
            if operation.bytes is not None:
                activity.bytes = (activity.bytes or 0) + member.count * operation.bytes
    return activities


def _activities(known: Recording) -> list[Activity]:
    if known.events is None:
        rows = [row for row in known.run.totals if row.kind != "operator"]
        return [
            Activity(kind=row.name, site=None, count=row.count, total_ns=row.total_ns, bytes=row.bytes) for row in rows
        ]
    activities = _activities_in(known.all_calls)
    if known.has_steps:
        steps = len(known.main.steps)
        for key, steady in _activities_in(known.main_calls).items():
            activities[key].per_step = PerStep(launches=steady.count / steps, total_ns=steady.total_ns / steps)
    return sorted(activities.values(), key=lambda activity: -activity.total_ns)


def _totals(known: Recording, key_of: totals.KeyOf) -> list[OperatorTotal]:
    steps = len(known.main.steps) if known.has_steps else 0
    calls = [call for call in known.all_calls if known.events or call.main_kernel]
    return totals.totals(key_of, calls, known.main_calls, steps, known.constants)


def _shown_facts(program: Program) -> dict[str, float]:
    shown = {}
    for name, definition in knowledge().facts.items():
        if definition.is_measured_of_program and (value := program.facts(name)) is not None:
            shown[name] = value
    return shown


def _time_ns(program: Program) -> dict[str, float]:
    if program.known.events:
        parts = knowledge().breakdowns.wall_time
        traced = {label: program.facts(name) or 0 for name, label in parts.items()}
        untraced_ns = program.known.kinds.total_ns - sum(traced.values())
        return traced | {"untraced steps": untraced_ns} if program.known.main.timed_ns and untraced_ns > 0 else traced
    times: dict[str, float] = defaultdict(float, kernels=0)
    for call in program.known.all_calls:
        for member in call.on_gpu:
            is_within = member.operation.direction == "on_device"
            times["copies within GPUs" if is_within else _SUMMARY_PARTS[member.operation.kind]] += member.total_ns
    unlisted = {row.name: row.total_ns for row in program.known.run.totals if row.kind == "unlisted"}
    return dict(times) | unlisted


def _checked_causes(program: Program) -> list[str]:
    return sorted({judged.rule.cause for judged in program.judged if judged.rule.cause and judged.fired is not None})


def _multiplies_in_bare_graphs(program: Program) -> bool:
    products = [call for call in program.main.table.calls if call.family == "product"]
    bare = [call for call in products if call.facts["call_graph_launches"] and call.needs.flops is None]
    return 2 * sum(call.gpu_ns for call in bare) > sum(call.gpu_ns for call in products)


def _lacks(program: Program) -> list[Lack]:
    run = program.known.run
    if run.timeline is None or not knowledge().tool(run.origin.tool).offers_shapes_and_stacks:
        return []
    lacks: list[Lack] = []
    if not any(scope.shapes for scope in run.timeline.scopes):
        lacks.append("shapes")
    if not run.origin.python_stacks:
        lacks.append("stacks")
    # A server's own section says so.
    if not program.known.engine and _multiplies_in_bare_graphs(program):
        lacks.append("captures")
    return lacks


def program_report(program: Program) -> ProgramReport:
    known = program.known
    time_ns = _time_ns(program)
    devices = device_times(known)
    report = ProgramReport(
        wall_ns=sum(time_ns.values()) if known.run.timeline else None,
        time_ns=time_ns,
        step=step_report(program, devices),
        step_kinds=kind_reports(program),
        host_lines=host_lines(known.events, known.main),
        cores=busy_cores(known.run),
        devices=devices,
        ranks=program.job.ranks(),
        slowest_rank=program.job.straggler.rank if program.job.straggler else None,
        job=program.job.report(program.digest),
        serving=known.server.report() if known.server else None,
        exposed_communication_ns=None if known.events is None else breakdown.exposed_communication_ns(known.events),
        specification=known.specification,
        operators=totals.listed_operators(known.run) or _totals(known, totals.by_operator),
        families=_totals(known, totals.by_family),
        modules=_totals(known, totals.by_module),
        findings=program.findings(),
        checked=_checked_causes(program),
        lacks=_lacks(program),
        evidence=evidence_shares(known),
        activities=_activities(known),
        regions=regions_of(known.run, known.main.steps if known.has_steps else []),
        facts=_shown_facts(program),
    )
    if program.memory:
        from advisor.analysis.memory.report import memory_report

        report.memory = memory_report(program.memory, program.facts, program.memory_rules, report.findings)
    if known.sampled:
        from advisor.analysis.sampled.program import add_utilisation

        add_utilisation(report, known, known.sampled, shown_step(known))
    return report
