"""Times every kernel, copy, memset and synchronisation through CUPTI's activity API."""

import ctypes
import threading
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from advisor.collect.agent.buffers import Buffers, Full
from advisor.collect.cuda import structs
from advisor.collect.cuda.cupti import Cupti
from advisor.collect.journal import Concurrent, Direction, Dropped, Interner, Journal, Records, Work

COPY, MEMSET, SERIAL_KERNEL, CONCURRENT_KERNEL, PEER_COPY, SYNC = 1, 2, 3, 10, 22, 38
_DIRECTIONS: dict[int, Direction] = {1: "to_device", 3: "to_device", 2: "to_host", 4: "to_host"}
_PAGEABLE = 1
_STREAM_WAITS_FOR_EVENT = 2  # a wait on the GPU, in which the host takes no part

_read_kernel = structs.reader(
    structs.KernelRecord,
    *("registersPerThread", "start", "end", "deviceId", "streamId"),
    *("gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "staticSharedMemory", "dynamicSharedMemory"),
    *("correlationId", "name", "clusterX", "clusterY", "clusterZ"),
)
_CORRELATION = -5


def _kernel_work(fields: tuple[int, ...]) -> Work:
    registers, _, _, device, stream, *shape, static, dynamic, _, name, cluster_x, cluster_y, cluster_z = fields
    symbol = ctypes.string_at(name).decode(errors="replace") if name else ""
    cluster_blocks = max(1, cluster_x * cluster_y * cluster_z)
    return Work("kernel", stream, device, symbol, tuple(shape), registers, (static, dynamic), cluster_blocks)


def _other_work(kind: int, address: int) -> tuple[Work, ctypes.Structure] | None:
    if kind == COPY:
        copy = structs.CopyRecord.from_address(address)
        direction, pageable = _DIRECTIONS.get(copy.copyKind, "on_device"), _PAGEABLE in (copy.srcKind, copy.dstKind)
        return Work("copy", copy.streamId, size=copy.bytes, direction=direction, pageable=pageable), copy
    if kind == PEER_COPY:
        peer = structs.PeerCopyRecord.from_address(address)
        return Work("copy", peer.streamId, size=peer.bytes, direction="on_device", pageable=False), peer
    if kind == MEMSET:
        memset = structs.MemsetRecord.from_address(address)
        return Work("memset", memset.streamId, size=memset.bytes), memset
    if kind == SYNC and (sync := structs.SyncRecord.from_address(address)).type != _STREAM_WAITS_FOR_EVENT:
        return Work("sync"), sync
    return None


class Tracer:
    """Serial tracing leaves a kernel's code alone, but reads a kernel of 1 us as nearly 3.

    Concurrent tracing adds work to every block (12% for a kernel of 262,144 short blocks on an H200), so it takes over
    only when the program uses a second stream or a graph, which serial tracing would hold up.
    """

    def __init__(self, cupti: Cupti, journal: Journal, buffers: Buffers, is_serial: bool) -> None:
        self._cupti = cupti
        self._journal = journal
        self._buffers = buffers
        self._kernel_kind = SERIAL_KERNEL if is_serial else CONCURRENT_KERNEL
        self._other_kinds = [COPY, PEER_COPY, MEMSET, SYNC]
        self._work: Interner[Work] = Interner()
        self._known_work: list[Work] = []
        self._time_of_work: Counter[int] = Counter()
        self._lock = threading.Lock()
        self._running = False

    def _read_buffer(self, full: Full) -> None:
        record, rows = ctypes.c_void_p(), array("q")
        arguments = ctypes.c_void_p(full.address), ctypes.c_size_t(full.filled), ctypes.byref(record)
        # Bound so that it keeps the GIL: handing that over for every record would slow the program's launches.
        next_record = ctypes.PYFUNCTYPE(ctypes.c_int)(("cuptiActivityGetNextRecord", self._cupti.library))
        numbers: dict[object, int] = {}
        while not next_record(*arguments):
            at = record.value or 0
            kind = ctypes.c_int.from_address(at).value
            if kind in (SERIAL_KERNEL, CONCURRENT_KERNEL):
                fields = _read_kernel(at)
                if (key := (fields[0], fields[3:_CORRELATION], fields[_CORRELATION + 1 :])) not in numbers:
                    numbers[key] = self._work.number(_kernel_work(fields))
                rows.extend((numbers[key], fields[_CORRELATION], fields[1], fields[2]))
                self._time_of_work[numbers[key]] += fields[2] - fields[1]
            elif other := _other_work(kind, at):
                work, timed = other
                rows.extend((self._work.number(work), timed.correlationId, timed.start, timed.end))
        if rows:
            new = self._work.take_new()
            self._known_work += new
            self._journal.write(Records(new, rows))

    def _note_dropped(self) -> None:
        dropped = ctypes.c_size_t()
        self._cupti.library.cuptiActivityGetNumDroppedRecords(None, 0, ctypes.byref(dropped))
        if dropped.value and self._running:
            self._journal.write(Dropped(dropped.value))

    def totals(self) -> Counter[tuple[str, tuple[int, ...]]]:
        """The time of each kernel in each shape, in the records read so far."""
        totals: Counter[tuple[str, tuple[int, ...]]] = Counter()
        with self._lock:
            for number, total_ns in self._time_of_work.items():
                work = self._known_work[number]
                totals[work.symbol, work.shape] += total_ns
        return totals

    def _switch(self, function: str) -> None:
        for kind in (self._kernel_kind, *self._other_kinds):
            self._cupti.invoke(function, kind)

    def start(self) -> None:
        self._running = True
        self._cupti.invoke("cuptiActivityRegisterCallbacks", *self._buffers.callbacks)
        self._switch("cuptiActivityEnable")
        if not self.is_serial:
            self._journal.write(Concurrent())

    @property
    def is_serial(self) -> bool:
        return self._kernel_kind == SERIAL_KERNEL

    def allow_overlap(self) -> None:
        self._cupti.invoke("cuptiActivityDisable", SERIAL_KERNEL)
        self._kernel_kind = CONCURRENT_KERNEL
        self._cupti.invoke("cuptiActivityEnable", CONCURRENT_KERNEL)
        self._journal.write(Concurrent())

    def leave_out_copies(self) -> None:
        if COPY in self._other_kinds:
            self._other_kinds.remove(COPY)
            self._cupti.library.cuptiActivityDisable(COPY)

    def flush(self, force: bool = False) -> None:
        self._cupti.library.cuptiActivityFlushAll(int(force))
        with self._lock:
            for full in self._buffers.take():
                if self._running:
                    self._read_buffer(full)
        self._note_dropped()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        self._switch("cuptiActivityDisable")
        try:
            yield
        finally:
            self._switch("cuptiActivityEnable")

    def time_of(self, launch: Callable[[], bool]) -> int | None:
        """Traces one launch, which waits for its kernel, while all else is suspended. None if it failed."""
        self.flush(force=True)
        before, began = self.totals().total(), self._cupti.now()
        self._cupti.invoke("cuptiActivityEnable", CONCURRENT_KERNEL)
        try:
            has_run = launch()
        finally:
            self._cupti.invoke("cuptiActivityDisable", CONCURRENT_KERNEL)
        self.flush(force=True)
        if not has_run:
            return None
        return self.totals().total() - before or self._cupti.now() - began  # its record may have been dropped

    def stop(self) -> None:
        self.flush(force=True)
        self._running = False
        self._switch("cuptiActivityDisable")
