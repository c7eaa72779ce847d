"""Keeps a signal out of the collector's callbacks, where ctypes would swallow it or a replay be left half done."""

import signal
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType


def _caller_of(callbacks: Container[CodeType], frame: FrameType | None) -> FrameType | None:
    """The frame whose native call led to the outermost of these callbacks."""
    caller = None
    while frame is not None:
        if frame.f_code in callbacks:
            caller = frame.f_back
        frame = frame.f_back
    return caller


def _when_it_goes_on(frame: FrameType, action: Callable[[], object]) -> None:
    """Sending the signal again would not do: after a long wait for the GPU, the next Python code is always ours."""
    thread_trace, frame_trace = sys.gettrace(), frame.f_trace

    def on_event(*_: object) -> None:
        sys.settrace(thread_trace)
        frame.f_trace = frame_trace
        action()

    frame.f_trace = on_event
    sys.settrace(lambda *_: None)


@contextmanager
def deferred_inside(deferred: signal.Signals, *callbacks: CodeType) -> Iterator[None]:
    previous = signal.getsignal(deferred)
    if not callable(previous) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(number: int, frame: FrameType | None) -> None:
        if caller := _caller_of(callbacks, frame):
            _when_it_goes_on(caller, lambda: previous(number, caller))
        else:
            previous(number, frame)

    signal.signal(deferred, handle)
    try:
        yield
    finally:
        if signal.getsignal(deferred) is handle and threading.current_thread() is threading.main_thread():
            signal.signal(deferred, previous)
