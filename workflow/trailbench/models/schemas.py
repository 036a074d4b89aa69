"""JSON schemas for replies, within the limits of the strictest endpoints: every field required, and no others."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import msgspec

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
_THINKING = re.compile(r"\s*<think>")
_OBJECT = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder()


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


def without_thinking(text: str) -> str:
    """What follows a model's reasoning. Some chat templates open the block themselves, so that only its end shows."""
    if _THINKING.match(text):
        return text.partition("</think>")[2].lstrip()
    before, end, after = text.partition("</think>")
    return after.lstrip() if end and not before.lstrip().startswith(("{", "```")) else text


def parse_reply(text: str, schema: Schema) -> dict[str, Any]:
    """The object in a reply, or a ValueError that says what is wrong. Prose or a code fence around it is allowed."""
    problem, validator = "it is not a JSON object", _validator(msgspec.json.encode(schema))
    for value in list(_objects(without_thinking(text)))[::-1]:  # a draft comes before the reply
        if (error := next(validator.iter_errors(value), None)) is None:
            return value
        problem = error.message[:200]
    raise ValueError(problem)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    end = 0
    while opening := _OBJECT.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, opening.start())
            msgspec.json.encode(value)  # half of a surrogate pair could not be stored
        except (ValueError, RecursionError):
            end = opening.end()
        else:
            yield value


@lru_cache(maxsize=64)
def _validator(schema: bytes) -> Any:
    from jsonschema import Draft202012Validator  # a job that calls no model need not wait for it

    return Draft202012Validator(msgspec.json.decode(schema))
