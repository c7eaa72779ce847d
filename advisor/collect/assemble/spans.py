"""Puts each driver call inside its steps, ranges, modules and operators."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from advisor.collect.assemble.operators import Placement
from advisor.collect.assemble.recorded import MadeCall
from advisor.collect.journal import ALLOCATOR_CALLS
from advisor.model.builder import TimelineBuilder
from advisor.model.timeline import NONE, Scope

# These libraries open NVTX ranges of their own. Around an operator's parts, they would cut it into several calls.
_INSIDE_OPERATORS = ("cub::", "thrust::", "nccl")


@dataclass(slots=True)
class _Node:
    """Becomes a span once an event belongs to it. It lasts from its first call to its last."""

    identity: Hashable
    scope: Scope
    parent: "_Node | int"
    start: int
    end: int
    span: int = NONE


class CallSpans:
    """`steps` have a kind's name, a start and an end. `clock` turns a recorded time into the timeline's."""

    def __init__(
        self, builder: TimelineBuilder, clock: Callable[[int], int], thread: int, steps: Sequence[tuple[str, int, int]]
    ) -> None:
        self._builder = builder
        self._clock = clock
        self._thread = thread
        self._nodes: dict[int, _Node | int] = {}
        # From each of these times on, the span beside it is the innermost step's.
        self._changes, self._innermost = [0], [NONE]
        self._add_steps(steps)

    def add_range(self, name: str, start: int, end: int) -> None:
        self._add(Scope(kind="range", name=name), start, end, self._step_at(start))

    def place(self, calls: Iterable[MadeCall], placements: Mapping[int, Placement]) -> None:
        """`calls` come in the host's order."""
        open_nodes: list[_Node] = []
        for number, call, start, end in calls:
            step = self._step_at(start)
            if call.kind in ALLOCATOR_CALLS:  # it has no placement, and must not cut its operator in two
                self._nodes[number] = step
                continue
            path: list[tuple[Hashable, Scope | None]] = [(label, None) for label in call.ranges]
            if number in placements:
                path = [entry for entry in path if not str(entry[0]).startswith(_INSIDE_OPERATORS)]
                path += placements[number].path
            kept = 0
            if open_nodes and open_nodes[0].parent == step:
                while kept < min(len(open_nodes), len(path)) and open_nodes[kept].identity == path[kept][0]:
                    open_nodes[kept].end = end
                    kept += 1
            del open_nodes[kept:]
            for identity, scope in path[kept:]:
                parent = open_nodes[-1] if open_nodes else step
                open_nodes.append(_Node(identity, scope or Scope(kind="range", name=str(identity)), parent, start, end))
            if open_nodes or step != NONE:
                self._nodes[number] = open_nodes[-1] if open_nodes else step

    def span_of(self, number: int) -> int:
        return self._span(self._nodes.get(number, NONE))

    def _add_steps(self, steps: Sequence[tuple[str, int, int]]) -> None:
        open_steps: list[tuple[int, int]] = []

        def close_until(time: float) -> None:
            while open_steps and open_steps[-1][1] <= time:
                self._changes.append(open_steps.pop()[1])
                self._innermost.append(open_steps[-1][0] if open_steps else NONE)

        for name, start, end in sorted(steps, key=lambda step: (step[1], -step[2])):
            close_until(start)
            open_steps.append((self._add(Scope(kind="step", name=name), start, end, self._innermost[-1]), end))
            self._changes.append(start)
            self._innermost.append(open_steps[-1][0])
        close_until(float("inf"))

    def _step_at(self, time: int) -> int:
        return self._innermost[bisect_right(self._changes, time) - 1]

    def _add(self, scope: Scope, start: int, end: int, parent: int) -> int:
        start, end = self._clock(start), self._clock(max(start, end))
        return self._builder.add_span(self._builder.scope(scope), start, end, parent, self._thread)

    def _span(self, node: "_Node | int") -> int:
        if isinstance(node, int):
            return node
        if node.span == NONE:
            node.span = self._add(node.scope, node.start, node.end, self._span(node.parent))
        return node.span
