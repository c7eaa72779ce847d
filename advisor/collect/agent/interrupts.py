"""Keeps a signal out of the collector's callbacks, where ctypes would swallow it or a replay be left half done."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

_RETRY_S = 0.02


@contextmanager
def deferred_inside(deferred: signal.Signals, *callbacks: CodeType) -> Iterator[None]:
    previous = signal.getsignal(deferred)
    if not callable(previous) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(number: int, frame: FrameType | None) -> None:
        outer = frame
        while outer is not None and outer.f_code not in callbacks:
            outer = outer.f_back
        if outer is None:
            previous(number, frame)
        else:
            retry = threading.Timer(_RETRY_S, os.kill, (os.getpid(), number))
            retry.daemon = True
            retry.start()

    signal.signal(deferred, handle)
    try:
        yield
    finally:
        if signal.getsignal(deferred) is handle and threading.current_thread() is threading.main_thread():
            signal.signal(deferred, previous)
