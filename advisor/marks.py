"""`advisor.step()`. It loads nothing else, since programs keep it in their loops."""

import math
from collections.abc import Callable

# The collector, while it watches.
listener: Callable[[str, float | None], None] | None = None


def step(units: float | None = None, kind: str = "step") -> None:
    """Say that a step has just ended. It does nothing unless `advisor collect` is watching the program.

    `units` is the work in it, such as its samples or tokens. Steps of each `kind` are timed and judged apart.
    """
    if listener is not None:
        is_amount = isinstance(units, int | float) or hasattr(units, "__index__")
        amount = float(units) if units is not None and is_amount and not isinstance(units, bool) else math.nan
        listener(str(kind), amount if 0 <= amount < math.inf else None)
