"""Checks every trace against what must hold, so that a tool's quirk gives a message and not a wrong report.

A launch has its kernel, a kernel follows its launch, and a stream runs one thing at a time.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from advisor.model.run import Origin
from advisor.readers.traces.host import Frame, HostFrames
from advisor.readers.traces.records import Record, Work
from advisor.wording import plural, share, time

_START = attrgetter("start")
_LAUNCH = re.compile(r"Launch\w*Kernel")
# Older tools round to microseconds, and the two clocks never agree exactly.
_ROUNDING_NS = 1000
_CLOCK_NOISE_NS = 20_000
# Up to this share, a flaw is ordinary: the last launches finish after the trace, and neighbours overlap a little.
_ORDINARY = 0.02
# From this share of the events on, a flaw leaves too little to tell when the GPU worked.
_PERVASIVE = 0.1
_FEW = 3
_SUMS_ONLY = "That leaves no sound timeline, so only the sums of its kernels are explained."


class _Overrun(NamedTuple):
    """An event that outlasts the next one of its stream, or a wait for the whole GPU."""

    record: Record
    latest_end: int
    is_certain: bool


def _launches(calls: list[Frame]) -> list[Frame]:
    """Without those of a graph's capture, which run nothing."""
    launches: list[Frame] = []
    capturing = False
    for call in calls:
        if "BeginCapture" in call.name:
            capturing = True
        elif "EndCapture" in call.name:
            capturing = False
        elif not capturing and _LAUNCH.search(call.name):
            launches.append(call)
    return launches


def _outlasts(record: Record, later: Record) -> bool:
    """A graph's branches run side by side, and some tools file them under one stream."""
    return later.end + _ROUNDING_NS < record.end and (record.call is None or record.call is not later.call)


