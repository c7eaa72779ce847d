"""Charges an undisturbed step's time, and the GPU's idle time in it, to the user's lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from advisor.analysis.program.calls.roles import roles_named
from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.step import StepKind
from advisor.model.host_report import BusyCores, HostLine, HostPart
from advisor.model.run import Run
from advisor.model.stored import CallSite
from advisor.model.watch import BACKWARD, HostSample, HostState, Watch


def awaits_own_workers(sample: HostSample, watch: Watch) -> bool:
    """The program's child processes fill a queue, as a loader's workers would."""
    is_waiting = sample.state == "lock" and not sample.in_loader and bool(watch.worker_cores)
    return is_waiting and "takes_from_processes" in roles_named(sample.function or "")


def _with_own_workers(sample: HostSample, watch: Watch) -> HostSample:
    if awaits_own_workers(sample, watch):
        return sample.model_copy(update={"state": "worker", "in_loader": True})
    return sample


def samples_of(kind: StepKind, run: Run) -> list[HostSample]:
    """With those of the kinds inside it."""
    watch, names = run.watch, {member.name for member in kind.family()}
    return [_with_own_workers(sample, watch) for sample in watch.samples if sample.kind in names] if watch else []


def _line_of(site: CallSite) -> CallSite:
    return CallSite(file=site.file, line=site.line, text=site.text)


def _gradients_by_line(events: Events, kind: StepKind) -> Counter[CallSite]:
    """The host's time in the traced backward passes. Each call has the line of its forward operator."""
    times: Counter[CallSite] = Counter()
    for step in kind.steps:
        launches = sorted((at, event) for event in step.events if (at := events.launched_at(event)) is not None)
        for (before, _), (launched, event) in pairwise(launches):
            site = events.operation_of(event).site
            if site and events.attribution.phase[events.span(event)] == "backward":
                times[_line_of(site)] += launched - before
    return times


def _shares(sample: HostSample, gradients: Counter[CallSite]) -> Iterator[tuple[CallSite, float]]:
    if sample.function == BACKWARD and gradients.total():
        for line, time_ns in gradients.items():
            yield line, time_ns / gradients.total()
    elif sample.site:
        yield _line_of(sample.site), 1


def _idle_ns(parts: Iterable[HostPart]) -> float | None:
    known = [part.idle_ns for part in parts if part.idle_ns is not None]
    return sum(known) if known else None


def _host_line(site: CallSite, parts: list[HostPart]) -> HostLine:
    parts.sort(key=lambda part: -part.time_ns)
    return HostLine(
        file=site.file,
        line=site.line,
        text=site.text,
        function=parts[0].function,
        time_ns=sum(part.time_ns for part in parts),
        idle_ns=_idle_ns(parts),
        parts=parts,
    )


def _true_share_of_idle(events: Events, kind: StepKind, sampled_idle_ns: float) -> float:
    """A short queue runs empty while a sample holds Python's lock, so samples find the GPU idle too often."""
    busy_ns = (events.busy & kind.window).total / max(1, len(kind.steps))
    return min(1, max(0, kind.mean_ns - busy_ns) / sampled_idle_ns) if sampled_idle_ns else 1


def host_lines(events: Events | None, kind: StepKind) -> list[HostLine]:
    """Most idle time first."""
    samples = samples_of(kind, events.run) if events else []
    sampled_ns = sum(sample.time_ns for sample in samples)
    if not (events and sampled_ns and kind.timed_ns):
        return []
    gradients = _gradients_by_line(events, kind)
    sampled_idle_ns = sum(sample.idle_ns or 0 for sample in samples) * kind.timed_ns / sampled_ns
    idle_share = _true_share_of_idle(events, kind, sampled_idle_ns)
    by_line: dict[CallSite, dict[tuple[str | None, HostState], HostPart]] = defaultdict(dict)
    for sample in samples:
        for site, share in _shares(sample, gradients):
            scale = share * kind.timed_ns / sampled_ns
            blank = HostPart(function=sample.function, state=sample.state, time_ns=0, idle_ns=None)
            part = by_line[site].setdefault((sample.function, sample.state), blank)
            part.time_ns += scale * sample.time_ns
            if sample.idle_ns is not None:
                part.idle_ns = (part.idle_ns or 0) + scale * idle_share * sample.idle_ns
    lines = [_host_line(site, list(parts.values())) for site, parts in by_line.items()]
    return sorted(lines, key=lambda line: (-(line.idle_ns or 0), -line.time_ns))


def busy_cores(run: Run) -> BusyCores | None:
    if not (run.host and run.watch) or run.watch.process_cores is None:
        return None
    return BusyCores(available=run.host.cores, process=run.watch.process_cores, workers=run.watch.worker_cores)
