"""Reduces the kinds of step in one side's processes to the figures that a baseline stores."""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from advisor.analysis.program.steps.step import COMPILE, EXIT, START_UP
from advisor.knowledge.review_schema import review_knowledge
from advisor.model import step_report
from advisor.model.baseline import THREAD, Baseline, OtherKind, Sizes, Step, Work, line_mark
from advisor.model.costs import Costs, StepCost
from advisor.model.finding import Location
from advisor.model.host_report import HostLine
from advisor.model.program_report import ProgramReport
from advisor.model.step_report import StepKindReport

_SIZES_AN_OCTAVE = 8


def stem(kind: str | None) -> str:
    """Kinds of one name are told apart by a number."""
    return (kind or "").rstrip("0123456789 ")


def is_a_pass(kind: str, main: str | None) -> bool:
    """Such a step does the main kind's work, and something more."""
    return kind == COMPILE or stem(kind) == stem(main)


def line_key(site: Location | None) -> str:
    """A line's number changes with every edit above it, and its text does not. But the text may hold a secret."""
    if site is None:
        return line_mark("")
    return line_mark((site.text or "").strip() or site.function or f"line {site.line}")


def host_line_key(line: HostLine) -> str:
    return f"{PurePath(line.file).name}:{line_mark((line.text or '').strip())}"


def _means(by_process: Sequence[Sequence[tuple[str, float]]], decimals: int = 0) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for amounts in by_process:
        for key, amount in amounts:
            totals[key] += amount / len(by_process)
    return {key: round(total, decimals) for key, total in sorted(totals.items()) if round(total, decimals)}


def _counted(steps: Sequence[StepCost]) -> list[StepCost]:
    """Those with the usual unit, or none unless most have it."""
    unit = statistics.mode(step.unit for step in steps) if steps else None
    return [step for step in steps if unit and step.unit == unit and step.units]


def _work(timed: Sequence[StepCost], traced: Sequence[StepCost]) -> Work | None:
    steps = _counted(timed) or _counted(traced)
    if not steps:
        return None
    work = Work(unit=str(steps[0].unit), units=round(statistics.fmean(step.units or 0 for step in steps), 2) or 1)
    if samples := [step.samples for step in traced if step.samples and step.unit == work.unit]:
        work.samples = round(statistics.fmean(samples), 2)
    return work


def _size_class(size: float) -> int:
    return round(_SIZES_AN_OCTAVE * math.log2(size))


def _sizes(steps: Sequence[StepCost], of_kernels: bool) -> Sizes | None:
    """By the units of work, unless only the kernels' grids show that steps differ."""
    counted = _counted(steps)
    unit, sized = str(counted[0].unit) if counted else THREAD, [(step.units or 0, step) for step in counted]
    by_threads = [(float(step.threads), step) for step in steps if step.threads]
    if len({size for size, _ in sized}) < 2 and len({_size_class(size) for size, _ in by_threads}) > 2 * bool(sized):
        unit, sized = THREAD, by_threads
    classes: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for size, step in sized:
        classes[_size_class(size)].append((size, step.kernels_ns if of_kernels else step.time_ns))
    points = []
    for _, members in sorted(classes.items()):
        sizes, times = zip(*members, strict=True)
        points.append((float(f"{statistics.fmean(sizes):.6g}"), len(members), max(1, round(statistics.median(times)))))
    return Sizes(unit=unit, points=points) if points else None


def _stall_ns(steps: Sequence[StepCost]) -> float:
    usual_rest_ns = statistics.median(step.time_ns - step.kernels_ns for step in steps)
    total_ns = 0.0
    for step in steps:
        usual_ns = step.kernels_ns + usual_rest_ns
        if step.time_ns >= review_knowledge().stall_ratio * usual_ns:
            total_ns += step.time_ns - usual_ns
    return total_ns / len(steps)


def _calm_ns(steps: Sequence[StepCost]) -> float:
    """Where sizes vary, a step is slow only by the time that it lost beside its kernels."""
    is_one_size = len({(step.units, step.threads) for step in steps}) == 1
    times = sorted(step.time_ns - (0 if is_one_size else step.kernels_ns) for step in steps)
    return statistics.fmean(step.time_ns for step in steps) - (times[-1] - statistics.median_low(times)) / len(steps)


