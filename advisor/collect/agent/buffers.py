"""The buffers in which CUPTI hands over its records.

CUPTI holds a lock while it asks for one. If the answer needed Python's own lock, a thread that entered the driver with
that in hand would wait for ever. So C answers, wherever it could be built.
"""

import ctypes
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_BYTES = 1 << 20
_Size = ctypes.POINTER(ctypes.c_size_t)
_Requested = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_void_p), _Size, _Size)
_Completed = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)


class Full(NamedTuple):
    """It is freed when the next one is taken."""

    address: int
    filled: int


class _Header(ctypes.Structure):
    _fields_ = (("older", ctypes.c_void_p), ("filled", ctypes.c_size_t))


class NativeBuffers:
    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library))
        self._library.advisor_take_buffers.restype = ctypes.c_void_p
        self.callbacks = self._library.advisor_lend_buffer, self._library.advisor_keep_buffer

    def take(self) -> Iterator[Full]:
        newest_first = []
        header = self._library.advisor_take_buffers()
        while header:
            newest_first.append(header)
            header = _Header.from_address(header).older
        for header in reversed(newest_first):
            yield Full(header + ctypes.sizeof(_Header), _Header.from_address(header).filled)
            self._library.advisor_free_buffer(ctypes.c_void_p(header))


class PythonBuffers:
    def __init__(self) -> None:
        self._lent: dict[int, object] = {}
        self._full: deque[Full] = deque()
        self.callbacks = _Requested(self.lend), _Completed(self.keep)

    def lend(self, address: Any, size: Any, most_records: Any) -> None:
        buffer = (ctypes.c_uint64 * (_BYTES // 8))()
        self._lent[ctypes.addressof(buffer)] = buffer
        address[0], size[0], most_records[0] = ctypes.addressof(buffer), _BYTES, 0

    def keep(self, _context: int, _stream: int, address: int, _size: int, filled: int) -> None:
        self._full.append(Full(address, filled))

    def take(self) -> Iterator[Full]:
        while self._full:
            full = self._full.popleft()
            yield full
            self._lent.pop(full.address, None)


@cache
def buffers_from(library: Path | None) -> NativeBuffers | PythonBuffers:
    """CUPTI keeps the callbacks and may still hold a buffer after a session ends, so both outlive it."""
    if library:
        with suppress(OSError):
            return NativeBuffers(library)
    return PythonBuffers()
