"""A step as the host and the GPU went through it, in the form that a simulation with changes needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from advisor.analysis.program.calls.call import CONVOLUTION_PLANS, Call
from advisor.analysis.program.calls.host_calls import HostCall
from advisor.analysis.program.calls.roles import roles_of
from advisor.analysis.program.events import Events
from advisor.analysis.values import Facts
from advisor.intervals import Interval, Intervals
from advisor.model.step_report import HostActivity
from advisor.model.stored import CallSite


class Entry(NamedTuple):
    """The host spends `host_ns`, then queues `gpu_ns` of work that nothing hides, and then perhaps waits."""

    call: Call
    host_ns: float
    profiled: bool = False
    gpu_ns: float | None = None
    blocks: bool = False


def _exposed(events: Events, indices: Sequence[int], queue_gap_ns: float) -> dict[int, float]:
    """Each GPU event's own part of the busy time. Communication counts only where nothing else runs."""
    on_gpu = [event for event in indices if events.on_gpu[events.operation[event]]]
    communicating = [event for event in on_gpu if events.communicates[events.operation[event]]]
    computing = [event for event in on_gpu if not events.communicates[events.operation[event]]]
    computed = Intervals((events.start[event], events.end[event]) for event in computing if communicating)
    if communicating:
        computed |= events.computing  # a neighbouring step's compute hides it too
    exposed: dict[int, float] = {}
    for own, hidden_by in ((computing, Intervals()), (communicating, computed)):
        busy_until = 0
        for event in own:
            begins, end = max(events.start[event], busy_until), events.end[event]
            gap = min(queue_gap_ns, begins - busy_until)
            exposed[event] = max(0, end - begins) - hidden_by.between(begins, end) + gap
            busy_until = max(busy_until, end)
    return exposed


class SequenceBuilder:
    def __init__(self, events: Events, call_of: Mapping[int, Call], constants: Facts, shapes_vary: bool) -> None:
        self._events = events
        self._shapes_vary = shapes_vary
        self._call_of = call_of
        self._host_work_ns = constants("host_work_ns") or 0
        self._framework_work_ns = constants("framework_work_ns") or 0
        self._longest_launch_ns = constants("longest_launch_ns") or 0
        self._bulk_bytes = constants("bulk_copy_bytes") or 0
        self._queue_gap_ns = constants("queue_gap_ns") or 0
        known: dict[HostActivity, Intervals] = {"loading": events.loading, "compiling": events.compilations}
        self._known = {activity: times for activity, times in known.items() if times}
        has_operators = any(scope.kind == "operator" for scope in events.timeline.scopes)
        self._would_show_loader = events.run.watch is not None or (
            has_operators and events.run.origin.tool != "advisor"
        )
        self._activities: dict[tuple[HostActivity, CallSite | None, str | None], Call] = {}

    def activity(
        self, activity: HostActivity, site: CallSite | None, time_ns: float, function: str | None = None
    ) -> Entry:
        if (activity, site, function) not in self._activities:
            self._activities[activity, site, function] = Call(site=site, activity=activity, function=function)
        call = self._activities[activity, site, function]
        call.count += 1
        return Entry(call, time_ns)

    def _may_plan_convolution(self, call: Call, earlier: Entry | None) -> bool:
        """Only inside a pass. After a wait, a copy or the optimizer, a long gap may be the program's own work."""
        if not self._shapes_vary or "cudnn_convolution" not in roles_of(call) or earlier is None:
            return False
        return not earlier.blocks and earlier.call.phase == call.phase and earlier.call.family != "transfer"

    def _before(
        self, host_call: HostCall, earlier: Entry | None, gaps: list[Interval], without: Intervals
    ) -> tuple[list[Entry], float]:
        """What the host did before a call besides preparing it, and the time that is left for preparing it."""
        call = self._call_of[host_call.event]
        remaining: float = sum(max(0, end - start) - without.between(start, end) for start, end in gaps)
        entries = []
        for activity, times in self._known.items():
            if covered := min(remaining, sum(times.between(*gap) for gap in gaps)):
                entries.append(self.activity(activity, call.site, covered))
                remaining -= covered
        own_work = min(remaining, host_call.seen_idle_ns)
        in_framework = call.phase in ("backward", "optimizer")
        if own_work > self._framework_work_ns and "builds_plan" in roles_of(call):
            entries.append(self.activity("compiling", call.site, own_work))
            remaining -= own_work
        elif own_work > self._host_work_ns and self._may_plan_convolution(call, earlier):
            entries.append(self.activity("compiling", call.site, own_work, CONVOLUTION_PLANS))
            remaining -= own_work
        elif own_work > (self._framework_work_ns if in_framework else self._host_work_ns):
            operation = self._events.operation_of(host_call.event)
            # Where a loader would not be on record, work that ends in an upload may be one's.
            uploads = operation.direction == "to_device" and (operation.bytes or 0) >= self._bulk_bytes
            loads = uploads and "loading" not in self._known and not self._would_show_loader
            entries.append(self.activity("loading" if loads else "working", call.site, own_work))
            remaining -= own_work
        return entries, remaining

    def entries(self, host_calls: list[HostCall], since: int, until: int | None, without: Intervals) -> list[Entry]:
        """The host was in the step from `since`. What it did after its last call and `until` leads to its first."""
        events = self._events
        exposed = _exposed(events, sorted(host_call.event for host_call in host_calls), self._queue_gap_ns)
        trailing = [] if until is None else [(max(host_call.end for host_call in host_calls), until)]
        entries: list[Entry] = []
        gpu_done = 0
        for host_call in host_calls:
            event = host_call.event
            earlier = next((entry for entry in reversed(entries) if not entry.call.activity), None)
            before, preparing = self._before(host_call, earlier, [(since, host_call.start), *trailing], without)
            entries += before
            kind, call = events.operation_of(event).kind, self._call_of[event]
            in_call = max(0, host_call.end - max(host_call.start, since))
            if kind in ("allocation", "compile"):
                if host_call.blocks:
                    in_call = max(0, host_call.end - max(host_call.start, gpu_done))
                entries.append(Entry(call, preparing, profiled=True, blocks=host_call.blocks))
                in_call -= without.between(host_call.end - in_call, host_call.end)
                entries.append(self.activity("allocating" if kind == "allocation" else "compiling", call.site, in_call))
            else:
                preparing += 0 if host_call.blocks else min(in_call, self._longest_launch_ns)
                entries.append(Entry(call, preparing, True, exposed.get(event), host_call.blocks))
            if event in exposed:
                gpu_done = max(gpu_done, events.end[event])
            since, trailing = max(since, host_call.end), []
        return entries
