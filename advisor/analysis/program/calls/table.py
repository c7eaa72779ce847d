"""The table of calls that program rules judge, and how a kind of step on a timeline fills it."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from advisor.analysis.program.calls.annotators import ANNOTATORS
from advisor.analysis.program.calls.call import Call, Occurrence
from advisor.analysis.program.calls.call_facts import call_facts
from advisor.analysis.program.calls.grouping import Grouper
from advisor.analysis.program.calls.host_calls import HostCall, host_calls
from advisor.analysis.program.calls.sample import Stratum, strata_of
from advisor.analysis.program.calls.sequence import Entry, SequenceBuilder
from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.shapes import shapes_vary
from advisor.analysis.program.steps.step import Step, StepKind
from advisor.analysis.values import Facts
from advisor.intervals import Intervals
from advisor.model.timeline import NONE

# So many events before a step show how far ahead of the GPU the host was.
_EARLIER_EVENTS = 2000
_Sums = dict[Call, dict[str, float]]


class Stretch(NamedTuple):
    """Some steps in a row. Their time, times `weight`, is their part of the mean step."""

    entries: list[Entry]
    weight: float


@dataclass
class CallTable:
    """`stretches` is empty where the order of the calls is unknown."""

    calls: list[Call]
    stretches: list[Stretch] = field(default_factory=list)
    repeats: bool = False
    other_ns: float = 0  # the GPU's time in calls that have no row

    def scale_entries(self, calls: Container[Call], host: float = 1, gpu: float = 1) -> None:
        for entries, _ in self.stretches:
            for place, entry in enumerate(entries):
                if entry.call in calls:
                    gpu_ns = None if entry.gpu_ns is None else entry.gpu_ns * gpu
                    entries[place] = entry._replace(host_ns=entry.host_ns * host, gpu_ns=gpu_ns)


def _without_closing_waits(events: Events, calls: list[HostCall]) -> list[HostCall]:
    """A wait that ends a marked step is there to time it, and the program would run on without it."""
    calls = list(calls)
    for place in reversed(range(len(calls))):
        event = calls[place].event
        span = events.span(event)
        is_in_operator = span != NONE and events.scope_of(span).kind != "step"
        if events.operation_of(event).kind != "sync" or is_in_operator:
            break
        calls[place] = calls[place]._replace(blocks=False)
    return calls


def _without_rare_stalls(entries: list[Entry], weight: float) -> list[Entry]:
    """Where our collector did not record the host's calls, a stall that most steps lack may be its own."""
    return [entry for entry in entries if entry.call.activity != "working" or entry.call.count * weight >= 0.5]


def _add_host_sums(sums: _Sums, entries: Iterable[Entry]) -> None:
    blocked_last = False
    for entry in entries:
        own = sums[entry.call]
        own["call_host_ns"] += entry.host_ns
        own["call_exposed_ns"] += entry.gpu_ns or 0
        # A download and the synchronisation after it are one wait.
        own["call_waits"] += entry.blocks and not (blocked_last and entry.gpu_ns is None)
        own["call_blocks"] += entry.blocks
        blocked_last = entry.blocks or (blocked_last and entry.gpu_ns is None)


