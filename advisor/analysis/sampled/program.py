"""Utilisation of whole GPUs, steps and operators, from sampled counters."""

import math
from collections.abc import Sequence
from statistics import fmean, median

from advisor.analysis.program.calls import totals
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.grouping import Grouper
from advisor.analysis.program.events import Events
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.steps.step import Step, StepKind
from advisor.analysis.sampled.gpu import SampledGpu
from advisor.analysis.sampled.reading import reading_of_group
from advisor.analysis.sampled.run import SampledRun
from advisor.intervals import Interval
from advisor.knowledge.sampling_schema import sampling
from advisor.model.detail import Curves
from advisor.model.program_report import ProgramReport
from advisor.model.sampled_report import GpuUtilisation, Group, OverTime
from advisor.model.step_report import OperatorTotal

_PARTS = 60
_NOTABLE_SLOWDOWN = 1.1


def best_sampled(sampled: SampledRun, steps: list[Step]) -> list[Step]:
    """The steps that the busiest GPU's finest samples cover, or else all."""
    least = sampling().thresholds.least_covered
    for levels in sampled.gpus[0].paces if sampled.gpus else []:
        if covered := [
            step for step in steps if levels.coverage.between(step.start, step.end) >= least * step.duration
        ]:
            return covered
    return steps


def curves(sampled: SampledRun, start: int, end: int) -> list[Curves]:
    found = []
    for gpu in sampled.gpus:
        if samples := list(map(gpu.levels.sample, gpu.levels.between(start, end))):
            found.append(Curves(gpu.device, list(gpu.levels.by_channel), samples))
    return found


def _over_time(gpu: SampledGpu, windows: list[Interval], step: Step | None, number: int | None) -> OverTime:
    levels = gpu.levels
    if step and len(levels.between(step.start, step.end)) >= sampling().thresholds.least_samples_a_step:
        start, end = step.start, step.end
    else:
        start, end, number = max(windows[0][0], levels.starts[0]), min(windows[-1][1], levels.ends[-1]), None
    parts = {}
    for name, column in levels.in_parts(start, end, _PARTS).items():
        parts[name] = [None if level is None else round(level, 2) for level in column]
    return OverTime(start_ns=start, end_ns=end, step=number, levels=parts)


def _groups(gpu: SampledGpu, steady: set[int] | None) -> list[Group]:
    groups = []
    for kind, tally in gpu.groups(lambda event: steady is None or event in steady).items():
        sampled = gpu.figures(tally)
        groups.append(
            Group(kind=kind, kernels=gpu.kernels_in(tally), sampled=sampled, reading=reading_of_group(sampled))
        )
    return groups


def _unprofiled(mean: dict[str, float], kind: StepKind, gpu: SampledGpu) -> dict[str, float] | None:
    """Tracing slows the host, which adds idle time to the steps that are sampled."""
    if not kind.timed_ns or not kind.steps or gpu.doubt:
        return None
    slowdown = fmean(step.duration for step in kind.steps) / kind.timed_ns
    if slowdown < _NOTABLE_SLOWDOWN:
        return None
    levels = {}
    for name, level in mean.items():
        most = 100 if sampling().channels[name].unit == "%" else math.inf
        levels[name] = round(min(most, level * slowdown), 2)
    return levels


def _utilisation(
    known: Recording, gpu: SampledGpu, step: Step | None, steady: set[int] | None
) -> GpuUtilisation | None:
    windows = list(known.main.window)
    mean = gpu.levels.mean(windows)
    if not mean:
        return None
    number = known.kinds.number_of(step) if step else None
    ordinal = known.run.devices[gpu.device].ordinal if known.run.devices else None
    return GpuUtilisation(
        gpu=gpu.device if ordinal is None else ordinal,
        intervals_ns=[median(map(levels.duration, range(len(levels)))) for levels in gpu.paces],
        covered=sum(gpu.levels.overlaps(windows).values()) / sum(end - start for start, end in windows),
        mean={name: round(level, 2) for name, level in mean.items()},
        unprofiled_mean=_unprofiled(mean, known.main, gpu),
        over_time=_over_time(gpu, windows, step, number),
        groups=_groups(gpu, steady),
        doubt=gpu.doubt,
        stray_pct=gpu.stray_pct,
    )


def _add_figures(
    rows: Sequence[OperatorTotal], key_of: totals.KeyOf, gpu: SampledGpu, group_of: dict[int, Call]
) -> None:
    if not rows or not group_of:
        return
    keys: dict[Call | None, totals.Key | None] = {group: key_of(group) for group in set(group_of.values())}
    found = gpu.tallies(lambda event: keys.get(group_of.get(event)), range(min(group_of), max(group_of) + 1))
    for row in rows:
        tally = found.get((row.name, row.family))
        if tally and tally.group is None:
            row.sampled = gpu.figures(tally)


def _calls_by_event(known: Recording, events: Events, sampled: SampledRun) -> dict[int, Call]:
    """Steps are alike, so the best sampled ones speak for all."""
    indices: Sequence[int] = range(len(events))
    if known.has_steps:
        indices = [event for step in best_sampled(sampled, known.main.steps) for event in step.events]
    return Grouper(events).calls_by_event(indices)


def add_utilisation(report: ProgramReport, known: Recording, sampled: SampledRun, step: Step | None) -> None:
    """`step` is the one that is shown over time. Operators are read on the busiest GPU."""
    if known.events is None or not sampled.gpus:
        return
    steady = set(known.main.events()) if known.has_steps else None
    for gpu in sampled.gpus:
        if utilisation := _utilisation(known, gpu, step, steady):
            report.utilisation.append(utilisation)
    group_of = _calls_by_event(known, known.events, sampled)
    _add_figures(report.operators, totals.by_operator, sampled.gpus[0], group_of)
    _add_figures(report.families, totals.by_family, sampled.gpus[0], group_of)
    _add_figures(report.modules, totals.by_module, sampled.gpus[0], group_of)
