"""The rows of Nsight Systems' `cuda_gpu_trace` report, once `gputrace`: one for each kernel, copy or memset."""

from msgspec.structs import replace

from advisor.readers.text import numbers, units
from advisor.readers.text.heading import Heading
from advisor.readers.text.source import Source
from advisor.readers.text.table import Row
from advisor.readers.text.traced import Traced
from advisor.readers.text.values import Values
from advisor.readers.traces.records import DYNAMIC_SHARED, REGISTERS, STATIC_SHARED, Work
from advisor.readers.traces.transfers import is_pageable, transfer

_SHARED_MEMORY = {"stcsmem": STATIC_SHARED, "dymsmem": DYNAMIC_SHARED}
# Sizes have three decimals, so a smaller one has under three digits.
_LEAST_EXACT_SIZE = 0.1


class GpuTrace:
    def __init__(self, source: Source, values: Values, traced: Traced) -> None:
        self._source = source
        self._values = values
        self._traced = traced
        self._heading: Heading | None = None

    def _size(self, row: Row, title: str) -> int | None:
        # Releases that print no unit for the size of a copy count bytes in every such column.
        counts_bytes = "bytes" in row.heading and not row.cell("bytes")[1]
        return self._values.size(row, title, fixed_unit="B" if counts_bytes else "")

    def _copied_bytes(self, row: Row, duration_ns: float | None) -> int | None:
        """A small copy is printed as 0.000 MB, but its throughput still shows its size."""
        size = self._size(row, "bytes")
        if size is None or (self._values.number(row, "bytes") or 0) >= _LEAST_EXACT_SIZE:
            return size
        rate = self._values.number(row, "throughput", "thru")
        per_second = units.factor(row.cell("throughput", "thru")[1])
        if rate and per_second and duration_ns:
            return min(round(rate * per_second * duration_ns / 1e9), 2**62)
        return size or None

    def _resources(self, row: Row) -> dict[str, float]:
        resources: dict[str, float] = {}
        for title, counter in _SHARED_MEMORY.items():
            if (size := self._size(row, title)) is not None:
                resources[counter] = size
        if not any(resources.values()) and units.scale(row.cell("stcsmem")[1]) > 1000:
            resources = {}  # 0.000 MB may be some hundred bytes
        if registers := self._values.count(row, "reg/trd"):
            resources[REGISTERS] = registers
        return resources

    def add(self, row: Row) -> None:
        values, name = self._values, row.text("name")
        if row.heading is not self._heading:
            self._heading = row.heading
            self._traced.start_table()
        if "grdx" not in row.heading and "strm" not in row.heading:
            return  # the trace of API calls
        if not name or values.number(row, "duration") is None:
            self._source.losses.drop(row.line_number, name)
            return
        start, duration = values.time(row, "start"), values.time(row, "duration")
        device = self._traced.device(row.text("device"))
        stream = numbers.whole(row.text("strm"), values.mark)
        if work := transfer(name):
            pageable = is_pageable(row.text("srcmemkd") + row.text("dstmemkd"))
            work = replace(work, size=self._copied_bytes(row, duration), pageable=pageable and not work.managed)
        else:
            grid, block = values.shape(row, ("grdx", "grdy", "grdz")), values.shape(row, ("blkx", "blky", "blkz"))
            work = Work("kernel", name, grid, block, tuple(self._resources(row).items()))
        work = replace(work, device=device, stream=stream)
        self._traced.add_event(name, work, start, duration, values.last_digit_ns(row, "start"))
