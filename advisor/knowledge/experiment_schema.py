"""The contents of knowledge/experiments.yaml, whose comments explain the keys."""

from typing import Any, Literal

from pydantic import Field

from advisor.knowledge.definition import Definition
from advisor.knowledge.expression import Expression
from advisor.knowledge.phrase import Phrase
from advisor.model.step_report import Family


class Method(Definition):
    least_predicted: float
    recorded_steps: int
    counters_s: float
    compared_steps: int
    warm_up_steps: int
    window_s: float
    longest_window_s: float
    least_steps: int
    most_steps: int
    least_runs: int
    most_runs: int
    least_guessed: float
    least_patch_runs: int
    most_patch_runs: int
    least_kernel_saving: float
    patience: float
    least_limit_s: float
    start_s: float
    least_kernel_share: float
    most_kernels: int
    kernel_rounds: int
    variant_s: float


class Tolerance(Definition):
    same: float = 0
    close: float = 0


class Unprompted(Definition):
    family: Family | None = None
    share: float = 0
    signs: list[str] = []
    unless: list[str] = []


class Way(Definition):
    action: str
    arguments: dict[str, Any] = Field(default={}, alias="with")


class Experiment(Definition):
    about: str
    scope: Literal["program", "kernel"]
    frameworks: list[str]
    ways: list[Way] = Field(min_length=1)
    needs: list[str] = []
    unless: list[str] = []
    values: list[Expression] = []
    when: Expression | None = None
    edit: Phrase
    changes_numbers: bool = False
    partial: bool = False
    unprompted: Unprompted | None = None
    on_request: bool = False
    reseeds: bool = False
    start_s: float = 0


class Experiments(Definition):
    method: Method
    tolerances: dict[str, Tolerance]
    environment: dict[str, str]
    caches: dict[str, str | None]
    other_classes: list[str]
    experiments: dict[str, Experiment]

    @property
    def surveyed(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The classes and the settings that experiments ask about."""
        classes, settings = set(self.other_classes), set[str]()
        for experiment in self.experiments.values():
            classes.update(name for way in experiment.ways for name in way.arguments.get("classes", ()))
            settings.update(sign for sign in experiment.unless if ":" in sign)
        return tuple(sorted(classes)), tuple(sorted(settings))
