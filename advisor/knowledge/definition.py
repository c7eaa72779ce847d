"""What people write in YAML or TOML, and loading it. Packaged files are parsed once for each installation."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidatorFunctionWrapHandler, field_validator

from advisor.cache import remembered, stamp
from advisor.errors import AdvisorError
from advisor.files import is_packaged

T = TypeVar("T")


def _refuse_flag_as_number(given: object, validated: object, key: str = "it") -> None:
    """pydantic reads true as 1. Its strict mode would also refuse 1e6, which YAML hands over as text."""
    if isinstance(given, bool) and type(validated) in (int, float):
        raise ValueError(f"{key} is {str(given).lower()}, and must be a number")
    if isinstance(given, dict) and isinstance(validated, dict):
        for name, value in given.items():
            _refuse_flag_as_number(value, validated.get(name), f"'{name}'")
    if isinstance(given, list) and isinstance(validated, list | tuple):
        for pair in zip(given, validated, strict=False):
            _refuse_flag_as_number(*pair, "an item")


class Definition(BaseModel):
    """Something that a person wrote in YAML or TOML."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _numbers_are_no_flags(cls, given: object, validate: ValidatorFunctionWrapHandler) -> object:
        validated = validate(given)
        _refuse_flag_as_number(given, validated)
        return validated


def load(path: Path, shape: type[T]) -> T:
    def parse() -> T:
        from advisor.knowledge import yaml_file

        return yaml_file.load(path, shape)

    return remembered(str(path), stamp(path), parse) if is_packaged(path) else parse()


def fault(path: Path, keys: Sequence[str | int], message: str, word: str = "") -> AdvisorError:
    from advisor.knowledge import yaml_file

    return yaml_file.fault(path, keys, message, word)
