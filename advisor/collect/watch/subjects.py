"""Which of the program's loops is worth a window of traced steps."""

from advisor.collect.watch.kinds import kinds_among
from advisor.collect.watch.loops import Loop

# How long a loop must have been steady. One inside another waits longer, since that one may turn out to be the step.
STEADY_S, _STEADY_INSIDE_S = 0.2, 0.6
_LONGEST_STEP_AROUND_A_WINDOW_NS = 2_000_000_000
_LONGEST_ACCUMULATION_S = 20


def _is_long(loop: Loop) -> bool:
    """Too long to trace, where the steps in it can stand for it."""
    return loop.mean_ns > _LONGEST_STEP_AROUND_A_WINDOW_NS and "optimizer" not in loop.signs


def is_worth_a_window(loop: Loop, loops: list[Loop], steady_s: float, awaits_training: bool) -> bool:
    is_covered = any(one.has_window for one in (loop, *loop.ancestors()))
    if steady_s < (_STEADY_INSIDE_S if loop.parent else STEADY_S) or (is_covered and loop.is_traced):
        return False
    if _is_long(loop) and any(other.has_window and other.is_within(loop) for other in loops):
        return False
    if "backward" in loop.signs and awaits_training and steady_s < _LONGEST_ACCUMULATION_S:
        return False
    kind = next((kind for kind in kinds_among(loops) if kind.loop is loop), None)
    # The window of the step around it will hold it.
    return kind is not None and (kind.parent is None or is_covered or _is_long(kind.parent.loop))


def forget_warm_up(subject: Loop, loops: list[Loop]) -> None:
    """A kind that only interrupts this loop, as an evaluation does, keeps what was timed after its own window."""
    kinds = kinds_among(loops)
    timed_apart = [kind.loop for kind in kinds if kind.beside and kind.beside.loop is subject and kind.loop.has_window]
    for loop in loops:
        if loop.is_within(subject) and not any(map(loop.is_within, timed_apart)):
            loop.forget_times()
