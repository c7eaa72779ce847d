"""Whether a kind's steps differ in the sizes that they work on."""

from advisor.analysis.program.events import Events
from advisor.analysis.program.steps.contents import MATRIX_FAMILIES
from advisor.analysis.program.steps.step import Step, StepKind

# An epoch's last batch is smaller, so two sets of shapes are no variation yet.
_STEPS_COMPARED, _SETS_OF_SHAPES = 6, 3


def _multiplications(events: Events, step: Step) -> frozenset[int]:
    """Their operators with the shapes, or else their kernels with the grids."""
    found = set()
    for event in step.events:
        name = events.names[events.operation[event]]
        if name and name.family in MATRIX_FAMILIES:
            has_operator = events.has_shapes and events.span(event) >= 0
            found.add(events.timeline.spans.scope[events.span(event)] if has_operator else -1 - events.operation[event])
    return frozenset(found)


def shapes_vary(events: Events, kind: StepKind) -> bool:
    # Our collector traces one or two steps, but knows the tokens of all.
    if kind.watched and len(set(kind.watched.units)) >= _SETS_OF_SHAPES:
        return True
    steps = kind.steps[-_STEPS_COMPARED:]
    different = {_multiplications(events, step) for step in steps}
    return len(steps) > 1 and len(different) >= min(_SETS_OF_SHAPES, len(steps))
