"""The gate's policy: the [check] table of the settings. docs/ci.md describes it."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat, ValidationError, model_validator

from advisor.errors import AdvisorError, first_problem, suggestion
from advisor.knowledge.definition import Definition
from advisor.model.review import STEP_TIME, WALL_TIME, Excess, Kind
from advisor.patterns import matches
from advisor.wording import parse_size, parse_time

Duration = Annotated[NonNegativeFloat, BeforeValidator(parse_time)]
Size = Annotated[int, BeforeValidator(parse_size)]
KINDS: tuple[Kind, ...] = get_args(Kind)


def storable(name: str) -> str:
    """TOML cannot hold a name that is no valid Unicode."""
    return name.encode(errors="replace").decode()


class Scoped(Definition):
    """For the things of one kind whose name holds a pattern, or is exactly that text."""

    kernel: str | None = None
    region: str | None = None
    total: str | None = None
    operator: str | None = None
    module: str | None = None
    step: str | None = None
    exact: bool = False
    script: str | None = Field(default=None, description="It is ignored for a head that names another script.")

    @model_validator(mode="after")
    def _one_scope(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError("give exactly one of 'kernel', 'region', 'total', 'operator', 'module' and 'step'")
        if not self.exact and not self.pattern.strip():
            raise ValueError("an empty pattern would match everything; give a name, or '*' if you mean that")
        return self

    @property
    def kind(self) -> Kind:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @property
    def pattern(self) -> str:
        return str(getattr(self, self.kind))

    def covers(self, kind: str, name: str) -> bool:
        pattern: str | None = getattr(self, kind)
        if pattern is None:
            return False
        if self.exact:
            return pattern == storable(name)
        return matches(name, [pattern])

    def __str__(self) -> str:
        return f"{self.kind} '{self.pattern}'"


class Limit(Scoped):
    tolerance_pct: PositiveFloat | None = None
    budget: Duration | None = None


class Waiver(Scoped):
    reason: str = Field(min_length=1)
    expires: datetime.date
    up_to: PositiveFloat | None = Field(default=None, description="The largest ratio that it covers.")
    up_to_time: Duration | None = Field(default=None, description="The longest time over a budget that it covers.")
    causes: list[str] = Field(default=[], description="The forbidden causes that it covers.")

    def remainder(self, excess: Excess, ratio: float | None) -> Excess:
        """What still fails under this waiver. `ratio` is the change in time, whether or not that fails."""
        within_ratio = self.up_to is not None and (ratio or 0) <= self.up_to
        nothing = Excess(kind=excess.kind, name=excess.name)
        if not (self.exact and self.up_to) and self.up_to_time is None and not self.causes:
            # Such a waiver covers failures of every sort, as long as the ratio is within its bound.
            return nothing if self.up_to is None or within_ratio else excess
        left = excess.model_copy()
        if within_ratio:
            left.ratio = None
        if self.up_to_time is not None and (excess.spent_ns or 0) <= self.up_to_time:
            left.spent_ns = None
        left.causes = [cause for cause in excess.causes if cause not in self.causes]
        return left


class Waivers:
    """Finds exact waivers by name, since a printed command can add thousands."""

    def __init__(self, waivers: Sequence[Waiver]) -> None:
        self._patterns = [waiver for waiver in waivers if not waiver.exact]
        self._exact: dict[tuple[str, str], list[Waiver]] = defaultdict(list)
        for waiver in waivers:
            if waiver.exact:
                self._exact[waiver.kind, waiver.pattern].append(waiver)

    def covering(self, kind: str, name: str) -> Iterator[Waiver]:
        yield from self._exact.get((kind, storable(name)), ())
        for waiver in self._patterns:
            if waiver.covers(kind, name):
                yield waiver


class Policy(Definition):
    tolerance_pct: PositiveFloat = 2
    single_run_pct: PositiveFloat = 8
    wall_tolerance_pct: PositiveFloat = 10
    single_run_step_pct: PositiveFloat = 25
    start_up_tolerance_pct: PositiveFloat = 50
    memory_tolerance_pct: PositiveFloat = 10
    memory_budget: Size | None = None
    unit: Literal["sample", "token"] | None = None
    least_change: Duration = 500
    false_alarm_pct: Annotated[float, Field(gt=0, lt=50)] = 1
    forbid: list[str] = []
    advisory: bool = False
    same_script: bool = True
    limits: list[Limit] = []
    waivers: list[Waiver] = []

    def tolerance(self, kind: str, name: str) -> float | None:
        """That of the last limit that covers it, if any. A step's time is a wall time too."""
        for limit in reversed(self.limits):
            if limit.tolerance_pct and limit.covers(kind, name):
                return limit.tolerance_pct
        if (kind, name) == ("total", STEP_TIME):
            return self.tolerance(kind, WALL_TIME)
        return None

    def budget(self, kind: str, name: str) -> float | None:
        for limit in reversed(self.limits):
            if limit.budget is not None and limit.covers(kind, name):
                return limit.budget
        return None

    def for_script(self, script: str | None) -> "Policy":
        """Without the entries that are for other scripts."""
        if script is None:
            return self
        limits = [limit for limit in self.limits if limit.script in (None, script)]
        waivers = [waiver for waiver in self.waivers if waiver.script in (None, script)]
        return self.model_copy(update={"limits": limits, "waivers": waivers})


def load_policy(table: object, path: Path | None, causes: Collection[str]) -> Policy:
    try:
        policy = Policy.model_validate(table)
    except ValidationError as error:
        keys, message = first_problem(error)
        known = [*Policy.model_fields, *Limit.model_fields, *Waiver.model_fields]
        hint = suggestion(str(keys[-1]), known) if keys and "known key" in message else ""
        raise AdvisorError(f"{path}: under [check], {message}{hint or ' See docs/ci.md.'}") from None
    for cause in policy.forbid:
        if cause not in causes:
            hint = suggestion(cause, causes) or " docs/reference/rules.md lists them."
            raise AdvisorError(f"{path}: 'forbid' names no cause '{cause}'.{hint}")
    return policy
