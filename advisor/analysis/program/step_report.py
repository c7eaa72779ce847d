"""Describes the kinds of step, and the main one in full."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from advisor.analysis.program import breakdown
from advisor.analysis.program.calls import totals
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.floors import MATRIX_FAMILIES, peak_gflops, peak_type
from advisor.analysis.program.judge import Program
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.steps.step import StepKind
from advisor.analysis.values import Facts
from advisor.model.finding import Location
from advisor.model.identity import KernelId
from advisor.model.step_report import DeviceTime, PerStep, Step, StepKindReport, Waits


def device_times(known: Recording) -> list[DeviceTime]:
    if known.events is None:
        return []
    return [breakdown.device_time(known.events, device, known.main, known.constants) for device in known.events.devices]


def unprofiled_time(program: Program, kind: StepKind) -> float | None:
    if kind.timed_ns or kind not in program.kinds:
        return kind.timed_ns
    # No host makes a step shorter than its work on the GPU.
    events = program.known.events
    busy_ns = (events.busy & kind.window).total / max(1, len(kind.steps)) if events else 0
    return max(busy_ns, kind.traced_ns * program.kinds[kind].simulation.unprofiled_share)


def _kind_reports(program: Program, kinds: list[StepKind], parent: StepKind | None) -> Iterator[StepKindReport]:
    events = program.known.events
    if events is None:
        return
    for kind in kinds:
        times = sorted(kind.times_ns) or [round(kind.mean_ns)]
        tenth = len(times) // 10
        facts = program.kinds[kind].facts if kind in program.kinds else Facts()
        unit = kind.work.unit if kind.work else None
        # An inner kind is timed in other steps than the one around it, and those may have been slower.
        total_ns = min(kind.total_ns, parent.total_ns) if parent else kind.total_ns
        yield StepKindReport(
            name=kind.name,
            parent=parent.name if parent else None,
            count=kind.count,
            time_ns=kind.mean_ns,
            spread_ns=(times[tenth], times[-1 - tenth]),
            unprofiled_ns=unprofiled_time(program, kind),
            gpu_ns=events.time_of(events.launches(kind.events())) / len(kind.steps) if kind.steps else None,
            share=total_ns / (program.known.kinds.total_ns or 1),
            units=kind.work.units if kind.work else None,
            unit="node" if unit == "sample" and facts("step_passes_messages") else unit,
            is_full_batch=bool(facts("step_has_whole_input") and facts("step_trains")),
            is_steady=program.known.kinds.is_steady(kind),
        )
        yield from _kind_reports(program, kind.children, kind)


def kind_reports(program: Program) -> list[StepKindReport]:
    return sorted(_kind_reports(program, program.known.kinds.outer, None), key=lambda kind: -kind.share)


def _kernel_ns(calls: list[Call]) -> float:
    return sum(member.total_ns for call in calls for member in call.on_gpu if member.kernel)


def _launches(calls: list[Call]) -> int:
    return sum(member.count for call in calls for member in call.on_gpu if member.kernel)


def _modelled(calls: list[Call]) -> list[Call]:
    return list(filter(totals.is_modelled, calls))


def _flops_by_type(calls: list[Call]) -> dict[str, float]:
    """Nearly all arithmetic is in matrix work, so without most of that a sum would mislead, and there is none."""
    matrix_work = [call for call in calls if call.family in MATRIX_FAMILIES]
    if _kernel_ns(_modelled(matrix_work)) < _kernel_ns(matrix_work) / 2:
        return {}
    flops: dict[str, float] = defaultdict(float)
    for call in _modelled(calls):
        flops[peak_type(call)] += call.count * (call.needs.flops or 0)
    return flops


def _add_needed_work(step: Step, calls: list[Call], card: Facts, device_count: int) -> None:
    floor_ns, _ = totals.total_floor(calls, card)
    if floor_ns is not None:
        step.floor_ns = floor_ns / step.steady
    flops = _flops_by_type(calls)
    if not flops:
        return
    step.flops = sum(flops.values()) / step.steady
    main_type = max(flops, key=flops.__getitem__)
    peak = peak_gflops(main_type, card)
    if peak and step.time_ns:
        step.peak_type = main_type
        step.flops_utilisation = step.flops / (step.time_ns * peak * device_count)


def _waits(calls: list[Call]) -> list[Waits]:
    by_line: dict[object, Waits] = {}
    for call in calls:
        if call.facts.get("call_waits"):
            line = call.site and (call.site.file, call.site.line)
            waits = by_line.setdefault(line, Waits(site=Location.of(call.site), count=0))
            waits.count += call.facts["call_waits"] * call.a_step
    return sorted(by_line.values(), key=lambda waits: -waits.count)


def step_report(program: Program, devices: list[DeviceTime]) -> Step | None:
    known, kind = program.known, program.known.main
    if not known.has_steps or kind.source is None:
        return None
    traced = len(kind.steps)
    calls = [call for call in known.main_calls if call.on_gpu]
    computing = [call for call in calls if call.family != "communication"]
    kernel_ns = _kernel_ns(calls)
    step = Step(
        kind=kind.name,
        count=kind.count + kind.set_apart,
        steady=traced,
        left_out=known.run.origin.left_out_ns * traced / max(1, kernel_ns),
        found_by=kind.source,
        time_ns=kind.mean_ns,
        times_ns=list(kind.times_ns),
        gpu_ns=kernel_ns / traced,
        launches=_launches(calls) / traced,
        parts_ns=devices[0].parts_ns,
        idle_ns=devices[0].idle_ns,
        phases_ns={phase: time / traced for phase, time in totals.phases_of(computing).items()},
        waits=_waits(program.main.table.calls),
        set_apart_ns=_kernel_ns(known.all_calls) - kernel_ns,
        autotuned=known.kinds.autotuned,
        unprofiled_ns=unprofiled_time(program, kind),
        modelled_share=_kernel_ns(_modelled(calls)) / kernel_ns if kernel_ns else 0,
        flops=None,
        floor_ns=None,
        flops_utilisation=None,
        peak_type=None,
    )
    _add_needed_work(step, calls, known.constants, len(devices))
    return step


def kernels_per_step(known: Recording) -> dict[KernelId, PerStep]:
    """A kernel that ran only outside the steps of the main kind has zeros."""
    if not known.has_steps:
        return {}
    per_step = {kernel.identity: PerStep(launches=0, total_ns=0) for kernel in known.run.kernels}
    for call in known.main_calls:
        for member in call.on_gpu:
            if member.kernel:
                own = per_step[member.kernel.identity]
                own.launches += member.count / len(known.main.steps)
                own.total_ns += member.total_ns / len(known.main.steps)
    return per_step


def kernels_in_warm_up(known: Recording) -> dict[KernelId, float]:
    if known.events is None or not known.has_steps:
        return {}
    events, times = known.events, [0] * len(known.run.kernels)
    first_step = min(kind.steps[0].start for kind in [known.main, *known.kinds.outer] if kind.repeats and kind.steps)
    for event in range(bisect_left(events.start, first_step)):
        if (kernel := events.operation_of(event).kernel) is not None:
            times[kernel] += events.duration[event]
    by_identity: dict[KernelId, float] = defaultdict(float)
    for described, time in zip(known.run.kernels, times, strict=True):
        by_identity[described.identity] += time
    return by_identity
