"""Has PyTorch say, for a few steps, which operator and module each driver call belongs to."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from types import FrameType
from typing import Any

from advisor.collect.journal import Call, Described, Journal, ModuleCall

MARK = "advisor call "
_OUR_FILES = str(Path(__file__).parents[2]) + "/"
# The first whole step holds the forward operators of the second one's gradients.
_WHOLE_STEPS = 2
_LOG_LEVEL, _NOTHING = "KINETO_LOG_LEVEL", "5"
_MODULES = "torch.nn.modules.module"


def _is_ours(frame: FrameType | None) -> bool:
    """Whether it runs inside one of our callbacks. The frames that start a script are ours too, but come last."""
    while frame is not None and frame.f_code.co_name != "<module>":
        if frame.f_code.co_filename.startswith(_OUR_FILES):
            return True
        frame = frame.f_back
    return False


def _after_this_operator(action: Callable[[], None]) -> None:
    """The profiler must not start or stop inside an operator, so that waits for this thread's next Python event."""

    def on_event(frame: FrameType, _event: str, _argument: object) -> None:
        if not _is_ours(frame):
            sys.setprofile(None)
            action()

    sys.setprofile(on_event)


def _open_modules() -> tuple[ModuleCall, ...]:
    """Outermost first."""
    modules = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_name == "_call_impl" and frame.f_globals.get("__name__") == _MODULES:
            module = frame.f_locals["self"]
            modules.append(ModuleCall(type(module).__name__, id(module)))
        frame = frame.f_back
    return tuple(reversed(modules))


@contextmanager
def _quietly() -> Iterator[None]:
    """The profiler would warn that it cannot have CUPTI, which it does not need here."""
    is_the_users = _LOG_LEVEL in os.environ
    os.environ.setdefault(_LOG_LEVEL, _NOTHING)
    try:
        yield
    finally:
        if not is_the_users:
            del os.environ[_LOG_LEVEL]


def _can_act() -> bool:
    """The profiler belongs to one thread, and the program may use Python's profile hook itself."""
    return threading.current_thread() is threading.main_thread() and sys.getprofile() is None


def is_available() -> bool:
    profiler = sys.modules.get("torch.autograd.profiler")
    return profiler is not None and not getattr(profiler, "_is_profiler_enabled", False)


class OperatorRecorder:
    """Runs torch.profiler on the host alone, and leaves a mark in it inside each driver call."""

    def __init__(self, journal: Journal, name: str, on_failure: Callable[[Exception], None]) -> None:
        self._journal = journal
        self._trace = journal.folder / name
        self._on_failure = on_failure
        self._torch: Any = sys.modules["torch"]
        self._profiler: Any = None
        self._calls: list[Call] = []
        self._modules: list[tuple[ModuleCall, ...]] = []
        self._step_starts: list[int] = []
        self._is_wanted = True
        self.is_done = False

    def mark_step(self) -> None:
        if self._profiler is not None and self._is_wanted:
            self._step_starts.append(len(self._calls))
            self._is_wanted = len(self._step_starts) <= _WHOLE_STEPS

    def on_call(self, call: Call) -> None:
        is_running = self._profiler is not None
        if is_running and self._is_wanted:
            with self._torch._C._profiler._RecordFunctionFast(f"{MARK}{len(self._calls)}"):
                self._calls.append(call)
                self._modules.append(_open_modules())
        elif is_running != self._is_wanted and not self.is_done and _can_act():
            _after_this_operator(self._switch)

    def finish_soon(self) -> None:
        self._is_wanted = False
        self.is_done = self._profiler is None

    def finish_now(self) -> None:
        """At the program's end."""
        self.finish_soon()
        if threading.current_thread() is threading.main_thread():
            self._switch()

    def _switch(self) -> None:
        try:
            if self._is_wanted and self._profiler is None:
                self._start()
            elif not self._is_wanted and self._profiler is not None:
                self._stop()
        except Exception as error:  # it would otherwise be raised in the program's own code
            self._profiler, self._is_wanted, self.is_done = None, False, True
            self._on_failure(error)

    def _start(self) -> None:
        profiler = self._torch.autograd.profiler.profile(use_kineto=True, record_shapes=True)
        _ = self._torch._C._profiler._RecordFunctionFast  # PyTorch has it from 2.2 on
        with _quietly():
            profiler.__enter__()
        self._profiler = profiler

    def _stop(self) -> None:
        profiler, self._profiler = self._profiler, None
        profiler.__exit__(None, None, None)
        if len(self._step_starts) > 1:
            profiler.export_chrome_trace(str(self._trace))
            steps = [range(*bounds) for bounds in pairwise(self._step_starts)]
            self._journal.write(Described(self._trace, self._calls, self._modules, steps))
        self.is_done = True
