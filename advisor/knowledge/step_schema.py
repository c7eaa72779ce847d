"""The knowledge about steps. See knowledge/steps.yaml."""

from advisor.knowledge.definition import Definition
from advisor.knowledge.operator_schema import Pattern


class Mark(Definition):
    engine: str
    pattern: Pattern
    kind: str | None = None


class Inputs(Definition):
    lookups: dict[str, int]
    batches: dict[str, int]


class StepKnowledge(Definition):
    marks: list[Mark]
    saving: Pattern
    inputs: Inputs
    sampling: Pattern
    drawing: Pattern
