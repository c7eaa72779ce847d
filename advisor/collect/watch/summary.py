"""What a watch has seen so far, as plain values for the journal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from advisor.collect.watch.kinds import Kind, kinds_among
from advisor.collect.watch.loops import Loop, Spot, Step
from advisor.collect.watch.sampler import TIMED_WAIT_NS
from advisor.collect.watch.watcher import Watcher

_MOST_DURATIONS = 1000
_STALL = 1.5  # times the mean step
_LEAST_STALLS = 3
_NEARLY_ALL = 0.9


class Watched(NamedTuple):
    """The dictionaries have the fields of `model/watch.py`, with a Site for each CallSite."""

    fields: dict[str, Any]
    kinds: dict[int, dict[str, Any]]  # by the loop's number
    samples: dict[str | None, Counter[Spot]]
    loaders: list[dict[str, Any]]
    optimizers: list[dict[str, Any]]


def whole_periods(steps: Sequence[Step]) -> Sequence[Step]:
    """Where steps stall again and again, those from one stall to a later one. Part of a period would tilt the mean."""
    mean_ns = sum(step.time_ns for step in steps) / max(1, len(steps))
    stalls = [index for index, step in enumerate(steps) if step.time_ns > _STALL * mean_ns]
    if len(stalls) < _LEAST_STALLS or stalls[-1] - stalls[0] < len(steps) / 2:
        return steps
    return steps[stalls[0] + 1 : stalls[-1] + 1]


def _own_steps(kind: Kind, kinds: list[Kind]) -> Sequence[Step]:
    """Without the time of the kinds that interrupt it."""
    others = [other.loop for other in kinds if other.beside is kind]
    steps = kind.loop.steps[:]
    for index, step in enumerate(steps):
        if step.inner_ns and others:
            others_ns = sum(step.inner_ns.get(other, 0) for other in others)
            steps[index] = step._replace(time_ns=max(0, step.time_ns - others_ns))
    return whole_periods(steps)


def _kind_fields(kind: Kind, kinds: list[Kind]) -> dict[str, Any]:
    steps = _own_steps(kind, kinds)
    kept = steps[:_MOST_DURATIONS]
    with_work = [step for step in kept if step.work]
    if len(with_work) >= _NEARLY_ALL * len(kept):  # a skipped batch must not hide the work of the others
        kept = with_work
    fields = {
        **kind.loop.settings,
        "name": kind.name,
        "parent": kind.parent and kind.parent.name,
        "site": kind.loop.site,
        "count": kind.loop.passes,
        "late": max(0, kind.loop.passes - kind.loop.passes_when_left_alone),
        "timed": len(steps),
        "timed_ns": sum(step.time_ns for step in steps),
        "durations_ns": [step.time_ns for step in kept],
    }
    works = [step.work for step in kept if step.work]
    if len(works) == len(kept) and len({work.unit for work in works}) == 1:
        fields |= {"units": [work.units for work in works], "unit": works[0].unit}
    return fields


def _startup_ns(kinds: list[Kind], running_ns: int) -> int:
    """A kind that ran before the main one, as an opening evaluation does, is no start-up."""
    outermost = [kind.loop for kind in kinds if kind.parent is None]
    if not outermost:
        return running_ns
    main = max(outermost, key=lambda loop: ("optimizer" in loop.signs, loop.steady_ns))
    return max(0, main.warm_at_ns - sum(main.spent_before_ns.get(loop, 0) for loop in outermost))


def summary_of(watcher: Watcher, is_whole: bool) -> Watched:
    tracker = watcher.tracker
    kinds = kinds_among(tracker.loops, only_measured=True)
    names = {kind.loop: kind.name for kind in kinds}

    def name_of(loop: Loop | None) -> str | None:
        around = [] if loop is None else [loop, *loop.ancestors()]
        return next((names[one] for one in around if one in names), None)

    samples: dict[str | None, Counter[Spot]] = defaultdict(Counter)
    samples[None].update(dict(tracker.startup_samples))
    for loop in tracker.loops[:]:
        if name := name_of(loop):
            samples[name].update(dict(loop.samples))
    process_cores, worker_cores = watcher.cores.busy()
    fields = {"startup_ns": _startup_ns(kinds, tracker.running_ns), "is_whole": is_whole, "sample_ns": TIMED_WAIT_NS}
    fields |= {"process_cores": process_cores, "worker_cores": worker_cores}  # type: ignore[dict-item]
    fields["worker_processes"] = watcher.cores.most_children
    loaders = [{**loader, "kind": name_of(loop)} for loop, loader in list(watcher.hooks.loaders.values())]
    optimizers = list(watcher.hooks.optimizers.values())
    by_number = {kind.loop.number: _kind_fields(kind, kinds) for kind in kinds}
    return Watched(fields, by_number, dict(samples), loaders, optimizers)