class Soundness:
    """Repairs `records` where the trace itself shows how, and notes every doubt in `origin`."""

    def __init__(self, records: list[Record], calls: list[Frame], host: HostFrames, origin: Origin) -> None:
        self.records = records
        self.has_timeline = True
        self._calls = sorted(calls, key=_START)
        self._host = host
        self._origin = origin

    def _loses(self, note: str) -> None:
        self._origin.notes.append(note)
        self._origin.add_gap("rows-dropped")

    def check(self, untimed: list[Frame | None]) -> None:
        """`untimed` has the call of each event that was recorded without its times."""
        if self._clock_stands_still():
            self._loses(f"The trace gives many kernels one timestamp, such as zero. {_SUMS_ONLY}")
            self.has_timeline = False
            return
        self._follow_launches(untimed)
        self._find_lost_launches(untimed)
        streams: dict[Hashable, list[Record]] = defaultdict(list)
        for record in sorted(self.records, key=attrgetter("start", "end")):
            streams[record.work.process, record.work.device, record.work.stream].append(record)
        self._drop_repeats(list(streams.values()))
        known = [stream for stream in streams.values() if stream[0].work.stream is not None]
        self._cut_impossible_durations(known)
        self._part_overlaps(known)

    def _clock_stands_still(self) -> bool:
        """Events of one stream take turns, so many that last cannot start together."""
        ends: dict[Hashable, list[int]] = defaultdict(list)
        for record in self.records:
            if record.end - record.start > _ROUNDING_NS:
                ends[record.work.process, record.work.device, record.work.stream, record.start].append(record.end)
        # A clock that counts whole seconds stands still many times. The branches of a graph are only a few.
        together = sum(len(own) for own in ends.values() if len(own) > 2 * _FEW)
        return max(together, *map(len, ends.values()), 0) > _PERVASIVE * len(self.records) + _FEW

    def _follow_launches(self, untimed: list[Frame | None]) -> None:
        leads = {}
        for record in self.records:
            if record.call and record.call.start - record.start > _CLOCK_NOISE_NS:
                leads[record] = record.call.start - record.start
        if len(leads) <= _ORDINARY * len(self.records) or len(leads) < min(_FEW, len(self.records)):
            untimed += [record.call for record in leads]
            self.records = [record for record in self.records if record not in leads]
            return
        shift = max(leads.values())
        for record in self.records:
            record.start += shift
            record.end += shift
        self._origin.notes.append(
            f"Work starts up to {time(shift)} before its launch, so the trace's two clocks disagree. "
            "The GPU's events are moved by that much, and waits are only as exact."
        )

    def _find_lost_launches(self, untimed: list[Frame | None]) -> None:
        kernels = [record for record in self.records if record.work.kind == "kernel"]
        recorded = {record.call for record in kernels if record.call}
        answered = {record.call for record in self.records}
        launches = _launches(self._calls)
        lost = {call for call in launches if call not in answered}
        if not recorded or len(lost) <= _ORDINARY * len(launches):
            lost = set()
        timeless = {call for call in untimed if call}
        # Where the host runs ahead, its last launches are still queued when the recording ends.
        first, last = min(map(_START, recorded), default=0), max(map(_START, recorded), default=0)
        end = max((record.end for record in kernels), default=0)
        missing = sum(not last < call.start < end for call in lost - timeless)
        if missing > _ORDINARY * len(launches):
            self._loses(f"The trace lacks the kernels of {plural(missing, 'launch', 'launches')}, so totals are low.")
        if untimed:
            self._loses(f"Left out: {plural(len(untimed), 'GPU event')} whose timestamp is zero or impossible.")
        starts = [call.start for call in lost | timeless]
        if not starts or not recorded:
            return
        # Where the GPU's records begin late or end early, the host's time outside them would look like idling.
        before = [start for start in starts if start < first]
        after = [start for start in starts if start > last]
        self._host.crop(max(before, default=None), min(after, default=None))
        self.records = [record for record in self.records if not record.call or self._host.holds(record.call)]
        if len(starts) - len(before) - len(after) > _PERVASIVE * len(recorded) + _FEW:
            self._origin.notes.append(_SUMS_ONLY)
            self.has_timeline = False

    def _drop_repeats(self, streams: list[list[Record]]) -> None:
        repeats = set()
        for stream in streams:
            for record, later in pairwise(stream):
                same_times = record.start == later.start and record.start + _ROUNDING_NS < record.end == later.end
                if same_times and record.work == later.work and record.call is later.call:
                    repeats.add(later)
        if repeats:
            for records in (self.records, *streams):
                records[:] = [record for record in records if record not in repeats]
            self._origin.notes.append(f"The trace holds {plural(len(repeats), 'GPU event')} twice. Each counts once.")

    def _overruns(self, stream: list[Record], waits: list[Frame]) -> Iterator[_Overrun]:
        for place, (record, later) in enumerate(pairwise(stream)):
            if _outlasts(record, later):
                outlasts_several = place + _FEW < len(stream) and _outlasts(record, stream[place + _FEW])
                yield _Overrun(record, later.start, outlasts_several)
        last = stream[-1]
        place = bisect_left(waits, last.call.end, key=_START) if last.call else len(waits)
        if place < len(waits) and last.start < waits[place].end < (last.start + last.end) / 2:
            yield _Overrun(last, waits[place].end, True)

    def _cut_impossible_durations(self, streams: list[list[Record]]) -> None:
        gpus = {(stream[0].work.process, stream[0].work.device) for stream in streams}
        waits = [call for call in self._calls if "DeviceSynchronize" in call.name and len(gpus) == 1]
        overruns = {overrun.record: overrun for stream in streams for overrun in self._overruns(stream, waits)}
        if len(overruns) > _PERVASIVE * len(self.records) + _FEW:
            self._origin.notes.append(
                f"{plural(len(overruns), 'event')} run at the same time as others of their stream, as when several "
                f"processes are merged. {_SUMS_ONLY} Export each process by itself."
            )
            self.has_timeline = False
            return
        longest: dict[Work, int] = {}
        for record in self.records if overruns else []:
            if record not in overruns:
                longest[record.work] = max(longest.get(record.work, 0), record.end - record.start)
        cuts = []
        for record, latest_end, is_certain in overruns.values():
            duration, usual = record.end - record.start, longest.get(record.work)
            # A neighbour may merely have begun early, so it takes more: its other launches, or more events.
            if is_certain if usual is None else duration > 2 * usual:
                record.end = min(latest_end, record.start + (usual or duration))
                cuts.append(duration - (record.end - record.start))
        if cuts:
            self._origin.notes.append(
                f"Cut by {time(sum(cuts))}: {plural(len(cuts), 'duration')} that later events show to be impossible."
            )

    def _part_overlaps(self, streams: list[list[Record]]) -> None:
        """With programmatic dependent launch a kernel starts early and waits, which is no work of its own."""
        waiting = {}
        for stream in streams:
            free_at = stream[0].start
            for record in stream:
                if record.start + _ROUNDING_NS < free_at <= record.end:
                    waiting[record] = free_at - record.start
                free_at = max(free_at, record.end)
        waited_ns = sum(waiting.values())
        recorded_ns = sum(record.end - record.start for record in self.records)
        if self.has_timeline and waited_ns > _ORDINARY * recorded_ns:
            for record, wait_ns in waiting.items():
                record.start += wait_ns
            self._origin.notes.append(
                f"Kernels overlap on their stream for {share(waited_ns / recorded_ns)} of their time, as with "
                "programmatic dependent launch. Each counts from the end of the one before it."
            )
