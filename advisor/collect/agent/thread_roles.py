"""Tells the threads that work for the main one from those that go their own way, as a server's worker does."""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

# The main thread waits while `autograd` works. A `python` thread is one that the program started.
Role = Literal["main", "autograd", "python", "native"]


@lru_cache(maxsize=1024)
def _role_of(native_id: int) -> Role:
    for thread in threading.enumerate():
        if thread.native_id == native_id and not thread.name.startswith("Dummy"):
            return "main" if thread is threading.main_thread() else "python"
    with suppress(OSError):
        if Path(f"/proc/self/task/{native_id}/comm").read_text().startswith("pt_autograd"):
            return "autograd"
    return "native"


def current_role() -> Role:
    return _role_of(threading.get_native_id())
