"""Lets whole steps run without a Python callback, which would slow each launch by more than it takes."""

import ctypes
from collections.abc import Mapping, Set
from pathlib import Path

_SKIPPED, _LAUNCH = 1, 2
_MOST_CALLS = 2048


class _State(ctypes.Structure):
    _fields_ = (
        ("callback", ctypes.c_void_p),
        ("expected", ctypes.c_void_p),
        ("length", ctypes.c_uint64),
        ("passed", ctypes.c_uint64),
        ("wanted", ctypes.c_uint64),
        ("roles", ctypes.c_uint8 * _MOST_CALLS),
    )


class Bypass:
    """`apis` has each driver call's name and kind."""

    def __init__(self, library: Path, callback: ctypes.c_void_p, apis: Mapping[int, tuple[str, str]]) -> None:
        self._state = _State(callback=callback)
        # The callback to subscribe with, and its data.
        self.for_cupti = ctypes.CDLL(str(library)).advisor_bypass, ctypes.byref(self._state)
        self._expected = (ctypes.c_uint64 * 0)()
        for number, (name, kind) in apis.items():
            if kind in ("kernel", "graph"):
                self._state.roles[number] = _LAUNCH + name.startswith("cuLaunchKernelEx")
            elif kind in ("copy", "memset", "sync"):
                self._state.roles[number] = _SKIPPED

    def let_pass(self, handles: Set[int], launches: int) -> None:
        """Of these functions and graphs. Call it inside the first launch."""
        self._expected = (ctypes.c_uint64 * len(handles))(*sorted(handles))
        self._state.expected, self._state.length = ctypes.addressof(self._expected), len(handles)
        self._state.passed, self._state.wanted = 1, launches

    def close(self) -> int:
        """How many launches passed."""
        self._state.wanted = 0
        return int(self._state.passed)
