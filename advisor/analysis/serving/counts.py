"""How many requests and tokens one step of a server holds: from its marks, or else from its work."""

from collections import Counter
from typing import NamedTuple

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.contents import Contents
from advisor.analysis.program.steps.step import Step
from advisor.knowledge.catalogue import knowledge
from advisor.model.timeline import NONE


class Counts(NamedTuple):
    """See `counts` in knowledge/serving.yaml. `attended` is the pairs of a new token and one that it attends to."""

    requests: float | None
    cached: float | None
    attended: float | None


def _marked(name: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for pattern in knowledge().serving.counts:
        match = pattern.search(name)
        for group, digits in match.groupdict().items() if match else ():
            counts[group.partition("_")[0]] += int(digits[:15])
    return counts


def launched_tokens(events: Events, step: Step) -> int | None:
    """The rows that its kernels work on. A graph pads them to the size that it was captured for."""
    known = knowledge().serving
    for event in events.launches(step.events):
        operator = events.attribution.operator[events.span(event)]
        scope = None if operator == NONE else events.scope_of(operator)
        if scope and scope.shapes and scope.shapes[0] and known.cache_writers.search(scope.name):
            return scope.shapes[0][0]
        kernel = events.run.kernels[events.operation_of(event).kernel or 0]
        if kernel.grid and known.block_a_token.search(kernel.name):
            return kernel.grid[0]
    return None


def sampled_requests(events: Events, step: Step) -> int | None:
    return Contents(events, step.events).sampled_rows


def counts_of(events: Events, step: Step) -> Counts:
    marked = Counter() if step.mark == NONE else _marked(events.scope_of(step.mark).name)
    requests: float | None = marked["requests"] or sampled_requests(events, step)
    if requests is None and step.label == "decode" and step.work:
        requests = step.work.units
    # A causal mask hides half of the pairs among the new tokens.
    return Counts(requests, marked["cached"] or None, marked["pairs"] - marked["squares"] / 2 or None)
