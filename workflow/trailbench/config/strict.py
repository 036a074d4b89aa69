"""The base of all settings: frozen, and closed to unknown keys."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them where none is near."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from: {', '.join(names)}."


def problems(error: ValidationError) -> list[str]:
    """Each with the key that it is about. No value is repeated, since it may be a secret."""
    found = []
    for problem in error.errors(include_input=False):
        place = [str(part) for part in problem["loc"]]
        if place[:1] == ["corpora"]:
            place = place[:2] + place[3:4]  # the rest names the member of a union, which the user did not write
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] in ("union_tag_not_found", "union_tag_invalid"):
            message = "`format` must be folder, financebench, officeqa, beir or builtin"
        elif problem["type"] == "missing":
            message = "this key is required"
        found.append(f"{'.'.join(place)}: {message}" if place else message)
    return found


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict) and (unknown := [str(key) for key in values if key not in cls.model_fields]):
            raise ValueError(" ".join(f"unknown key `{key}`. {suggest(key, cls.model_fields)}" for key in unknown))
        return _dates_as_text(values)


def _dates_as_text(value: Any) -> Any:
    """YAML reads 2026-01-31 as a date, and no setting is one."""
    if isinstance(value, dict):
        return {_dates_as_text(key): _dates_as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_dates_as_text, value))
    return value.isoformat() if isinstance(value, date) else value
