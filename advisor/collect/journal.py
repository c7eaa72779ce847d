"""What a Session writes as it goes, so that a crash of the program loses almost nothing."""

import pickle
import threading
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar

from advisor.collect import Strategy
from advisor.collect.passes.metrics import Wanted

OPTIONS_FILE = "options"
T = TypeVar("T")
Direction = Literal["to_device", "to_host", "on_device"]
Loss = Literal["no-counters", "cut-short"]


@dataclass(frozen=True)
class Options:
    cupti: Path
    hardware: Wanted
    per_instruction: Wanted
    never_replay: str
    counters: bool
    source: bool
    kernels: tuple[str, ...]
    regions: tuple[str, ...]
    budget_s: float
    never_sample: str = "$^"  # kernels whose source their caller cannot edit
    generated_files: str = "$^"  # paths of the code that compilers write
    has_other_ranks: bool = False
    strategy: Strategy = "replay"
    native_library: Path | None = None  # built from agent/*.c
    steps: int | None = None  # the steady steps after which the program is stopped
    whole: bool = False  # the collector watches until the program ends
    steps_budget_s: float | None = None  # the part of the budget for sampling, steps and libraries' kernels
    setting_up: str = "$^"  # kernels that fill, copy or draw data
    autotuning: str = "$^"  # kernels that only an autotuner launches


class Site(NamedTuple):
    file: str
    line: int
    offset: int


ALLOCATOR_CALLS = ("allocation", "free")


class Call(NamedTuple):
    """What the program asked the driver for, and from where. `variant` numbers a kernel in one shape."""

    kind: str
    site: Site | None
    ranges: tuple[str, ...]
    variant: int | None = None


class Work(NamedTuple):
    """What an activity record says that the GPU did."""

    kind: Literal["kernel", "copy", "memset", "sync", "compile", "allocation"]
    stream: int | None = None
    device: int = 0
    symbol: str = ""
    shape: tuple[int, ...] = ()
    registers: int = 0
    shared_bytes: tuple[int, int] = (0, 0)
    cluster_blocks: int = 1
    size: int | None = None
    direction: Direction | None = None
    pageable: bool | None = None


class TracedStep(NamedTuple):
    """A pass of the loop with this number."""

    loop: int
    start: int
    end: int
    in_window: bool


class Calls(NamedTuple):
    """Calls not seen before, and rows of a correlation id, a call's index, our own time, a start and an end."""

    new: list[Call]
    rows: "array[int]"
    steps: list[TracedStep]


class Attached(NamedTuple):
    """Tracing begins, or begins again. CUPTI may then count its correlation ids anew."""


class Records(NamedTuple):
    """Work not seen before, and rows of a work index, a correlation id, a start and an end."""

    new: list[Work]
    rows: "array[int]"


class InstructionCounts(NamedTuple):
    """For each (cubin CRC, function), the counts that are not zero at each code offset."""

    names: list[str]
    functions: dict[tuple[int, str], dict[int, dict[str, int]]]


# Samples by cubin CRC, function, code offset and stall reason.
StallSamples = dict[tuple[int, str, int, str], int]


@dataclass
class Variant:
    """The first launch of a kernel in one shape, or the first that could be replayed."""

    number: int
    symbol: str
    device: int
    shape: tuple[int, ...]
    site: Site | None
    local_bytes: int | None
    counters: dict[str, float] = field(default_factory=dict)
    instructions: InstructionCounts | None = None
    skipped: str | None = None
    stalls: StallSamples = field(default_factory=dict)
    configuration: str | None = None


class Cubin(NamedTuple):
    crc: int
    loaded_at: int
    path: Path


class Source(NamedTuple):
    name: str
    text: str


class Compiled(NamedTuple):
    call: Call
    start: int
    end: int


class Pause(NamedTuple):
    start: int
    end: int


class Began(NamedTuple):
    at: int
    versions: dict[str, str]
    rank: int | None = None


class Ended(NamedTuple):
    at: int
    versions: dict[str, str]


class Concurrent(NamedTuple):
    """Tracing changed to the method that lets kernels overlap."""


class StepsLeftOut(NamedTuple):
    steps: int
    kernels_ns: int = 0  # going by the steps before them


class HostRange(NamedTuple):
    name: str
    start: int
    end: int


class ModuleCall(NamedTuple):
    name: str
    instance: int


class Described(NamedTuple):
    """Calls that left a numbered mark in a trace of PyTorch's operators. The lists have an entry for each."""

    trace: Path
    correlations: list[int]
    sites: list[Site | None]
    modules: list[tuple[ModuleCall, ...]]


class Dropped(NamedTuple):
    records: int


class Note(NamedTuple):
    text: str | None
    gap: Loss | None = None


class Interner(Generic[T]):
    """Numbers values in order of appearance, and hands over the new ones in batches."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}
        self._new: list[T] = []

    def number(self, value: T) -> int:
        number = self._numbers.get(value)
        if number is None:
            number = self._numbers[value] = len(self._numbers)
            self._new.append(value)
        return number

    def take_new(self) -> list[T]:
        new, self._new = self._new, []
        return new


class Journal:
    """Lives in a private temporary folder that only we write to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "journal"
        self._lock = threading.Lock()

    def write(self, entry: object) -> None:
        data = pickle.dumps(entry)
        # The folder is gone when a process outlives the command that started it.
        with self._lock, suppress(FileNotFoundError), self._path.open("ab") as file:
            file.write(data)

    def replace(self, name: str, entry: object) -> None:
        """For an entry of which only the latest counts."""
        with self._lock, suppress(FileNotFoundError):
            partial = self.folder / f"{name}.partial"
            partial.write_bytes(pickle.dumps(entry))
            partial.replace(self.folder / name)

    def latest(self, name: str) -> object:
        path = self.folder / name
        return pickle.loads(path.read_bytes()) if path.exists() else None

    def entries(self) -> Iterator[object]:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            while True:
                try:
                    yield pickle.load(file)
                except (EOFError, pickle.UnpicklingError):  # a crash may cut the last entry short
                    return
