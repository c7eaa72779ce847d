"""Gives the calls of every step the spans that the same calls had in a described step."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from advisor.collect.assemble.operators import Placement, without_shapes
from advisor.collect.journal import Call, Site, Variant
from advisor.model.builder import TimelineBuilder
from advisor.model.timeline import NONE, Scope

# How many calls in a row may be missing from a step, or be others than in the described one.
_MOST_OTHER_CALLS = 3
_WORK = ("kernel", "memset")


@dataclass(slots=True)
class _Node:
    """Becomes a span once an event belongs to it. `described` is its scope with the described step's shapes."""

    scope: int
    described: int
    parent: "_Node | None"
    span: int = NONE


class _Step:
    """Walks the described step beside the program's calls.

    Batches of other lengths launch other grids, and libraries pick other kernels for them, with more or fewer helpers.
    """

    def __init__(self, placements: Sequence[Placement], kernel_of: Callable[[Call], Hashable]) -> None:
        self._placements = placements
        self._kernel_of = kernel_of
        self._positions: dict[Hashable, list[int]] = defaultdict(list)
        for position, placement in enumerate(placements):
            self._positions[kernel_of(placement.call)].append(position)
        self._next = 0
        self._others = _MOST_OTHER_CALLS

    def place(self, call: Call) -> Placement | None:
        length, expected = len(self._placements), self._placements[self._next]
        positions = self._positions.get(self._kernel_of(call), [])
        position = positions[bisect_left(positions, self._next) % len(positions)] if positions else None
        is_near = position is not None and (position == 0 or (position - self._next) % length <= _MOST_OTHER_CALLS)
        is_on_a_kernel = call.kind in _WORK and expected.call.kind in _WORK
        if not is_near and is_on_a_kernel and call.site == expected.call.site and self._others < _MOST_OTHER_CALLS:
            self._others += 1
            return expected
        if position is None:
            return None
        self._next, self._others = (position + 1) % length, 0
        return self._placements[position]


class CallSpans:
    """`calls` are correlation ids with their calls, in the host's order."""

    def __init__(
        self,
        builder: TimelineBuilder,
        described: Iterable[Sequence[Placement]],
        calls: Iterable[tuple[int, Call]],
        variants: Mapping[int, Variant],
    ) -> None:
        self._builder = builder
        self._nodes: dict[int, _Node] = {}
        self.forward_sites: dict[int, Site] = {}
        self._open: list[_Node] = []
        self._stood_in_for: Placement | None = None
        self._scopes: dict[tuple[tuple[str, ...], int, bool], list[int]] = {}
        self._symbols: dict[int | None, str] = {number: variant.symbol for number, variant in variants.items()}
        steps = [_Step(placements, self._kernel_of) for placements in described if placements]
        for correlation, call in calls:
            placement = next(filter(None, [step.place(call) for step in steps]), None)
            self._enter(call, placement)
            if self._open:
                self._nodes[correlation] = self._open[-1]
            if placement and placement.forward_site:
                self.forward_sites[correlation] = placement.forward_site

    def _kernel_of(self, call: Call) -> Hashable:
        return call.kind, call.site, self._symbols.get(call.variant)

    def _scopes_of(self, call: Call, placement: Placement | None, has_shapes: bool) -> list[int]:
        key = (call.ranges, id(placement), has_shapes)
        if key not in self._scopes:
            scopes = [Scope(kind="range", name=label) for label in call.ranges]
            if placement:
                scopes += placement.scopes if has_shapes else map(without_shapes, placement.scopes)
            self._scopes[key] = list(map(self._builder.scope, scopes))
        return self._scopes[key]

    def _enter(self, call: Call, placement: Placement | None) -> None:
        """A launch that differs from the described one had other operands, so it gets no shapes."""
        described = self._scopes_of(call, placement, has_shapes=True)
        scopes = self._scopes_of(call, placement, placement is None or call.variant == placement.call.variant)
        continued = 0
        if placement:
            continued = len(placement.scopes) if placement is self._stood_in_for else placement.continued
        is_other_kernel = placement and self._kernel_of(call) != self._kernel_of(placement.call)
        self._stood_in_for = placement if is_other_kernel else None
        kept = 0
        most_kept = min(len(self._open), len(call.ranges) + continued)
        while kept < most_kept and self._open[kept].described == described[kept]:
            kept += 1
        del self._open[kept:]
        for scope, as_described in zip(scopes[kept:], described[kept:], strict=True):
            self._open.append(_Node(scope, as_described, self._open[-1] if self._open else None))

    def span_of(self, correlation: int) -> int:
        return self._span(self._nodes.get(correlation))

    def _span(self, node: _Node | None) -> int:
        if node is None:
            return NONE
        if node.span == NONE:
            node.span = self._builder.add_span_of_events(node.scope, self._span(node.parent))
        return node.span
