"""The jobs that a script's process is given, and what it writes to its journal."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from advisor.model.trial import Failure

JOB_FILE = "job"
# In an experiment's arguments, this stands for the value that is tried.
VALUE = "VALUE"

Shape = tuple[int, int, int]
# For each kind of result, named series of numbers.
Samples = dict[str, dict[str, list[float]]]


class NotApplicableError(Exception):
    """The edit has nothing to change here. The message says why."""


class KernelEdit(NamedTuple):
    experiment: str
    action: str
    arguments: dict[str, Any]
    value: int | None = None


class Place(NamedTuple):
    """A call in the user's code. Columns count bytes."""

    file: str
    line: int
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None


class StepLoop(NamedTuple):
    """The loop whose passes are timed: the one whose head is on these lines, or else the kind of step of this name."""

    name: str | None = None
    file: str | None = None  # the end of its path
    lines: range = range(0)


class Window(NamedTuple):
    """The steps whose results are kept, all the steps before the timed ones, and those.

    The script has `most`. Once the timed steps have taken `longest_s`, no more of them are needed.
    """

    compared: int
    warm_up: int
    timed: int
    most: int | None = None
    longest_s: float | None = None


@dataclass(frozen=True)
class Recording:
    limit_s: float


@dataclass(frozen=True)
class Steps:
    """The run's survey tells where each of `classes` is made, and which of `settings` are on."""

    window: Window
    loop: StepLoop
    classes: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Target:
    """A kernel in one shape. Each variant is a set of edits, under a number that no other target uses."""

    symbol: str
    grid: Shape
    block: Shape
    launches: int
    variants: dict[int, tuple[KernelEdit, ...]]


@dataclass(frozen=True)
class Kernels:
    targets: tuple[Target, ...]
    rounds: int
    variant_s: float


class OwnKernel(NamedTuple):
    """A kernel that the script launched through a framework that has its source."""

    name: str
    framework: str


def is_named(symbol: str, name: str) -> bool:
    """A mangled name holds the plain one after its length."""
    return name == symbol or (name.startswith("_Z") and f"{len(symbol)}{symbol}" in name)


class Failed(NamedTuple):
    failure: "Failure"
    message: str | None = None


class EndedEarly(NamedTuple):
    """The script ended before the window did."""

    steps: int
    loop: StepLoop | None = None


class Made(NamedTuple):
    """An object of a surveyed class. An argument that is no plain value stands as the names of its classes."""

    kind: str
    name: str
    place: Place
    is_direct: bool
    arguments: dict[str, object]
    positional: tuple[str, ...]


class Holder(NamedTuple):
    """A variable that holds a thing during the call at `place`."""

    place: Place
    name: str
    calls_a_library: bool = False


class ModelCall(NamedTuple):
    """`holders` are outermost first."""

    place: Place
    is_direct: bool
    device: str
    traits: frozenset[str]
    holders: tuple[Holder, ...]


class Upload(NamedTuple):
    place: Place
    size: int
    is_batch: bool
    is_pinned: bool
    is_non_blocking: bool
    is_repeated: bool
    holders: tuple[Holder, ...]


@dataclass
class Survey:
    """What a run showed of the program, for writing edits. `files` are the user's that it loaded, the script first."""

    files: list[str] = field(default_factory=list)
    loop: Place | None = None
    made: list[Made] = field(default_factory=list)
    models: list[ModelCall] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    signs: set[str] = field(default_factory=set)  # the settings that are on, and the like


@dataclass
class Computed:
    """What the first steps computed, and under which conditions. `work` is the samples or real tokens in one."""

    samples: Samples = field(default_factory=dict)
    is_half: bool = False
    random_state: int | None = None
    work: float | None = None


@dataclass
class TimedSteps:
    """`units` and `updates` are for one step. `shortest_ns` is a step by the host's clock alone."""

    step_ns: float
    loop: StepLoop
    steps: int
    units: float | None = None
    unit: str | None = None
    updates: float = 0
    shortest_ns: float | None = None
    peak_bytes: int | None = None
    computed: Computed = field(default_factory=Computed)
    survey: Survey = field(default_factory=Survey)


@dataclass
class TimedVariant:
    """Each type of array has its difference from the plain launch, and that between two plain launches."""

    plain_ns: list[float]
    edited_ns: list[float]
    differences: dict[str, tuple[float, float]]
    sources: tuple[str, str] | None = None  # before and after, where that is the whole edit
    keywords: dict[str, int | None] = field(default_factory=dict)  # of the launch, where those are the whole edit
    is_general: bool = True  # false if it holds only for this launch's arguments
    details: dict[str, str] = field(default_factory=dict)
    place: Place | None = None


class VariantBegan(NamedTuple):
    number: int


class VariantEnded(NamedTuple):
    """A later entry for the same variant replaces this one."""

    number: int
    outcome: TimedVariant | Failed
