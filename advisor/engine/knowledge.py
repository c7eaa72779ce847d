"""The contents of knowledge/: facts, devices, ceilings, units and libraries."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Literal

from pydantic import Field, field_validator

from advisor.engine.definition import Definition, load
from advisor.engine.expression import Expression
from advisor.engine.matrix import matrix_operations
from advisor.files import DATA

FOLDER = DATA / "knowledge"

Unit = Literal["%", "ns", "bytes", "Hz", "count", "ratio", "share", "level", "flag", "G/s"]
# `cupti` names are hardware counters, which Nsight Compute shares; `sass` names are counted per instruction.
Tool = Literal["cupti", "sass", "driver", "probe", "ncu", "nvprof", "event", "vtune"]


class Opcodes(Definition):
    """Counts the instructions that match. `IMAD.WIDE` matches IMAD with at least the modifier WIDE.

    `operations` counts the arithmetic of tensor-core instructions, from the matrix shapes in their opcodes.
    """

    count: Literal["warps", "threads", "static", "operations"] = "warps"
    match: list[str]
    but: list[str] = []

    @cached_property
    def _patterns(self) -> tuple[list[list[str]], list[list[str]]]:
        return [pattern.split(".") for pattern in self.match], [pattern.split(".") for pattern in self.but]

    @cached_property
    def needs_modifiers(self) -> bool:
        return self.count == "operations" or all("." in pattern for pattern in self.match)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(pattern[0] for pattern in self._patterns[0])

    def _includes(self, opcode: str) -> bool:
        stem, *modifiers = opcode.split(".")
        wanted, unwanted = (
            any(pattern[0] in (stem, "*") and set(pattern[1:]) <= set(modifiers) for pattern in patterns)
            for patterns in self._patterns
        )
        return wanted and not unwanted

    def total(self, by_stem: Mapping[str, Mapping[str, int]]) -> float | None:
        stems = by_stem if "*" in self._stems else self._stems & by_stem.keys()
        exact = self.but or any("." in pattern for pattern in self.match)
        found = (pair for stem in stems for pair in by_stem[stem].items() if not exact or self._includes(pair[0]))
        return matrix_operations(found) if self.count == "operations" else float(sum(n for _, n in found))


class FactDefinition(Definition):
    """A fact takes its value from the first of these that yields one: names, opcodes, formula, devices, assume."""

    about: str
    unit: Unit = "count"
    names: dict[Tool, list[str]] = Field(
        default={}, description="A native name, or '=' and an expression over several."
    )
    opcodes: Opcodes | None = None
    timeline: bool = Field(default=False, description="Totalled from the timeline, for program rules.")
    summary: bool = Field(default=False, description="Totalled from a summary's rows, for program rules.")
    from_level: str | None = Field(default=None, description="A 0-10 level that bounds this percentage.")
    formula: Expression | None = None
    assume: Expression | None = None
    for_cpu: bool = False
    at_most: float | None = Field(default=None, description="A larger value is mismeasured, and counts as unknown.")

    @cached_property
    def sources(self) -> list[tuple[Tool, str | Expression]]:
        return [
            (tool, Expression(name[1:]) if name.startswith("=") else name)
            for tool, names in self.names.items()
            for name in names
        ]

    def native_names(self, tool: Tool | None = None) -> list[tuple[str, ...]]:
        """The alternative sets of native names, best first."""
        return [
            (source,) if isinstance(source, str) else source.names
            for owner, source in self.sources
            if tool in (None, owner)
        ]

    @property
    def inputs(self) -> list[str]:
        names = [name for expression in (self.formula, self.assume) if expression for name in expression.names]
        return [*names, self.from_level] if self.from_level else names


class Architecture(Definition):
    name: str
    sources: list[str]
    facts: dict[str, float]


class Devices(Definition):
    sources: dict[str, str]
    architectures: dict[float, Architecture]


class Ceiling(Definition):
    """One resource that bounds a kernel's time. See knowledge/ceilings.yaml."""

    label: str
    side: str
    floor: Expression
    waits: Expression | None = None
    sustains: Expression | None = None
    essential: bool = False
    at_limit: str | None = None


class Contributor(Definition):
    label: str
    value: Expression


class UnitDefinition(Definition):
    label: str
    percent: str
    level: str


class Precision(Definition):
    label: str
    operations: Expression
    peak: Expression
    pipe_cycles: Expression | None = None


class Reading(Definition):
    """What to call a unit's utilisation when the condition holds."""

    state: Literal["unused", "busy", "headroom", "blocked", "unknown"]
    when: Expression
    says: str


class Breakdowns(Definition):
    """How a report lays facts out. See knowledge/breakdowns.yaml."""

    shown: list[str]
    sol: dict[str, list[Contributor]]
    units: dict[str, UnitDefinition]
    level_labels: list[str]
    readings: list[Reading]
    stalls: dict[str, str]
    wall_time: dict[str, str]
    mix: dict[str, str]
    cpu: dict[str, str]
    topdown: dict[str, str]
    iops: dict[str, str]
    precisions: dict[str, Precision]


class Library(Definition):
    name: str
    pattern: re.Pattern[str]
    communicates: bool = False


class KernelKinds(Definition):
    elementwise: re.Pattern[str]
    plumbing: re.Pattern[str]
    waits: re.Pattern[str]
    promotes: re.Pattern[str]
    float64: re.Pattern[str]
    library_range: re.Pattern[str]


class Cpu(Definition):
    label: str
    names: re.Pattern[str] | None = None
    events: re.Pattern[str] | None = None
    unchecked: bool = False
    facts: dict[str, float]

    @field_validator("names", mode="before")
    @classmethod
    def _any_case(cls, pattern: str) -> str:
        return f"(?i){pattern}"


class Knowledge:
    """Each part is loaded when it is first used."""

    @cached_property
    def facts(self) -> dict[str, FactDefinition]:
        files = sorted((FOLDER / "metrics").glob("*.yaml"))
        facts: dict[str, FactDefinition] = {}
        for path in files:
            for name, facts[name] in load(path, dict[str, FactDefinition]).items():
                facts[name].for_cpu = path.stem == "cpu"
        return facts

    @cached_property
    def devices(self) -> Devices:
        return load(FOLDER / "devices.yaml", Devices)

    @cached_property
    def ceilings(self) -> dict[str, Ceiling]:
        return load(FOLDER / "ceilings.yaml", dict[str, Ceiling])

    @cached_property
    def breakdowns(self) -> Breakdowns:
        return load(FOLDER / "breakdowns.yaml", Breakdowns)

    @cached_property
    def libraries(self) -> list[Library]:
        return load(FOLDER / "libraries.yaml", list[Library])

    @cached_property
    def kernel_kinds(self) -> KernelKinds:
        return load(FOLDER / "kernel_kinds.yaml", KernelKinds)

    @cached_property
    def cpus(self) -> dict[str, Cpu]:
        return load(FOLDER / "cpus.yaml", dict[str, Cpu])

    @cached_property
    def native_names(self) -> frozenset[str]:
        return frozenset(name for fact in self.facts.values() for names in fact.native_names() for name in names)

    def library_of(self, kernel_name: str) -> Library | None:
        return next((library for library in self.libraries if library.pattern.search(kernel_name)), None)

    def with_inputs(self, names: Iterable[str]) -> list[str]:
        """The named facts and all that they are derived from."""
        found: dict[str, None] = {}
        pending = list(names)
        while pending:
            name = pending.pop()
            if name in self.facts and name not in found:
                found[name] = None
                pending += self.facts[name].inputs
        return list(found)


@cache
def knowledge() -> Knowledge:
    return Knowledge()
