"""Steps that the program marks: by an engine's or a profiler's marks, its own ranges, or its optimizer's calls."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.step import NO_REQUESTS, Step, Work
from advisor.intervals import Interval
from advisor.knowledge.catalogue import knowledge
from advisor.model.step_report import StepSource
from advisor.model.timeline import NONE, Scope

# The name of torch.profiler's marks, which says nothing of a step's kind.
_UNNAMED = "ProfilerStep"


class _Mark(NamedTuple):
    start: int
    end: int
    span: int = NONE
    label: str | None = None
    work: Work | None = None


def engines_label(scope: Scope) -> tuple[str, Work | None] | None:
    if scope.kind != "range":
        return None
    for mark in knowledge().steps.marks:
        if match := mark.pattern.search(scope.name):
            tokens = {kind: int(count[:15]) for kind, count in match.groupdict().items() if count.strip("0")}
            if mark.kind or not tokens:
                return mark.kind or NO_REQUESTS, None
            name = "mixed" if len(tokens) > 1 else next(iter(tokens))
            return name, Work(sum(tokens.values()), "token")
    return None


def _outermost(events: Events, spans: list[int]) -> list[_Mark]:
    """Marks that touch stay apart. One that lies inside another is left out."""
    marks: list[_Mark] = []
    for span in sorted(spans, key=lambda span: (events.extent(span)[0], -events.extent(span)[1])):
        start, end = events.extent(span)
        if marks and end <= marks[-1].end:
            continue
        scope = events.scope_of(span)
        if labelled := engines_label(scope):
            marks.append(_Mark(start, end, span, *labelled))
        elif scope.kind == "step" and scope.name != _UNNAMED:
            marks.append(_Mark(start, end, span, scope.name))
        else:
            marks.append(_Mark(start, end, span))
    return marks


def _between_optimizer_calls(events: Events) -> list[_Mark]:
    ends = [end for _, end in events.ranges(knowledge().kernel_families.ranges.optimizer)]
    return [_Mark(start, end) for start, end in pairwise([0, *ends])]


def _cut(events: Events, marks: list[_Mark], indices: Sequence[int], earliest: int) -> list[Step]:
    """An event belongs to the step that launched it. A step lasts until the next mark, or until its GPU work ends."""
    starts = [mark.start for mark in marks]
    host_ends = [*starts[1:], marks[-1].end]
    ends = list(host_ends)
    members: list[list[int]] = [[] for _ in marks]
    previous_end = max(earliest, starts[0])
    for event in indices:
        launch = events.launched_at(event)
        if launch is None:
            launch = events.start[event]
        place = bisect_right(starts, launch) - 1
        on_gpu = events.on_gpu[events.operation[event]]
        if place < 0 and on_gpu:
            previous_end = max(previous_end, events.end[event])
        if place < 0 or launch > host_ends[-1]:
            continue
        members[place].append(event)
        if on_gpu and events.end[event] > ends[place]:
            ends[place] = events.end[event]
    steps = []
    for mark, own, host_end, end in zip(marks, members, host_ends, ends, strict=True):
        end = max(previous_end, end)
        steps.append(Step(own, previous_end, end, mark.span, (mark.start, host_end), mark.label, mark.work))
        previous_end = end
    return steps


def _evenly_filled(steps: list[Step]) -> bool:
    """Two optimizers, as a GAN has, cut a step into unlike parts."""
    sizes = sorted(len(step.events) for step in steps[1:] or steps)
    return sizes[len(sizes) // 4] >= 0.9 * sizes[-1 - len(sizes) // 4]


def _candidates(events: Events) -> Iterator[tuple[StepSource, list[_Mark]]]:
    yield "marks", _outermost(events, events.spans_of(lambda scope: engines_label(scope) is not None))
    yield "marks", _outermost(events, events.spans_of(lambda scope: scope.kind == "step"))
    like_step = knowledge().kernel_families.ranges.step
    named = events.spans_of(lambda scope: scope.kind == "range" and like_step.search(scope.name) is not None)
    if len(marks := _outermost(events, named)) > 1:
        yield "ranges", marks
    yield "optimizer", _between_optimizer_calls(events)


def marked_steps(events: Events, indices: Sequence[int]) -> tuple[StepSource, list[Step]] | None:
    for source, marks in _candidates(events):
        if not marks:
            continue
        steps = _cut(events, marks, indices, events.earlier_work_until)
        has_work = any(events.launches(step.events) for step in steps)
        if has_work and (source != "optimizer" or _evenly_filled(steps)):
            return source, steps
    return None


def traced_steps(events: Events, kind: str) -> list[Step]:
    """The steps of one kind that our collector traced. What lies between them is none of theirs."""
    marks = _outermost(events, events.spans_of(lambda scope: scope.kind == "step" and scope.name == kind))
    if not marks:
        return []
    padded = []
    for mark in marks:
        padded += [mark, _Mark(mark.end, mark.end)]
    return _cut(events, padded, range(len(events)), 0)[::2]


def marked_inner_steps(events: Events, outer: Sequence[Step]) -> list[Step]:
    """The steps whose marks lie in the marks of these."""
    parents = events.timeline.spans.parent
    inner_marks: dict[int, list[int]] = {step.mark: [] for step in outer if step.mark != NONE}
    for span in events.spans_of(lambda scope: scope.kind == "step") if inner_marks else []:
        around = parents[span]
        while around != NONE and around not in inner_marks:
            around = parents[around]
        if around != NONE:
            inner_marks[around].append(span)
    steps = []
    for step in outer:
        if spans := inner_marks.get(step.mark):
            steps += _cut(events, _outermost(events, spans), step.events, step.start)
    return steps


def steps_during(events: Events, indices: Sequence[int], passes: Sequence[Interval]) -> list[Step]:
    """`passes` are the host's times."""
    if not passes:
        return []
    return _cut(events, [_Mark(start, end) for start, end in passes], indices, events.earlier_work_until)
