"""What the parts of our stored formats have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

Count = Annotated[int, Field(ge=0, lt=2**63)]
Dimensions = tuple[Count, Count, Count]


def whole_number(value: object) -> int | None:
    """A value that should be a count, from a file that may hold anything."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 19:
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 2**62:
        return int(value)
    return None


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Shared(BaseModel):
    """A stored value that many events refer to. Equal ones are stored once."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True, frozen=True)


class CallSite(Shared):
    """The user's own Python line behind an operation."""

    file: str
    line: NonNegativeInt
    offset: NonNegativeInt = Field(default=0, description="Bytecode offset, which tells the calls on one line apart.")
    text: str | None = None
    function: str | None = Field(default=None, description="Set where only the function is known; `line` is in it.")
