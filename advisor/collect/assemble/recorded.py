"""A journal, read back and sorted by kind."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from advisor.collect import journal as entry
from advisor.collect.cuda.driver import DeviceInfo
from advisor.collect.journal import Call, Journal, Variant, Work
from advisor.collect.watch.summary import Watched
from advisor.model.run import Gap

# A call in which we took longer held a pause, which is cut out of the timeline.
_PAUSE_NS = 500_000


class MadeCall(NamedTuple):
    number: int
    call: Call
    start: int
    end: int


class _Numbering(NamedTuple):
    """While CUPTI stayed attached, calls are numbered as their correlation ids, plus `shift`."""

    shift: int
    first: int


class Recorded:
    def __init__(self, journal: Journal) -> None:
        self.calls: list[Call] = []
        self.work: list[Work] = []
        self.journal = journal
        self.variants: dict[int, Variant] = {}
        self.devices: dict[int, DeviceInfo] = {}
        self.cubins: list[entry.Cubin] = []
        self.sources: dict[str, str] = {}
        self.compiled: list[entry.Compiled] = []
        self.pauses: list[entry.Pause] = []
        self.notes: list[str] = []
        self.gaps: list[Gap] = []
        self.versions: dict[str, str] = {}
        self.began = 0
        self.ended: int | None = None
        self.concurrent = False
        self.rank: int | None = None
        self.described: list[tuple[entry.Described, int]] = []  # each with its shift
        self.steps: list[entry.TracedStep] = []
        self.host_ranges: list[entry.HostRange] = []
        self.dropped = self.steps_left_out = self.left_out_ns = 0
        # By a call's number: its index among `calls`, our own time in it, and its start and end.
        self._call_of, self._own_ns, self._starts, self._ends = array("i"), array("q"), array("q"), array("q")
        self._numberings: list[_Numbering | None] = []
        watched = journal.latest("watched")
        self.watched = watched if isinstance(watched, Watched) else None
        for found in journal.entries():
            self._add(found)

    def _add(self, found: object) -> None:
        match found:
            case entry.Calls():
                self.calls += found.new
                self.steps += found.steps
                self._number(found.rows)
            case entry.Attached():
                self._numberings.append(None)
            case entry.Records():
                self.work += found.new
            case Variant():
                self.variants[found.number] = found
            case DeviceInfo():
                self.devices[found.ordinal] = found
            case entry.Cubin():
                self.cubins.append(found)
            case entry.Source():
                self.sources[found.name] = found.text
            case entry.Compiled():
                self.compiled.append(found)
            case entry.Pause():
                self.pauses.append(found)
            case entry.Note():
                if found.text:
                    self.notes.append(found.text)
                if found.gap:
                    self.gaps.append(found.gap)
            case entry.Described() if numbering := self._numberings[-1]:
                self.described.append((found, numbering.shift))
            case entry.HostRange():
                self.host_ranges.append(found)
            case entry.StepsLeftOut():
                self.steps_left_out += found.steps
                self.left_out_ns += found.kernels_ns
            case entry.Dropped():
                self.dropped += found.records
            case entry.Concurrent():
                self.concurrent = True
            case entry.Began():
                self.began, self.rank = found.at, found.rank
                self.versions |= found.versions
            case entry.Ended():
                self.ended = found.at
                self.versions |= found.versions

    def _number(self, rows: "array[int]") -> None:
        if not rows:
            return
        ids, first = rows[::5], len(self._call_of)
        numbering = self._numberings[-1] = self._numberings[-1] or _Numbering(first - min(ids), first)
        for column in (self._call_of, self._own_ns, self._starts, self._ends):
            column.extend([-1] * (max(ids) + numbering.shift + 1 - first))
        values = iter(rows)
        for correlation, call, own_ns, start, end in zip(values, values, values, values, values, strict=True):
            number = correlation + numbering.shift
            if number >= numbering.first:
                self._call_of[number], self._own_ns[number] = call, own_ns
                self._starts[number], self._ends[number] = start, end

    def own_call_ns(self) -> int:
        """Our usual time in a call, in the steps with operators if there are any."""
        numbers = [correlation + shift for one, shift in self.described for correlation in one.correlations]
        times = [self._own_ns[number] for number in numbers if 0 <= number < len(self._own_ns)] or self._own_ns
        return round(fmean([time_ns for time_ns in times[-100_000:] if 0 <= time_ns < _PAUSE_NS] or [0]))

    def times_of(self, number: int) -> tuple[int, int] | None:
        return (self._starts[number], self._ends[number]) if number >= 0 else None

    @cached_property
    def _first_calls(self) -> dict[tuple[str, int, tuple[int, ...]], int]:
        return {
            (variant.symbol, variant.device, variant.shape): index
            for index, call in reversed(list(enumerate(self.calls)))
            if call.variant is not None and (variant := self.variants.get(call.variant))
        }

    def _call_of_stray(self, work: Work, start: int) -> int:
        """CUPTI 13.5 may renumber a launch during which tracing changed. Unlike a replay, it lies in no pause."""
        call = self._first_calls.get((work.symbol, work.device, work.shape), -1)
        return -1 if call < 0 or any(pause.start <= start <= pause.end for pause in self.pauses) else call

    def calls_in_order(self, *kinds: str) -> Iterator[MadeCall]:
        for number, call in enumerate(self._call_of):
            if call >= 0 and (not kinds or self.calls[call].kind in kinds):
                yield MadeCall(number, self.calls[call], self._starts[number], self._ends[number])

    def events(self) -> Iterator[tuple[int, int, int, int, int]]:
        """The program's own work: a call's number or -1, a call's and a work's index, a start and an end.

        Replays match no call.
        """
        numberings, numbering = iter(self._numberings), None
        for found in self.journal.entries():  # the rows are most of the journal, so they are never held
            if isinstance(found, entry.Attached):
                numbering = next(numberings, None)
            elif isinstance(found, entry.Records) and numbering:
                yield from self._events_in(found.rows, numbering)

    def _events_in(self, rows: "array[int]", numbering: _Numbering) -> Iterator[tuple[int, int, int, int, int]]:
        values = iter(rows)
        for work, correlation, start, end in zip(values, values, values, values, strict=True):
            number = correlation + numbering.shift
            call = self._call_of[number] if numbering.first <= number < len(self._call_of) else -1
            if call < 0:
                number, call = -1, self._call_of_stray(self.work[work], start)
            if call >= 0 and 0 < start <= end and self.calls[call].kind in ("graph", self.work[work].kind):
                yield number, call, work, start, end
