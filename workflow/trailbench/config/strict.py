"""The base of all settings: frozen, and closed to unknown keys."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that offers the nearest valid name, or all valid names if none is near."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean `{nearest[0]}`?"
    return f"Choose from: {', '.join(names)}."


def problems(error: ValidationError) -> list[str]:
    """Describe each validation error after the key that it is about. No value is repeated: it may be a secret."""
    descriptions = []
    for problem in error.errors(include_input=False):
        keys = [str(part) for part in problem["loc"]]
        if keys[:1] == ["corpora"]:
            # Keep `corpora.NAME.KEY`. The other parts name members of a union, which the user did not write.
            keys = keys[:2] + keys[3:4]
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] in ("union_tag_not_found", "union_tag_invalid"):
            message = "`format` must be folder, financebench, officeqa, beir or builtin"
        elif problem["type"] == "missing":
            message = "this key is required"
        descriptions.append(f"{'.'.join(keys)}: {message}" if keys else message)
    return descriptions


class Strict(BaseModel):
    """A frozen group of settings that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            unknown = [str(key) for key in values if key not in cls.model_fields]
            if unknown:
                raise ValueError(" ".join(f"unknown key `{key}`. {suggest(key, cls.model_fields)}" for key in unknown))
        return _dates_as_text(values)


def _dates_as_text(value: Any) -> Any:
    """Turn dates back into text, at any depth. YAML reads 2026-01-31 as a date, and no setting is one."""
    if isinstance(value, dict):
        return {_dates_as_text(key): _dates_as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_dates_as_text(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value
