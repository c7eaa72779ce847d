"""Reports chosen lines of the main thread as it reaches them, and leaves all other code at full speed."""

import ctypes
import inspect
import sys
import threading
from collections.abc import Sequence
from types import CodeType, FrameType
from typing import Any, Protocol

from advisor.collect.watch.source import loops_in
from advisor.collect.watch.stacks import MODULE_ENTRY, Frame

_SPARE_TOOL_IDS = (4, 3)
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Receiver(Protocol):
    def on_line(self, frame: FrameType, line: int) -> bool:
        """False if that line is of no more interest."""

    def on_return(self, frame: FrameType) -> None: ...

    def on_model_call(self, frame: FrameType) -> None: ...

    def on_lines_missed(self) -> None: ...

    def on_hidden_call(self, code: CodeType) -> None:
        """A function was called where no line is reported, so only a sample finds such a call."""


class Monitored:
    """From Python 3.12 on."""

    def __init__(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._main = threading.main_thread().ident
        self._monitoring: Any = vars(sys)["monitoring"]
        self._codes: dict[int, CodeType] = {}
        self._tool = next((tool for tool in _SPARE_TOOL_IDS if self._monitoring.get_tool(tool) is None), None)
        if self._tool is None:
            return
        self._monitoring.use_tool_id(self._tool, "advisor")
        events = self._monitoring.events
        self._loop_events = events.LINE | events.JUMP | events.PY_RETURN
        self._monitoring.register_callback(self._tool, events.LINE, self._on_line)
        self._monitoring.register_callback(self._tool, events.JUMP, self._on_jump)
        self._monitoring.register_callback(self._tool, events.PY_RETURN, self._on_return)
        self._monitoring.register_callback(self._tool, events.PY_START, self._on_start)
        self._jump_lines: dict[tuple[int, int], int | None] = {}

    def follow(self, code: CodeType) -> None:
        if self._tool is not None:
            self._codes[id(code)] = code
            self._monitoring.set_local_events(self._tool, code, self._loop_events)

    def follow_model(self, forward: CodeType) -> None:
        if self._tool is not None and id(forward) not in self._codes:
            self._codes[id(forward)] = forward
            self._monitoring.set_local_events(self._tool, forward, self._monitoring.events.PY_START)

    def forget(self, code: CodeType) -> None:
        if self._codes.pop(id(code), None) is not None and self._tool is not None:
            self._monitoring.set_local_events(self._tool, code, 0)

    def keep_up(self, _stack: Sequence[Frame]) -> None:
        """Every frame of a followed function reports by itself."""

    def close(self) -> None:
        for code in list(self._codes.values()):
            self.forget(code)
        if self._tool is not None:
            self._monitoring.free_tool_id(self._tool)
            self._tool = None

    def _on_line(self, _code: CodeType, line: int) -> object:
        if threading.get_ident() != self._main or self._receiver.on_line(sys._getframe(1), line):
            return None
        return self._monitoring.DISABLE

    def _on_jump(self, code: CodeType, source: int, target: int) -> object:
        """A loop that is written on one line never reaches a new one."""
        key = (id(code), source)
        if key not in self._jump_lines:
            lines = {line for start, end, line in code.co_lines() if line and start <= source and end > target}
            self._jump_lines[key] = lines.pop() if target < source and len(lines) == 1 else None
        line = self._jump_lines[key]
        if line and threading.get_ident() != self._main:
            return None
        if line and _starts_a_loop(code, line) and self._receiver.on_line(sys._getframe(1), line):
            return None
        return self._monitoring.DISABLE

    def _on_return(self, _code: CodeType, _offset: int, _value: object) -> None:
        if threading.get_ident() == self._main:
            self._receiver.on_return(sys._getframe(1))

    def _on_start(self, _code: CodeType, _offset: int) -> None:
        if threading.get_ident() == self._main:
            self._receiver.on_model_call(sys._getframe(1))


def _starts_a_loop(code: CodeType, line: int) -> bool:
    """A comprehension jumps back too."""
    return any(loop.head == loop.last == line for loop in loops_in(code))


class _Rearming:
    """Stands as a frame's trace function, and so is deleted when that frame returns."""

    def __init__(self, traced: "Traced") -> None:
        self._traced = traced

    def __call__(self, *_: object) -> None:
        pass

    def __del__(self) -> None:
        self._traced.arm()


class Traced:
    """A trace function slows all code in Python 3.11. So ours is off inside each call that is not followed."""

    def __init__(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._main = threading.main_thread().ident
        self._codes: dict[int, CodeType] = {}
        self._off_inside: int | None = None
        self._is_asked = False
        # Python may collect garbage between fetching a trace function and calling it. If that switches tracing off,
        # it calls a freed object, unless we hold on to it.
        self._for_calls, self._for_events = self._on_call, self._on_event
        self._on_main_thread = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(self._catch_up)
        _KEPT_FOR_PENDING_CALLS.append(self._on_main_thread)

    def follow(self, code: CodeType) -> None:
        self._codes[id(code)] = code

    def follow_model(self, _forward: CodeType) -> None:
        """Only a model that a followed function calls itself is seen."""

    def forget(self, code: CodeType) -> None:
        self._codes.pop(id(code), None)

    def keep_up(self, stack: Sequence[Frame]) -> None:
        """A frame that began while the trace function was off is found here, from any thread."""
        is_behind = any(id(frame.code) in self._codes and not frame.is_traced for frame in stack)
        # A frame that outlives its call, in a traceback, has not switched it on again.
        is_lost = self._off_inside is not None and all(frame.address != self._off_inside for frame in stack)
        if (is_behind or is_lost) and not self._is_asked:
            self._is_asked = True
            ctypes.pythonapi.Py_AddPendingCall(self._on_main_thread, None)

    def close(self) -> None:
        self._codes.clear()
        if sys.gettrace() is self._for_calls:
            sys.settrace(None)

    def arm(self) -> None:
        """The program's own trace function, such as a debugger's, stays."""
        if self._codes and threading.get_ident() == self._main and sys.gettrace() is None:
            self._off_inside = None
            sys.settrace(self._for_calls)

    def _catch_up(self, _argument: object) -> int:
        self._is_asked = False
        has_returned = self._off_inside is not None
        frame = sys._getframe().f_back
        while frame is not None:
            has_returned &= id(frame) != self._off_inside
            if id(frame.f_code) in self._codes and not (frame.f_trace and frame.f_trace_lines):
                frame.f_trace, frame.f_trace_lines = self._for_events, True
                if frame.f_back and id(frame.f_back.f_code) not in self._codes:
                    self._receiver.on_hidden_call(frame.f_code)
            frame = frame.f_back
        if has_returned:
            self._receiver.on_lines_missed()
        self.arm()
        return 0

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        if id(code) in self._codes:
            return self._for_events
        if code.co_flags & _RESUMABLE or code.co_filename == __file__:  # switching on must not switch off
            return None
        if code.co_name == MODULE_ENTRY:
            self._receiver.on_model_call(frame)
        sys.settrace(None)
        self._off_inside, frame.f_trace_lines = id(frame), False
        return _Rearming(self)

    def _on_event(self, frame: FrameType, event: str, _argument: object) -> Any:
        if event == "line":
            self._receiver.on_line(frame, frame.f_lineno)
        elif event == "return":
            self._receiver.on_return(frame)
        return None


# Python may make a pending call after the watch has ended.
_KEPT_FOR_PENDING_CALLS: list[object] = []


def line_reporter(receiver: Receiver) -> Monitored | Traced:
    return Monitored(receiver) if hasattr(sys, "monitoring") else Traced(receiver)
