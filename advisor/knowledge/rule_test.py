"""A test in a rule's file. docs/writing-rules.md describes the keys."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, StrictBool, model_validator

from advisor.knowledge.definition import Definition
from advisor.model.step_report import Phase
from advisor.model.timeline import Direction

Outcome = Literal["warning", "note", "silent", "unknown"]
_MOST_TIMES = 5000
_TIMELINE_KEYS = ("calls", "steps", "card", "summary", "blocks", "fails")


class ExampleCall(Definition):
    """The host works for `host_us`, and then launches a kernel, starts a copy, calls the driver, or does nothing."""

    host_us: NonNegativeFloat = 10
    kernel: str | None = None
    copies: Direction | None = Field(default=None, alias="copy")
    driver: Literal["allocation", "growth", "compile"] | None = None
    us: NonNegativeFloat = Field(default=2, description="How long that takes.")
    waits: bool = False
    times: int = Field(default=1, ge=1, le=_MOST_TIMES)
    every: int = Field(default=1, ge=1, description="With 4, it is made only in every fourth step.")
    bytes: NonNegativeInt | None = None
    pageable: bool | None = None
    managed: bool = False
    in_graph: bool = False
    operator: str | None = None
    shapes: list[list[NonNegativeInt]] = []
    type: str = "float"
    module: str | None = None
    phase: Phase | None = None
    range: str | None = None
    inside: list[str] = Field(default=[], max_length=5, description="The operators around `operator`, outermost first.")
    line: int | None = Field(default=None, ge=1, description="Where several calls stand on one line.")
    loop: list["ExampleCall"] = Field(
        default=[], max_length=20, description="Calls to make in its place, `times` over."
    )

    @model_validator(mode="after")
    def _loop_is_flat(self) -> Self:
        if any(call.loop or call.times * self.times > _MOST_TIMES for call in self.loop):
            raise ValueError(f"a loop can hold no loop, and make no call over {_MOST_TIMES} times")
        return self


class ExampleBlock(Definition):
    """A block that each step allocates, or with `setup`, the model's constructor."""

    gb: float = Field(gt=0, le=1e6)
    made: Phase | Literal["setup"]
    until: Phase | Literal["step", "next step", "never"] = Field(default="never", description="Whose end frees it.")
    times: int = Field(default=1, ge=1, le=100)
    frame: str | None = None


class ExampleFailure(Definition):
    """An allocation that fails after the last step."""

    gb: float = Field(gt=0, le=1e6)
    unused_gb: float = Field(default=0, ge=0, le=1e6)
    frame: str | None = None


class RuleTest(Definition):
    name: str
    like: str | None = Field(default=None, description="An earlier test that this one changes.")
    facts: dict[str, float | StrictBool] = {}
    calls: list[ExampleCall] = Field(default=[], max_length=50)
    also: list[ExampleCall] = Field(default=[], max_length=50, description="Calls after those of the earlier test.")
    blocks: list[ExampleBlock] = Field(default=[], max_length=20)
    fails: ExampleFailure | None = None
    steps: int = Field(default=3, ge=0, le=50)
    card: str = "NVIDIA H100 80GB HBM3"
    summary: bool = False
    expect: Outcome
    says: str | None = None
    fix: str | None = None
    speedup: tuple[float, float] | None = None
    peak_gb: tuple[float, float] | None = None

    def on_top_of(self, model: "RuleTest") -> "RuleTest":
        taken = {key: getattr(model, key) for key in _TIMELINE_KEYS if key not in self.model_fields_set}
        return self.model_copy(update={**taken, "facts": model.facts | self.facts})
