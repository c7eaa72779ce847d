"""For each span: the operator call, the module and the phase of training that it belongs to."""

import re
from bisect import bisect_right

from advisor.knowledge.catalogue import knowledge
from advisor.model.step_report import Phase
from advisor.model.timeline import NONE, Scope, Timeline

_INSTANCE_NUMBER = re.compile(r"_\d+$")
# Deeper modules are told apart well enough by this many levels, and a recursive model has any number.
_MOST_LEVELS = 8


def _phase_of(scope: Scope) -> Phase | None:
    ranges = knowledge().kernel_families.ranges
    if scope.kind == "range" and ranges.optimizer.search(scope.name):
        return "optimizer"
    if scope.kind in ("operator", "range") and ranges.backward.search(scope.name):
        return "backward"
    return None


def _closure_ends(timeline: Timeline, phases: list[Phase | None]) -> dict[int, int]:
    """An optimizer may run the forward and backward passes itself, as a closure. Its own work starts after them."""
    if "optimizer" not in phases or "backward" not in phases:
        return {}
    spans = timeline.spans
    backward_ends, optimizers = [], []
    calls_module = set()
    for span, scope in enumerate(spans.scope):
        if phases[scope] == "backward":
            backward_ends.append(spans.start_ns[span] + spans.duration_ns[span])
        elif phases[scope] == "optimizer":
            optimizers.append(span)
        elif timeline.scopes[scope].kind == "module":
            calls_module.add(spans.parent[span])
    backward_ends.sort()
    ends = {}
    for span in optimizers:
        start = spans.start_ns[span]
        end = start + spans.duration_ns[span]
        last = bisect_right(backward_ends, end) - 1
        if last >= 0 and backward_ends[last] > start:
            ends[span] = backward_ends[last]
        elif span in calls_module:
            # Our collector ends the span where the backward pass begins, and opens another after it.
            ends[span] = end
    return ends


class Attribution:
    """Each list has one more entry than there are spans, so that the index NONE finds "no span"."""

    def __init__(self, timeline: Timeline) -> None:
        scopes, spans = timeline.scopes, timeline.spans
        wrappers = knowledge().operators.wrappers
        is_operator = [scope.kind == "operator" and not wrappers.fullmatch(scope.name) for scope in scopes]
        phases = [_phase_of(scope) for scope in scopes]
        closure_ends = _closure_ends(timeline, phases)
        size = len(spans.scope) + 1
        self.operator = [NONE] * size
        self.outer_operator = [NONE] * size  # the one that the program called
        self.module_call = [NONE] * size
        self.outer_module_call = [NONE] * size
        self.phase: list[Phase | None] = ["forward" if "backward" in phases else None] * size
        self.module: list[tuple[str, ...]] = [()] * size
        self.forward = forward = [NONE] * size  # the operator that it is the gradient of
        for span, (scope, parent) in enumerate(zip(spans.scope, spans.parent, strict=True)):
            for inherited in (self.operator, self.outer_operator, self.module_call, self.outer_module_call):
                inherited[span] = inherited[parent]
            self.module[span] = self.module[parent]
            if is_operator[scope]:
                self.operator[span] = span
                if self.outer_operator[span] == NONE:
                    self.outer_operator[span] = span
            elif scopes[scope].kind == "module":
                self._enter_module(span, scopes[scope].name)
            in_closure = parent in closure_ends and spans.start_ns[span] < closure_ends[parent]
            self.phase[span] = phases[scope] or ("forward" if in_closure else self.phase[parent])
            forward[span] = forward[parent] if spans.forward[span] == NONE else spans.forward[span]
        for span, source in enumerate(forward):
            if source != NONE:
                self.module[span] = self.module[source]

    def _enter_module(self, span: int, name: str) -> None:
        self.module[span] = (*self.module[span], _INSTANCE_NUMBER.sub("", name))[-_MOST_LEVELS:]
        self.module_call[span] = span
        if self.outer_module_call[span] == NONE:
            self.outer_module_call[span] = span
