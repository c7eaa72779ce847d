"""Reads which operators, ranges and modules lay around each call of a described step."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from advisor.collect.hooks.pytorch import MARK
from advisor.collect.journal import Call, Described, ModuleCall, Site
from advisor.model.operator_arguments import GRADIENT, operator_scope
from advisor.model.timeline import Scope

_ARGUMENTS = ("Input Dims", "Input type", "Input Strides", "Concrete Inputs")


class Placement(NamedTuple):
    """The scopes around a call, outermost first. The first `continued` were open at the call before, too."""

    call: Call
    scopes: tuple[Scope, ...]
    continued: int
    forward_site: Site | None


def _call_key(call: Call) -> Hashable:
    """Without its ranges, whose names may hold the step's number."""
    return call.kind, call.site, call.variant


@dataclass(eq=False)
class _Frame:
    scope: Scope
    sequence: int | None
    is_gradient: bool


def _frame(event: dict[str, Any]) -> _Frame:
    name, arguments = event["name"], event.get("args", {})
    if event["cat"] == "user_annotation":
        return _Frame(Scope(kind="range", name=name), None, False)
    scope = operator_scope(name, *map(arguments.get, _ARGUMENTS))
    return _Frame(scope, arguments.get("Sequence number"), GRADIENT.match(name) is not None)


def _frames_around_marks(described: Described) -> dict[int, list[_Frame]]:
    by_thread = defaultdict(list)
    for event in json.loads(described.trace.read_bytes())["traceEvents"]:
        if event.get("ph") == "X" and event.get("cat") in ("cpu_op", "user_annotation"):
            by_thread[event["tid"]].append(event)
    around = {}
    for events in by_thread.values():
        open_frames: list[tuple[float, _Frame]] = []
        for event in sorted(events, key=lambda event: (event["ts"], -event["dur"])):
            while open_frames and open_frames[-1][0] <= event["ts"]:
                open_frames.pop()
            if event["name"].startswith(MARK):
                around[int(event["name"].removeprefix(MARK))] = [frame for _, frame in open_frames]
            else:
                open_frames.append((event["ts"] + event["dur"], _frame(event)))
    return around


def _path(frames: list[_Frame], modules: tuple[ModuleCall, ...]) -> list[tuple[Hashable, Scope]]:
    """Each scope, with what tells it from the next of its kind. Modules go between the ranges and the operators."""
    path: list[tuple[Hashable, Scope]] = [(frame, frame.scope) for frame in frames]
    ranges = next((depth for depth, frame in enumerate(frames) if frame.scope.kind != "range"), len(frames))
    path[ranges:ranges] = [(module, Scope(kind="module", name=module.name)) for module in modules]
    return path


def _all_placements(described: Described) -> list[Placement]:
    """For each call. A gradient takes the module and the line of its forward operator."""
    around = _frames_around_marks(described)
    forward_calls: dict[int | None, int] = {}
    placed = []
    previous: list[tuple[Hashable, Scope]] = []
    for index, call in enumerate(described.calls):
        frames = around.get(index, [])
        gradient = next((frame for frame in frames if frame.is_gradient), None)
        forward = forward_calls.get(gradient.sequence) if gradient else None
        if gradient is None:
            forward_calls |= {frame.sequence: index for frame in frames if frame.sequence is not None}
        path = _path(frames, described.modules[index if forward is None else forward])
        continued = 0
        while continued < min(len(path), len(previous)) and path[continued][0] == previous[continued][0]:
            continued += 1
        previous = path
        site = None if forward is None else described.calls[forward].site
        placed.append(Placement(call, tuple(scope for _, scope in path), continued, site))
    return placed


def _by_occurrence(placed: list[Placement]) -> dict[Hashable, Placement]:
    seen: Counter[Hashable] = Counter()
    numbered: dict[Hashable, Placement] = {}
    for placement in placed:
        key = _call_key(placement.call)
        seen[key] += 1
        numbered[key, seen[key]] = placement
    return numbered


def without_shapes(scope: Scope) -> Scope:
    return Scope(kind=scope.kind, name=scope.name)


def _agreed(scope: Scope, others: tuple[Scope, ...]) -> Scope:
    return scope if scope in others else without_shapes(scope)


def placements(described: Described) -> list[Placement]:
    """For the last step's calls. Shapes that were others in the step before cannot stand for every step."""
    placed = _all_placements(described)
    steps = [_by_occurrence(placed[step.start : step.stop]) for step in described.steps]
    result = []
    for key, placement in steps[-1].items():
        before = steps[0].get(key, placement)
        result.append(placement._replace(scopes=tuple(_agreed(scope, before.scopes) for scope in placement.scopes)))
    return result
