"""Finds and names a server's steps where no marks do, and takes its waits for requests out of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median, mode

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.contents import Contents, attends_from_one_row
from advisor.analysis.program.steps.marked import steps_during
from advisor.analysis.program.steps.step import NO_REQUESTS, Step, Work
from advisor.analysis.serving.counts import launched_tokens, sampled_requests
from advisor.intervals import Interval, Intervals
from advisor.knowledge.catalogue import knowledge
from advisor.model.step_report import StepSource

# The engines capture no larger graphs for decoding by default, and cut prefills into no smaller chunks.
_MOST_DECODED_TOKENS = 512
# From one step of decoding to the next, few requests come or go.
_LIKE_BATCH = 0.15
# No scheduler takes this long, or this many usual steps, to prepare a step.
_LULL_NS, _LULL_STEPS = 25_000_000, 3
_MOST_ATTENTION_KERNELS = 3
_LEAST_PASSES = 3


def _of_family(events: Events, indices: Sequence[int], *families: str) -> list[int]:
    return [event for event in indices if (name := events.names[events.operation[event]]) and name.family in families]


def _between_samplings(events: Events, indices: Sequence[int]) -> list[Interval]:
    """The host's time for each pass of the model. A pass ends with the choice of the next tokens."""
    samples = [bool(knowledge().steps.sampling.search(kernel.name)) for kernel in events.run.kernels]
    launches = [(at, event) for event in events.launches(indices) if (at := events.launched_at(event)) is not None]
    launches.sort()
    passes: list[Interval] = []
    attentions: list[int] = []
    attended = 0
    for launched, event in launches:
        name = events.names[events.operation[event]]
        attended += name is not None and name.family == "attention"
        if not samples[events.operation_of(event).kernel or 0]:
            continue
        end = launched + events.timeline.call_ns[event]
        if attended:
            passes.append((passes[-1][1] + 1 if passes else launches[0][0], end))
            attentions.append(attended)
            attended = 0
        elif passes:
            passes[-1] = passes[-1][0], end
    began_in_a_pass = len(passes) > 2 and 2 * attentions[0] < mode(attentions)
    return passes[began_in_a_pass:]


def _between_uploads(events: Events, indices: Sequence[int]) -> list[Interval]:
    """Where no sampling is on record: a pass begins with the upload of its inputs, and its layers upload nothing."""
    launches = sorted((at, event) for event in indices if (at := events.launched_at(event)) is not None)
    attending = set(_of_family(events, indices, "attention"))
    passes: list[Interval] = []
    attentions: list[int] = []
    for launched, event in launches:
        if not passes or (attentions[-1] and events.operation_of(event).direction == "to_device"):
            passes.append((launched, launched))
            attentions.append(0)
        attentions[-1] += event in attending
        passes[-1] = passes[-1][0], launched + events.timeline.call_ns[event]
    whole = [own for own, count in zip(passes, attentions, strict=True) if count]
    # Each pass runs every layer, in one kernel or a few.
    is_even = len(whole) > 1 and max(attentions) <= _MOST_ATTENTION_KERNELS * min(filter(None, attentions))
    return whole if is_even else []


def _decodes(events: Events, step: Step, tokens: int | None, neighbours: list[int]) -> bool | None:
    attentions = _of_family(events, step.events, "attention")
    if not attentions:
        return None
    if all(events.operation_of(event).in_graph for event in attentions):
        return True
    if tokens and (requests := sampled_requests(events, step)):
        is_padded = any(events.operation_of(event).in_graph for event in step.events)
        return tokens < 2 * requests if is_padded else tokens == requests
    traits = [name.traits for event in attentions if (name := events.names[events.operation[event]])]
    if all("decoding" in own for own in traits):
        return True
    if tokens is None:
        return False if any("prefilling" in own for own in traits) else None
    is_steady = tokens == 1 or any(abs(other - tokens) <= max(1, _LIKE_BATCH * tokens) for other in neighbours)
    return tokens <= _MOST_DECODED_TOKENS and is_steady


