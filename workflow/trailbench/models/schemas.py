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
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder()


def choice(options: Iterable[str]) -> Schema:
    """Return the schema of a string that must be one of these options."""
    return {"type": "string", "enum": list(options)}


def record(**fields: Schema) -> Schema:
    """Return the schema of an object that has exactly these fields."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def limit_text(schema: Schema, max_chars: int) -> Schema:
    """Return the schema with a maximum length on every free-text string."""
    if schema == TEXT:
        return {**TEXT, "maxLength": max_chars}
    if "properties" in schema:
        return record(**{name: limit_text(field, max_chars) for name, field in schema["properties"].items()})
    if "items" in schema:
        return {**schema, "items": limit_text(schema["items"], max_chars)}
    return schema


def without_thinking(text: str) -> str:
    """Return what follows a model's `<think>` block, or the whole text if it has none."""
    before, closing_tag, after = text.partition("</think>")
    if _THINKING.match(text):
        return after.lstrip()
    # Some chat templates open the block themselves, so that only its end shows. But a reply may also quote the tag.
    if closing_tag and not before.lstrip().startswith(("{", "```")):
        return after.lstrip()
    return text


def parse_reply(text: str, schema: Schema) -> dict[str, Any]:
    """Return the last object in a reply that fits the schema, or raise a ValueError that says what is wrong.

    Prose or a code fence around the object is allowed.
    """
    validator = _validator(msgspec.json.encode(schema))
    candidates = list(_objects(without_thinking(text)))
    problem = "it is not a JSON object"
    for candidate in candidates[::-1]:  # a draft comes before the reply
        error = next(validator.iter_errors(candidate), None)
        if error is None:
            return candidate
        problem = error.message[:200]
    raise ValueError(problem)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Yield the JSON objects in a text, in order."""
    end = 0
    while True:
        opening = _OBJECT_START.search(text, end)
        if not opening:
            return
        try:
            value, end = _DECODER.raw_decode(text, opening.start())
            msgspec.json.encode(value)  # half of a surrogate pair could not be stored
        except (ValueError, RecursionError):
            end = opening.end()
        else:
            yield value


@lru_cache(maxsize=64)
def _validator(schema: bytes) -> Any:
    """Return a validator for a schema, which is given as JSON so that it can be a cache key."""
    from jsonschema import Draft202012Validator  # a job that calls no model need not wait for it

    return Draft202012Validator(msgspec.json.decode(schema))
