"""What is known of each loop of the program."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from advisor.collect.journal import Site
from advisor.collect.watch.stacks import Sign

State = Literal["computing", "gpu", "worker", "file", "lock"]


class Spot(NamedTuple):
    """Where a sample found the main thread. `is_idle` is of the GPU, and None if that is not known."""

    site: Site | None
    function: str | None
    state: State
    in_loader: bool
    is_idle: bool | None


class Work(NamedTuple):
    units: float
    unit: str


class Step(NamedTuple):
    """An undisturbed pass. `inner_ns` is the time of the loops in it, at any depth."""

    time_ns: int
    work: Work | None
    inner_ns: "dict[Loop, int] | None"


@dataclass(eq=False)
class Loop:
    """The first pass warms up, so the steady ones are those after it."""

    number: int
    site: Site | None = None
    function: str = ""
    name: str | None = None  # where it needs no working out
    prefill: "Loop | None" = None  # takes the first pass of each generation
    parent: "Loop | None" = None
    parent_passes_before: int = 0
    is_dropped: bool = False
    needs_a_sample: bool = False  # for a visit to be seen, so `entries` may lack the short ones
    entries: int = 0
    passes: int = 0
    passes_when_left_alone: int = 0
    updates: int = 0  # the passes in which an optimizer stepped
    updated_in: int | None = None
    steady_ns: int = 0
    inner_ns: "Counter[Loop]" = field(default_factory=Counter)
    signs: set[Sign] = field(default_factory=set)  # seen in it, and outside its inner loops
    warm_at_ns: int = 0
    spent_before_ns: "dict[Loop, int]" = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    timed_ns: int = 0
    samples: Counter[Spot] = field(default_factory=Counter)
    queued_batches: int = 0
    has_window: bool = False
    is_traced: bool = False  # in its own window, or in that of a loop around it
    next_look: int = 0
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def mean_ns(self) -> float:
        return self.steady_ns / max(1, self.passes - 1)

    def ancestors(self) -> Iterator["Loop"]:
        loop = self.parent
        while loop is not None:
            yield loop
            loop = loop.parent

    def is_within(self, other: "Loop") -> bool:
        return self is other or other in self.ancestors()

    def runs_in_most_passes_of(self, parent: "Loop") -> bool:
        return 2 * self.entries > parent.passes - self.parent_passes_before

    def forget_times(self) -> None:
        self.steps, self.timed_ns, self.samples = [], 0, Counter()
