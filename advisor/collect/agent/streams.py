"""Whether the GPU has work, asked of the streams that the traced steps used."""

import ctypes
import sys
import time
from contextlib import suppress
from pathlib import Path

from advisor.collect.cuda.driver import Driver
from advisor.collect.watch.sampler import Look

_DEFAULT_STREAMS = (0, 1)
PER_THREAD_STREAM = 2
_ANSWERS = {0: False, 1: True}
_MOST_STREAMS = 64


class _Asked(ctypes.Structure):
    _fields_ = (("driver", ctypes.c_void_p), ("count", ctypes.c_long), ("streams", ctypes.c_void_p * 2 * _MOST_STREAMS))


class _Look(ctypes.Structure):
    _fields_ = (("at_ns", ctypes.c_long), ("answer", ctypes.c_int), ("thread_state", ctypes.c_char))


def _frameworks_stream(device: int) -> tuple[int, object] | None:
    """The one that CuPy or PyTorch launches on now, and an object that keeps it from being destroyed."""
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    with suppress(AttributeError):  # it is still being imported
        if cupy and (stream := cupy.cuda.get_current_stream(device)).ptr:
            return stream.ptr, stream
        if torch and torch.cuda.is_initialized():
            return torch._C._cuda_getCurrentRawStream(device), torch
    return None


class Streams:
    """A question to a stream that has been destroyed could crash the program, so only those that last are asked."""

    def __init__(self, driver: Driver, native_library: Path | None) -> None:
        self._driver = driver
        self._native: ctypes.CDLL | None = None
        if native_library:
            with suppress(OSError):  # the GPU's idle time is then unknown
                self._native = ctypes.CDLL(str(native_library))
        self._keepers: dict[tuple[int, int], object] = {}
        self._asked = _Asked(driver.library._handle)
        self._device = 0
        self.used: set[tuple[int, int]] = set()

    def meet(self, context: int, stream: int, device: int) -> None:
        """Call it inside a launch."""
        self._device = device
        if stream in _DEFAULT_STREAMS or ("jax" in sys.modules and stream != PER_THREAD_STREAM):
            self._keepers[context, stream] = None
        elif (current := _frameworks_stream(device)) and current[0] == stream:
            self._keepers[context, stream] = current[1]

    def is_capturing(self) -> bool:
        """Of the calling thread's work."""
        current = _frameworks_stream(self._device)
        return self._driver.is_capturing(current[0] if current else 0)

    def start_asking(self) -> None:
        lasting = sorted(self.used & self._keepers.keys())
        # Under PyTorch any other stream is a library's own, which the caller's stream waits for.
        if len(lasting) <= _MOST_STREAMS and (len(lasting) == len(self.used) or "torch" in sys.modules):
            self._asked.streams[: len(lasting)] = lasting
            self._asked.count = len(lasting)

    def stop_asking(self) -> None:
        self._asked.count = 0

    def are_idle(self) -> bool | None:
        if self._native is None or not self._asked.count:
            return None
        return _ANSWERS.get(self._native.advisor_streams_idle(ctypes.byref(self._asked)))

    def sleep_and_look(self, sleep_ns: int, status_file: int) -> Look | None:
        """`status_file` is the main thread's in /proc."""
        if self._native is None:
            time.sleep(sleep_ns / 1e9)
            return None
        look, asked = _Look(), ctypes.byref(self._asked)
        self._native.advisor_sleep_and_look(ctypes.c_long(sleep_ns), asked, status_file, ctypes.byref(look))
        return Look(look.at_ns, _ANSWERS.get(look.answer), look.thread_state)