def _settling(timed: Sequence[StepCost]) -> int:
    """How many steps to leave out. Timing begins as our collector leaves, so stalls that end then may be its own."""
    stall_ns = review_knowledge().stall_ratio * statistics.median(step.time_ns for step in timed)
    stalls = [place for place, step in enumerate(timed) if step.time_ns >= stall_ns]
    early = [place for place in stalls if place < len(timed) // 10]
    return early[-1] + 1 if 2 * len(early) > len(stalls) > 1 else 0


def _steps_of(kind: str, costs: Sequence[Costs]) -> tuple[list[StepCost], list[StepCost]]:
    """All processes' steps that were timed without tracing, and those that were traced."""
    timed = [step for own in costs for step in own.timed.get(kind, [])]
    return timed, [step for own in costs for step in own.traced.get(kind, [])]


def _time_ns(kind: StepKindReport | step_report.Step, costs: Costs) -> float:
    """Our collector's own cost is left out of steps that it could only trace."""
    return round((kind.unprofiled_ns if costs.host else None) or kind.time_ns)


def _step(steps: Sequence[step_report.Step], programs: Sequence[ProgramReport], costs: Sequence[Costs]) -> Step:
    timed, traced = _steps_of(steps[0].kind, costs)
    by_process = [own.timed[step.kind] or own.traced[step.kind] for step, own in zip(steps, costs, strict=True)]
    times = [_time_ns(step, own) for step, own in zip(steps, costs, strict=True)]
    for place, own in enumerate(by_process if timed else []):
        if settling := _settling(own):
            by_process[place] = own[settling:]
            times[place] = round(statistics.fmean(step.time_ns for step in own[settling:]))
    count = statistics.median_low(_main(program).count for program in programs)
    passes = [_passes(program, own) for program, own in zip(programs, costs, strict=True)]
    # These are shares of the recorded mean, which the estimate may undercut.
    shortened = 1 if timed else statistics.median(times) / max(1, statistics.median(step.time_ns for step in steps))
    step = Step(
        kind=steps[0].kind,
        count=max(1, count),
        set_aside=max(0, statistics.median_low(passes) - count),
        left_out=round(statistics.median(step.left_out for step in steps), 1),
        found_by=steps[0].found_by,
        is_estimate=costs[0].host is not None and not timed,
        time_ns=times,
        kernels_ns=[round(step.gpu_ns) for step in steps],
        idle_ns=[max(0, round(own.parts_ns["idle"] - own.time_ns + ns)) for own, ns in zip(steps, times, strict=True)],
        idle_by_activity=_means([list(step.idle_ns.items()) for step in steps]),
        calm_ns=max(0, round(shortened * statistics.median(map(_calm_ns, by_process)))),
        stall_ns=max(0, round(statistics.median(map(_stall_ns, by_process)))),
        flops=steps[0].flops,
        work=_work(timed, traced),
        sizes=_sizes(timed or traced, of_kernels=False),
        kernel_sizes=_sizes(traced, of_kernels=True),
        waits=_means([[(line_key(waits.site), waits.count) for waits in step.waits] for step in steps], 2),
    )
    if timed:
        _add_lines(step, costs, statistics.median(times) / statistics.fmean(own.time_ns for own in timed))
    return step


def _add_lines(step: Step, costs: Sequence[Costs], factor: float) -> None:
    """Lines are known by their text, which only the first of a recording's processes keeps."""
    keys = {(line.file, line.line): host_line_key(line) for own in costs for line in own.lines if line.text}
    times, idle_times = [], []
    for own in costs:
        known = [(keys[line.file, line.line], line) for line in own.lines if (line.file, line.line) in keys]
        times.append([(key, factor * line.time_ns) for key, line in known])
        idle_times.append([(key, factor * (line.idle_ns or 0)) for key, line in known])
    step.lines, step.idle_lines = _means(times), _means(idle_times)
    step.line_samples = round(sum(own.line_samples for own in costs) / review_knowledge().line_sample_spread)


def _main(program: ProgramReport) -> StepKindReport:
    name = program.step.kind if program.step else None
    return next(kind for kind in program.step_kinds if kind.name == name)


def _passes(program: ProgramReport, costs: Costs) -> int:
    main = _main(program)
    if costs.is_watched:
        return main.count
    return costs.warm_up_steps + sum(kind.count for kind in program.step_kinds if is_a_pass(kind.name, main.name))


def _other_kinds(program: ProgramReport, costs: Costs) -> dict[str, OtherKind]:
    """Of one process. A kind around the main one keeps only its own time, so that those that are not inner add up."""
    by_name = {kind.name: kind for kind in program.step_kinds}
    main = _main(program) if program.step else None
    around: set[str | None] = {None}
    parent = main.parent if main else None
    while parent:
        around.add(parent)
        parent = by_name[parent].parent
    kinds = {}
    for kind in program.step_kinds:
        if kind is main or not kind.count or (main is None and kind.name not in (START_UP, EXIT)):
            continue
        held: list[tuple[float, StepKindReport]] = []
        if kind.name in around:
            held = [(child.count / kind.count, child) for child in program.step_kinds if child.parent == kind.name]
        elif main and kind.parent in around and not costs.is_watched:
            held = [(costs.warm_up_steps if kind.name == START_UP else is_a_pass(kind.name, main.name), main)]
        time_ns = _time_ns(kind, costs) - sum(count * _time_ns(own, costs) for count, own in held)
        kernels_ns = (kind.gpu_ns or 0) - sum(count * (own.gpu_ns or 0) for count, own in held)
        if kind.time_ns:
            kinds[kind.name] = OtherKind(
                count=kind.count,
                time_ns=[max(0, round(time_ns))],
                kernels_ns=[max(0, round(kernels_ns))],
                units=kind.units or None,
                inside=None if kind.parent in around else kind.parent,
            )
    return kinds


def _usual_kinds(by_process: Sequence[Mapping[str, OtherKind]]) -> dict[str, OtherKind]:
    """Those that half of the processes have."""
    kinds = {}
    for name in sorted({name for own in by_process for name in own}):
        seen = [own[name] for own in by_process if name in own]
        if 2 * len(seen) >= len(by_process):
            kinds[name] = kind = seen[0]
            kind.count = statistics.median(own.count for own in seen)
            kind.time_ns, kind.kernels_ns = [own.time_ns[0] for own in seen], [own.kernels_ns[0] for own in seen]
    return kinds


def add_steps(side: Baseline, programs: Sequence[ProgramReport], costs: Sequence[Costs]) -> None:
    """The side has a step only if all its processes have one of the same extent."""
    side.is_watched = any(own.is_watched for own in costs)
    side.is_whole, side.from_launch = all(own.is_whole for own in costs), costs[0].from_launch
    if hosts := sorted((own.host for own in costs if own.host), key=lambda host: host.python_loop_ns):
        side.host = hosts[len(hosts) // 2]
    steps = [program.step for program in programs if program.step]
    if steps:
        launches = [step.launches for step in steps]
        if len(steps) < len(programs) or max(launches) >= review_knowledge().other_extent * min(launches):
            return
        side.step = _step(steps, programs, costs)
    kinds = [_other_kinds(program, own) for program, own in zip(programs, costs, strict=True)]
    side.kinds = _usual_kinds(kinds)
    for name, kind in side.kinds.items():
        if side.step and not is_a_pass(name, side.step.kind):
            timed, traced = _steps_of(name, costs)
            kind.sizes, kind.kernel_sizes = _sizes(timed or traced, of_kernels=False), _sizes(traced, of_kernels=True)
    if side.step and side.is_watched:
        side.steady_ns = [side.step.count * time_ns for time_ns in side.step.time_ns]
        for name, kind in side.kinds.items():
            if name != START_UP and not kind.inside:
                side.steady_ns = [ns + kind.count * statistics.median(kind.time_ns) for ns in side.steady_ns]
