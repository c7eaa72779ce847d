"""A step, and a kind of step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from advisor.intervals import Interval, Intervals
from advisor.model.step_report import StepSource
from advisor.model.timeline import NONE
from advisor.model.watch import WatchedKind

START_UP = "start-up"
EXIT = "exit"
COMPILE = "compile"
SAVE = "save"
RUN = "run"
NO_REQUESTS = "waiting for requests"
# These accompany a program's work, so a report is never about them in the first place.
OVERHEAD = (START_UP, EXIT, COMPILE, SAVE, NO_REQUESTS)
_TRAINING = ("train", "update", "micro-batch")


@dataclass(frozen=True)
class Work:
    units: float
    unit: str
    samples: float | None = None  # the sequences that hold the tokens


@dataclass(frozen=True, eq=False)
class Step:
    """Its events in order of their start, and its stretch of the timeline."""

    events: Sequence[int]
    start: int
    end: int
    # The rest is known only from marks.
    mark: int = NONE
    on_host: Interval | None = None
    label: str | None = None
    work: Work | None = None
    # Time between its start and its end that belongs to another kind.
    without: Intervals = field(default_factory=Intervals)

    @property
    def duration(self) -> int:
        return self.end - self.start - self.without.between(self.start, self.end)


@dataclass(eq=False)
class StepKind:
    """`source` is None for work that is no pass of any loop, which is one step.

    `steps` are those on the timeline. Our collector traces a few of each kind, or none, and times the others.
    """

    name: str
    steps: list[Step]
    source: StepSource | None = None
    set_apart: int = 0  # passes of its loop that went to another kind: warm-up, compilation, an unfinished last one
    work: Work | None = None  # in the mean step
    works_in_children: bool = False  # so `work` is theirs
    children: list["StepKind"] = field(default_factory=list)
    watched: WatchedKind | None = None

    @property
    def repeats(self) -> bool:
        return self.source is not None

    @property
    def trains(self) -> bool:
        return any(member.name.split()[0] in _TRAINING for member in self.family())

    @cached_property
    def window(self) -> Intervals:
        spans: list[Interval] = []
        for step in self.steps:
            spans += step.without.gaps(step.start, step.end) if step.without else [(step.start, step.end)]
        return Intervals(spans)

    @property
    def count(self) -> int:
        return self.watched.count if self.watched else len(self.steps)

    @cached_property
    def traced_ns(self) -> float:
        """The mean step on the timeline."""
        return sum(step.duration for step in self.steps) / max(1, len(self.steps))

    @property
    def timed_ns(self) -> float | None:
        """The mean step with no tracing, where that was measured."""
        return self.watched.step_ns if self.watched else None

    @property
    def mean_ns(self) -> float:
        return self.timed_ns or self.traced_ns

    @property
    def total_ns(self) -> float:
        return self.count * self.mean_ns

    @property
    def times_ns(self) -> list[int]:
        if self.watched and self.watched.durations_ns:
            return self.watched.durations_ns
        return [step.duration for step in self.steps]

    def events(self) -> Iterator[int]:
        for step in self.steps:
            yield from step.events

    def family(self) -> Iterator["StepKind"]:
        """Itself, and all kinds inside it."""
        yield self
        for child in self.children:
            yield from child.family()
