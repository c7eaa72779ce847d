"""A journal, read back and sorted by kind."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from advisor.collect import journal as entry
from advisor.collect.cuda.driver import DeviceInfo
from advisor.collect.journal import Call, Journal, Variant, Work
from advisor.model.run import Gap


class Recorded:
    def __init__(self, journal: Journal) -> None:
        self.calls: list[Call] = []
        self.work: list[Work] = []
        self._journal = journal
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
        self.described: list[entry.Described] = []
        self.bare_steps: entry.BareSteps | None = None
        self.holds: list[entry.Hold] = []
        self.host_ranges: list[entry.HostRange] = []
        self.call_ns = self.dropped = self.steps_left_out = self.left_out_ns = 0
        self._call_of = array("i")  # by correlation id, from the first one seen
        self._first_id: int | None = None
        for found in journal.entries():
            self._add(found)

    def _add(self, found: object) -> None:
        match found:
            case entry.Calls():
                self.calls += found.new
                self._correlate(found.pairs)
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
            case entry.Described():
                self.described.append(found)
            case entry.BareSteps():
                self.bare_steps = found
            case entry.Hold():
                self.holds.append(found)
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
                self.ended, self.call_ns = found.at, found.call_ns
                self.versions |= found.versions

    def _correlate(self, pairs: "array[int]") -> None:
        ids = pairs[::2]
        if self._first_id is None:
            self._first_id = min(ids)
        self._call_of += array("i", [-1]) * (max(ids) - self._first_id + 1 - len(self._call_of))
        for correlation, call in zip(ids, pairs[1::2], strict=True):
            if correlation >= self._first_id:
                self._call_of[correlation - self._first_id] = call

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

    def calls_in_order(self) -> Iterator[tuple[int, Call]]:
        """Each call as the host made it, with its correlation id."""
        for correlation, call in enumerate(self._call_of, self._first_id or 0):
            if call >= 0:
                yield correlation, self.calls[call]

    def events(self) -> Iterator[tuple[int, int, int, int, int]]:
        """The program's own work: a correlation id, a call's and a work's index, a start and an end.

        Replays match no call.
        """
        # The rows are most of the journal, so they are read again and never held.
        values = chain.from_iterable(one.rows for one in self._journal.entries() if isinstance(one, entry.Records))
        for work, correlation, start, end in zip(values, values, values, values, strict=True):
            place = correlation - (self._first_id or 0)
            call = self._call_of[place] if 0 <= place < len(self._call_of) else -1
            if call < 0:
                call = self._call_of_stray(self.work[work], start)
            if call >= 0 and 0 < start <= end and self.calls[call].kind in ("graph", self.work[work].kind):
                yield correlation, call, work, start, end