def _labelled(events: Events, steps: list[Step]) -> list[Step]:
    """Without marks, a step that both prefills and decodes counts as a prefill."""
    counts = [None if step.label else launched_tokens(events, step) for step in steps]
    result = []
    for place, (step, tokens) in enumerate(zip(steps, counts, strict=True)):
        neighbours = [count for count in counts[max(0, place - 1) : place] + counts[place + 1 : place + 2] if count]
        decodes = None if step.label else _decodes(events, step, tokens, neighbours)
        if decodes is None:
            result.append(step)
            continue
        units = (sampled_requests(events, step) if decodes else None) or tokens
        work = Work(units, "token") if units else None
        result.append(replace(step, label="decode" if decodes else "prefill", work=work))
    return result


def served_steps(
    events: Events, indices: Sequence[int], marked: tuple[StepSource, list[Step]] | None
) -> tuple[StepSource, list[Step]] | None:
    """A profiler's own marks may hold any number of passes. Those before the last capture of a graph are start-up."""
    source, steps = marked or ("repetition", [])
    if not any(step.label for step in steps):
        passes = _between_samplings(events, indices) or _between_uploads(events, indices)
        if len(passes) > len(steps):
            source, steps = "repetition", steps_during(events, indices, passes)
    if events.graph_captures:
        later = [step for step in steps if step.start >= events.graph_captures.extent[1]]
        steps = later if len(later) > 1 else steps
    return (source, _labelled(events, steps)) if steps else None


def token_steps(events: Events, indices: Sequence[int]) -> list[Step]:
    """The passes of a program that generates tokens, even if no two launch the same. Empty for any other program."""
    steps = []
    for step in steps_during(events, indices, _between_samplings(events, indices)):
        steps.append(replace(step, label="decode") if Contents(events, step.events).decodes else step)
    decoding = sum(step.label == "decode" for step in steps)
    return steps if decoding >= _LEAST_PASSES and 2 * decoding > len(steps) else []


def packed_steps(events: Events, indices: Sequence[int]) -> list[Step]:
    """The passes of continuous batching in no engine that we know. Empty for any other program."""
    if not any(map(attends_from_one_row, events.timeline.scopes)):
        return []
    steps, shares_a_pass = [], False
    for step in steps_during(events, indices, _between_samplings(events, indices)):
        contents = Contents(events, step.events)
        if contents.trains:
            return []
        if contents.decodes and contents.work:
            shares_a_pass |= contents.work.samples == 1 < contents.work.units
        steps.append(replace(step, label="decode" if contents.decodes else "prefill"))
    return steps if shares_a_pass else []


def model_pass(events: Events, step: Step) -> Interval | None:
    """From its first matrix multiplication or attention to its last."""
    own = _of_family(events, step.events, "product", "attention")
    return (events.start[own[0]], max(events.end[event] for event in own)) if own else None


def _lulls(events: Events, step: Step, least_ns: float) -> Iterator[Interval]:
    first, last = model_pass(events, step) or (step.end, step.end)
    for stretch in ((step.start, first), (last, step.end)):
        for start, end in events.busy.gaps(*stretch) - step.without:
            if end - start > least_ns:
                yield start, end


def without_lulls(events: Events, steps: list[Step]) -> list[Step]:
    """A server with no requests waits between two steps, which belongs to neither."""
    working = [step for step in steps if step.label != NO_REQUESTS] or steps
    least_ns = max(_LULL_NS, _LULL_STEPS * median(events.busy.between(step.start, step.end) for step in working))
    result = []
    for step in steps:
        lulls = [] if step.label == NO_REQUESTS else list(_lulls(events, step, least_ns))
        result.append(replace(step, without=step.without | Intervals(lulls)) if lulls else step)
        result += [Step([], start, end, label=NO_REQUESTS) for start, end in lulls]
    return result
