"""JSON schemas for replies, within the limits of the strictest endpoints: every field required, and no others."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import msgspec

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}


def choice(options: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(options)}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def limit_text(schema: Schema, max_chars: int) -> Schema:
    """The schema with a longest length on every free string."""
    if schema == TEXT:
        return {**TEXT, "maxLength": max_chars}
    if "properties" in schema:
        return record(**{name: limit_text(field, max_chars) for name, field in schema["properties"].items()})
    if "items" in schema:
        return {**schema, "items": limit_text(schema["items"], max_chars)}
    return schema


def parse_reply(text: str, schema: Schema) -> dict[str, Any]:
    """The object in a reply, or a ValueError that says what is wrong. A code fence around it is allowed."""
    try:
        value: dict[str, Any] = msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=dict)
    except msgspec.DecodeError as error:
        raise ValueError("it is not a JSON object") from error
    if problem := next(_validator(msgspec.json.encode(schema)).iter_errors(value), None):
        raise ValueError(problem.message[:200])
    return value


@lru_cache(maxsize=64)
def _validator(schema: bytes) -> Any:
    from jsonschema import Draft202012Validator  # a job that calls no model need not wait for it

    return Draft202012Validator(msgspec.json.decode(schema))
