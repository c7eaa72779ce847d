"""What the collector saw while it did not trace: the program's kinds of step, its host's time, and its settings."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from advisor.model.stored import CallSite, Count, Stored

# What the main thread did: it computed, or waited for the GPU, a loader's worker, a file, or a lock, timer or socket.
HostState = Literal["computing", "gpu", "worker", "file", "lock"]
# Names under `function` that are ours, and no library's.
BACKWARD, LOADER, GARBAGE_COLLECTION, COMPILATION = "backward", "DataLoader.__next__", "garbage collection", "compiling"


class Host(Stored):
    """The machine that launched the GPU's work."""

    processor: str | None = None
    cores: PositiveFloat = Field(description="How many the program may use, by its affinity and its container's quota.")
    python_loop_ns: PositiveFloat = Field(description="The time of a fixed loop in this Python. Less is faster.")


class Share(Stored):
    """So many of a tensor's positions, counted over the traced steps."""

    part: Count
    whole: Count

    @property
    def fraction(self) -> float | None:
        return self.part / self.whole if self.whole else None


class WatchedKind(Stored):
    """A loop of the program. Its traced steps are the timeline's spans of kind `step` with the same name."""

    name: str
    parent: str | None = Field(default=None, description="The kind whose steps hold these, and include their time.")
    site: CallSite | None = Field(default=None, description="The head of the loop, where that is the user's.")
    count: Count = Field(description="All steps until the recording ended, traced or not.")
    late: Count | None = Field(default=None, description="Those after the last window of traced steps, of any kind.")
    timed: Count = Field(default=0, description="The steps that ran undisturbed, after the queues had settled.")
    timed_ns: Count = Field(default=0, description="Their total time.")
    durations_ns: list[Count] = Field(default=[], description="The first thousand of them, in order.")
    units: list[NonNegativeFloat] = Field(default=[], description="The work in each of those, or empty if unknown.")
    unit: str | None = Field(default=None, description="'sample' or 'token'; 'unit' from advisor.step().")
    gradients: bool | None = Field(default=None, description="Whether the model was called with gradients on.")
    training: bool | None = Field(default=None, description="Whether the model was in training mode.")
    checkpointing: bool | None = Field(default=None, description="Whether activations were checkpointed.")
    padding: Share | None = Field(default=None, description="The masked positions of the model's padding mask.")
    ignored_labels: Share | None = Field(default=None, description="The labels that the loss ignores.")

    @property
    def step_ns(self) -> float | None:
        """The mean, so that a stall in every fourth step counts at its weight."""
        return self.timed_ns / self.timed if self.timed else None

    @property
    def total_ns(self) -> float | None:
        """What all its steps would have taken undisturbed."""
        return None if self.step_ns is None else self.count * self.step_ns

    @model_validator(mode="after")
    def _units_agree(self) -> Self:
        if self.units and len(self.units) != len(self.durations_ns):
            raise ValueError("its units and durations differ in length")
        return self


class HostSample(Stored):
    """The samples of the main thread's stack that found it at one place, in one state."""

    kind: str | None = Field(default=None, description="The innermost kind of step. Null during start-up.")
    site: CallSite | None = Field(default=None, description="The innermost line of the user's.")
    function: str | None = Field(default=None, description="The library's function that ran below that line.")
    state: HostState = "computing"
    in_loader: bool = Field(default=False, description="Inside a DataLoader, though the line may be a data set's.")
    time_ns: Count
    idle_ns: Count | None = Field(default=None, description="The part during which no stream had work, if known.")


class Loader(Stored):
    """A PyTorch DataLoader."""

    kind: str | None = Field(default=None, description="The kind of step that it feeds.")
    site: CallSite | None = Field(default=None, description="The line that takes its batches.")
    workers: Count
    batch_size: Count | None = None
    prefetch_factor: Count | None = None
    pin_memory: bool
    persistent_workers: bool


class Optimizer(Stored):
    """A PyTorch optimizer."""

    name: str
    site: CallSite | None = Field(default=None, description="The line that steps it.")
    options: dict[str, bool | None] = Field(default={}, description="Its switches, such as `fused`; null if unset.")
    tensors: Count
    parameters: Count
    on_gpu: bool


class Watch(Stored):
    """Where it has kinds, they are the run's steps, and whatever the timeline holds outside their spans is warm-up."""

    startup_ns: Count = Field(description="From the program's start to its first steady step, less our pauses.")
    is_whole: bool = Field(description="False if the program went on, or was stopped, after the recording.")
    kinds: list[WatchedKind] = Field(description="A parent comes before its children.")
    samples: list[HostSample] = Field(default=[], description="Of undisturbed steps, and of start-up.")
    sample_ns: PositiveFloat = Field(default=10e6, description="The mean wait between two samples of the steps.")
    process_cores: NonNegativeFloat | None = Field(default=None, description="The cores that the process kept busy.")
    worker_cores: NonNegativeFloat | None = Field(default=None, description="The same for its child processes.")
    worker_processes: Count | None = Field(default=None, description="The most child processes that lived at once.")
    loaders: list[Loader] = []
    optimizers: list[Optimizer] = []

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        names: set[str | None] = {None}
        for kind in self.kinds:
            if kind.name in names or kind.parent not in names:
                raise ValueError("a kind of step is listed twice, or before its parent")
            names.add(kind.name)
        if any(sample.kind not in names for sample in self.samples):
            raise ValueError("a sample names a kind of step that is not listed")
        return self