class _StratumReader:
    def __init__(self, events: Events, kind: StepKind, constants: Facts, host_slowdown: float) -> None:
        self._events = events
        self._kind = kind
        self._constants = constants
        self._host_slowdown = host_slowdown
        self._grouper = Grouper(events)
        self._call_of: dict[int, Call] = {}
        self._builder = SequenceBuilder(events, self._call_of, constants, shapes_vary(events, kind))
        self._sums: _Sums = defaultdict(lambda: defaultdict(float))

    def _host_calls(self, steps: list[Step]) -> list[HostCall]:
        """Of these steps, and of what comes just before each."""
        indices: set[int] = set()
        covered_until = 0
        for step in steps:
            if step.events:
                indices.update(range(max(covered_until, step.events[0] - _EARLIER_EVENTS), step.events[0]))
                indices.update(step.events)
                covered_until = step.events[-1]
        if not indices:
            return []
        return host_calls(self._events, sorted(indices), self._constants, self._host_slowdown)

    def _annotate(self, occurrences: list[Occurrence]) -> None:
        for annotate in ANNOTATORS:
            for occurrence, annotations in annotate(self._events, occurrences):
                own = self._sums[occurrence.call]
                for name, value in annotations.items():
                    own[name] += value

    def _group(self, calls: list[HostCall]) -> list[Occurrence]:
        place = {call.event: index for index, call in enumerate(calls)}
        occurrences = sorted(self._grouper.add(place), key=lambda occurrence: place[occurrence.events[0]])
        for occurrence in occurrences:
            self._call_of.update(dict.fromkeys(occurrence.events, occurrence.call))
        return occurrences

    def _entries(self, step: Step, calls: list[HostCall], left_at: int | None) -> list[Entry]:
        """`left_at` is when the host left the call before the step."""
        events = self._events
        if not calls:
            return [self._builder.activity("working", None, step.duration)]
        if step.on_host and not self._kind.watched:
            calls = _without_closing_waits(events, calls)
        without = step.without | events.profiler_stalls
        if step.on_host and events.timeline.call_ns:
            return self._builder.entries(calls, *step.on_host, without)
        if left_at is None or not self._kind.repeats:
            left_at = min(step.start, calls[0].start)
        if not self._kind.repeats:  # what the host did before and after it is start-up and exit
            without |= Intervals([(left_at, step.start), (step.end, max(step.end, calls[-1].end))])
        return self._builder.entries(calls, left_at, None, without)

    def _places(self, steps: list[Step], in_order: list[HostCall]) -> dict[Step, list[int]]:
        """Of each step's calls. A wait that began in one step, with the host far ahead, may end a later one."""
        events = self._events
        step_of = {event: step for step in steps for event in step.events}
        places: dict[Step, list[int]] = {step: [] for step in steps}
        latest: Step | None = None
        for place, call in enumerate(in_order):
            step = step_of.get(call.event)
            if step is None:
                continue
            if step.on_host or latest is None or events.on_gpu[events.operation[call.event]]:
                latest = step
            places[latest].append(place)
        return places

    def read(self, stratum: Stratum) -> tuple[list[Call], Stretch]:
        in_order = self._host_calls(stratum.steps)
        entries: list[Entry] = []
        occurrences_of_steps = []
        for step, places in self._places(stratum.steps, in_order).items():
            calls = [in_order[place] for place in places]
            occurrences_of_steps.append(self._group(calls))
            left_at = in_order[places[0] - 1].end if places and places[0] else None
            entries += self._entries(step, calls, left_at)
        # A call's means are known only once all steps are counted.
        for occurrences in occurrences_of_steps:
            self._annotate(occurrences)
        if self._events.run.origin.tool == "advisor" and not self._events.timeline.call_ns:
            entries = _without_rare_stalls(entries, stratum.weight)
        _add_host_sums(self._sums, entries)
        for call, sums in self._sums.items():
            call.a_step = call.count * stratum.weight
            call.facts = call_facts(call, self._events.has_shapes, self._events.engine is not None)
            call.facts |= {name: total / call.count for name, total in sums.items()}
            repeats = [self._events.repeats[index] for index in call.members]
            call.facts["call_repeats"] = max(repeats, default=call.a_step * len(self._kind.steps))
        return list(self._sums), Stretch(entries, stratum.weight)


def _with_mean_communication(table: CallTable, events: Events, kind: StepKind) -> CallTable:
    """Waits for other ranks vary from step to step, so those of a sample are scaled to the mean of all steps."""
    communicating = {call for call in table.calls if call.facts["call_is_communication"]}
    sampled_ns = sum(call.a_step * call.facts["call_ns"] for call in communicating)
    if not sampled_ns:
        return table
    indices = [event for event in kind.events() if events.communicates[events.operation[event]]]
    factor = events.time_of(indices) / len(kind.steps) / sampled_ns
    for call in communicating:
        call.facts["call_ns"] *= factor
        call.facts["call_exposed_ns"] *= factor
    table.scale_entries(communicating, gpu=factor)
    return table


def table_of_kind(events: Events, kind: StepKind, constants: Facts, host_slowdown: float) -> CallTable:
    table = CallTable([], repeats=kind.repeats)
    for stratum in strata_of(events, kind.steps) if kind.steps else []:
        calls, stretch = _StratumReader(events, kind, constants, host_slowdown).read(stratum)
        table.calls += calls
        table.stretches.append(stretch)
    return _with_mean_communication(table, events, kind)
