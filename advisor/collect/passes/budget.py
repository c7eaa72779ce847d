"""The time that counters may add to a program."""

import re
import sys

_BAR_WIDTH = 20
# What a traced launch added to PyTorch programs on an H200's host, its window included.
_TORCH_LAUNCH_S = 100e-6
_FREE_TRACING_S, _MOST_CHARGED_S = 0.5, 3.5
# And what it added there to attach CUPTI once more, and to take it off.
_ATTACHING_S = 2.2


class Budget:
    """What is spent of a part is spent of its `whole` too."""

    def __init__(self, limit_s: float, whole: "Budget | None" = None) -> None:
        self.limit_s = limit_s
        self.spent_s = 0.0
        self._whole = whole

    @property
    def left_s(self) -> float:
        left_s = self.limit_s - self.spent_s
        return min(left_s, self._whole.left_s) if self._whole else left_s

    def spend(self, seconds: float) -> None:
        self.spent_s += seconds
        if self._whole:
            self._whole.spend(seconds)

    def show(self, doing: str | None) -> None:
        """Drawn only while the program is held, so that it never mixes with the program's own output."""
        if sys.__stderr__ is None or not sys.__stderr__.isatty():
            return
        line = ""
        if doing is not None:
            filled = round(_BAR_WIDTH * min(1, self.spent_s / self.limit_s))
            bar = "#" * filled + "-" * (_BAR_WIDTH - filled)
            printable = re.sub(r"[^\w :]", "?", doing)
            line = f"advisor [{bar}] {self.spent_s:.0f}/{self.limit_s:g} s  {printable}"
        print(f"\r\x1b[K{line}", end="", file=sys.__stderr__, flush=True)


class TracingCharge:
    """So that recording a PyTorch program stays within 8 s, the counters' budget pays for a part of the tracing."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._charged_s = 0.0
        self._owed_for_attaching_s = 0.0

    def for_launches(self, traced_so_far: int) -> None:
        owed_s = min(_MOST_CHARGED_S, max(0, traced_so_far * _TORCH_LAUNCH_S - _FREE_TRACING_S))
        self._budget.spend(owed_s - self._charged_s)
        self._charged_s, self._owed_for_attaching_s = owed_s, _ATTACHING_S

    def for_attaching_again(self) -> None:
        self._budget.spend(self._owed_for_attaching_s)
        self._owed_for_attaching_s = 0
