"""Lists the steps of every kind, each with its time and its work."""

import math

from advisor.analysis.program.events import Events
from advisor.analysis.program.host_lines import host_lines, samples_of
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.steps.contents import Contents
from advisor.analysis.program.steps.step import StepKind
from advisor.model.costs import Costs, StepCost


def _threads_by_operation(events: Events) -> list[int]:
    threads = []
    for operation in events.operations:
        kernel = None if operation.kernel is None else events.run.kernels[operation.kernel]
        threads.append(math.prod((*kernel.grid, *kernel.block)) if kernel and kernel.grid and kernel.block else 0)
    return threads


def _traced(events: Events, kind: StepKind, threads_of: list[int]) -> list[StepCost]:
    costs = []
    for step in kind.steps:
        contents = Contents(events, step.events)
        threads = sum(threads_of[events.operation[event]] for event in contents.launches)
        work = kind.work if kind.works_in_children else step.work or contents.work
        if work is None:
            costs.append(StepCost(step.duration, kernels_ns=contents.gpu_ns, threads=threads))
        else:
            costs.append(StepCost(step.duration, work.units, work.unit, work.samples, contents.gpu_ns, threads))
    return costs


def _timed(kind: StepKind) -> list[StepCost]:
    watched = kind.watched
    if watched is None:
        return []
    if not watched.units:
        return [StepCost(time_ns) for time_ns in watched.durations_ns]
    steps = zip(watched.durations_ns, watched.units, strict=True)
    return [StepCost(time_ns, units, watched.unit) for time_ns, units in steps]


def step_costs(known: Recording) -> Costs | None:
    if known.events is None:
        return None
    starts = [kind.steps[0].start for kind in known.kinds.outer if kind.repeats and kind.steps]
    first_start = min(starts, default=0)
    watch = known.run.watch
    kinds = [kind for kind in known.kinds.every if kind.repeats]
    threads_of = _threads_by_operation(known.events)
    sampled_ns = sum(sample.time_ns for sample in samples_of(known.main, known.run))
    return Costs(
        traced={kind.name: _traced(known.events, kind, threads_of) for kind in kinds},
        timed={kind.name: _timed(kind) for kind in kinds},
        lines=host_lines(known.events, known.main),
        line_samples=sampled_ns / watch.sample_ns if watch else 0,
        warm_up_steps=sum(step.start < first_start for step in known.kinds.passes),
        host=known.run.host,
        is_watched=known.main.watched is not None,
        is_whole=watch is None or watch.is_whole,
        from_launch=known.events.timeline.whole_script or watch is not None,
    )
