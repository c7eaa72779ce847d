"""How busy the process and its children keep the host's cores."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_USER_TICKS, _SYSTEM_TICKS = 11, 12  # in /proc/PID/stat, counted from the field after the name


class Cores:
    """Totals over the stretches between `start` and `stop`. `running_ns` is the program's own time, less our pauses."""

    def __init__(self, running_ns: Callable[[], int]) -> None:
        self._running_ns = running_ns
        self._wall_s = self._own_s = self._children_s = 0.0
        self._last: tuple[float, float] | None = None
        self._of_child: dict[int, float] = {}
        self.most_children = 0

    def start(self) -> None:
        self._last = None
        self._read_children()
        self._last = self._running_ns() / 1e9, time.process_time()

    def stop(self) -> None:
        self.update()
        self._last = None

    def update(self) -> None:
        """Call it now and then, since a child's time goes with it."""
        last = self._last
        if last is not None:
            self._last = now = self._running_ns() / 1e9, time.process_time()
            self._wall_s += now[0] - last[0]
            self._own_s += now[1] - last[1]
            self._children_s += self._read_children()

    def busy(self) -> tuple[float | None, float | None]:
        """The process's cores, and its children's."""
        if not self._wall_s:
            return None, None
        return self._own_s / self._wall_s, self._children_s / self._wall_s if self._of_child else None

    def _read_children(self) -> float:
        """Their time since the last reading. `active_children` would reap them, which is the program's to do."""
        spent_s = 0.0
        children = list(getattr(sys.modules.get("multiprocessing.process"), "_children", ()))
        self.most_children = max(self.most_children, len(children))
        for child in children:
            with suppress(OSError, ValueError):  # it has ended
                fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(") ")[2].split()
                total_s = (int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])) / os.sysconf("SC_CLK_TCK")
                spent_s += total_s - self._of_child.get(child.pid, 0)
                self._of_child[child.pid] = total_s
        return spent_s
