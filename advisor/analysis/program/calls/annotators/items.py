"""Tells a loop over items that could be handled at once from layers, time steps and the passes of a solver.

A recording does not show which tensor feeds which call, so each kind of item needs a sign of its own.
"""

import math
from collections.abc import Sequence
from functools import cached_property

from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.roles import multiplies, roles_of, shapes_of, uploads, waits

# A box, a point or a score has no more numbers than this.
_FEW_VALUES = 16
_ARITHMETIC = ("elementwise", "reduction", "copy", "transfer")
# A head or a member of an ensemble is small. A longer pass that runs a network is more likely a simulation's.
_MOST_CALLS_OF_A_MEMBER = 32
# Fewer like calls in a row may stand on as many lines.
_LEAST_CALLS_ON_TENSORS = 16
# Following pointers takes fewer passes, and tracing a path back reads one array.
_LEAST_PASSES_OF_PICKING = 64
# The greater of two corners, the lesser of two others, and no side under 0.
_LEAST_BOUNDS = 3


def _compares_with_label(call: Call) -> bool:
    """Neither a test for convergence, which takes two arrays, nor one inside an operator such as logsumexp."""
    is_written = call.scope is None or call.scope.name == call.outer_operator
    return "equal" in roles_of(call) and is_written and len(shapes_of(call)) < 2


class Loop:
    """`passes` make the same operations. `batch` is the number of samples in a step, where that is known."""

    def __init__(self, passes: Sequence[Sequence[Call]], batch: int | None) -> None:
        self._passes = passes
        self._calls = passes[len(passes) // 2]
        self._batch = batch
        self._roles = frozenset(role for call in self._calls for role in roles_of(call))
        self._families = {call.family for call in self._calls if call.on_gpu}
        self._multiplies = any(map(multiplies, self._calls))
        self._waits = any(map(waits, self._calls))
        self._sizes = [call.needs.dimensions for call in self._calls if "k" in call.needs.dimensions]

    @cached_property
    def varying(self) -> list[bool]:
        """For each call of a pass, whether its shapes differ between passes."""
        return [
            len({call.scope and call.scope.shapes for call in column}) > 1 for column in zip(*self._passes, strict=True)
        ]

    def _has_gates(self) -> bool:
        return "cell" in self._roles or {"gate", "squash"} <= self._roles

    def _selects(self) -> bool:
        """Each pass picks its part of an array, as an expert its tokens or a class its pixels."""
        if self._families & {"attention", "convolution", "norm"}:
            return False
        if self._multiplies:
            return {"gather", "scatter"} <= self._roles and ("select" in self._roles or any(self.varying[1:]))
        return any(map(_compares_with_label, self._calls)) and bool(
            self._roles & {"select"} or self._families & {"reduction"}
        )

    def _only_picks(self) -> bool:
        """Each pass takes an item's rows from several arrays of one length, and computes nothing."""
        if len(self._passes) < _LEAST_PASSES_OF_PICKING or any("gather" not in roles_of(call) for call in self._calls):
            return False
        arrays = {shape for own in self._passes for call in own for shape in shapes_of(call)[:1]}
        return len(arrays) > 1 and len({shape[0] for shape in arrays}) == 1

    def _has_members(self) -> bool:
        """No product yields the width that a pass takes in, so no pass can be fed by the one before."""
        if not self._sizes or any("n" not in sizes or "m" not in sizes for sizes in self._sizes):
            return False
        if self._families - {*_ARITHMETIC, "product", "softmax", "other", "random"} or "join" in self._roles:
            return False
        if len(self._calls) > _MOST_CALLS_OF_A_MEMBER or any(map(uploads, self._calls)) or self._waits:
            return False
        taken = self._sizes[0]["k"]
        widths = {sizes["n"] for sizes in self._sizes if "b" not in sizes}
        # A gate or a flow's coupling splits its result into parts as wide as its input.
        could_feed_next = taken in widths or self._sizes[-1]["n"] % max(1, taken) == 0
        return "layer" in self._roles and not could_feed_next and self._has_one_width()

    def _has_one_width(self) -> bool:
        """The layers of a funnel each take another width."""
        place = next(place for place, call in enumerate(self._calls) if call.needs.dimensions is self._sizes[0])
        return len({own[place].needs.dimensions.get("k") for own in self._passes}) == 1

    def _walks_tensors(self) -> bool:
        if not self._families <= set(_ARITHMETIC) or not any(self.varying):
            return False
        if len(self._calls) * len(self._passes) < _LEAST_CALLS_ON_TENSORS:
            return False
        # A solver or a pyramid shrinks or grows from pass to pass.
        place = self.varying.index(True)
        sizes = [sum(map(math.prod, shapes_of(own[place]))) for own in self._passes]
        return sizes not in (sorted(sizes), sorted(sizes, reverse=True))

    def _decides_on_few_values(self) -> bool:
        """Without a wait, such a loop may as well be the time steps of a small system."""
        if not self._waits or not all(call.scope for call in self._calls):
            return False
        shapes = [shape for call in self._calls if call.scope for shape in call.scope.shapes]
        return bool(shapes) and all(math.prod(shape) <= _FEW_VALUES for shape in shapes)

    def _overlaps_boxes(self) -> bool:
        """An intersection over union bounds the corners and divides, and the pass then decides or assigns."""
        bounds = sum("bounds" in roles_of(call) for call in self._calls)
        acts = self._waits or "scatter" in self._roles
        return bounds >= _LEAST_BOUNDS and "divides" in self._roles and acts

    def _takes_samples(self) -> bool:
        """A loop over as many time steps works on the whole batch in every call."""
        if self._batch != len(self._passes):
            return False
        for shapes in filter(None, map(shapes_of, self._calls)):
            meets_own_row = any(shape[0] == self._batch and shape[1:] in shapes for shape in shapes)
            if meets_own_row or all(self._batch not in shape for shape in shapes):
                return True
        return False

    def _looks_up_columns(self) -> bool:
        if not all("looks_up" in roles_of(call) for call in self._calls):
            return False
        tables = {shapes_of(own[0])[0][1:] for own in self._passes if shapes_of(own[0])}
        return len(tables) == 1

    @cached_property
    def items(self) -> str | None:
        if not any(member.kernel for call in self._calls for member in call.on_gpu):
            return "samples" if any(map(uploads, self._calls)) and self._batch == len(self._passes) else None
        if self._looks_up_columns():
            return "tables"
        if self._multiplies and self._has_gates():
            is_plain_cell = self._families <= {*_ARITHMETIC, "product", "recurrent"}
            return "time" if is_plain_cell and not self._waits else None
        if not self._multiplies and self._overlaps_boxes():
            return "boxes"
        if self._selects() or self._only_picks():
            return "selections"
        if self._multiplies and self._has_members():
            return "members"
        if self._takes_samples() and "layer" not in self._roles:
            return "samples"
        if self._multiplies:
            return None
        if self._decides_on_few_values():
            return "values"
        return "tensors" if self._walks_tensors() else None
