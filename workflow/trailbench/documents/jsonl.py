"""Reads a JSONL file that a person wrote."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trailbench.documents.decoding import to_text
from trailbench.errors import TrailbenchError
from trailbench.text.folding import whole_characters

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")

Row = tuple[str, dict[str, Any]]
"""A row's location for messages, such as "questions.jsonl, line 3", and its fields."""


def read_text_file(path: Path) -> str:
    """Return a file's text, or raise an error that names the file."""
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise TrailbenchError(f"{path} cannot be read: {error.strerror}.") from error


def decode(content: bytes, path: Path) -> str:
    """Decode a file's bytes, or raise an error that names the file."""
    try:
        return to_text(content)
    except ValueError as error:
        raise TrailbenchError(f"{path}: {error}.") from error


def read_rows(path: Path) -> Iterator[Row]:
    """Read a file, and return an iterator over its rows."""
    return parse_rows(read_text_file(path), path)


def parse_json(text: str) -> Any:
    """Parse JSON. Decimal numbers stay as they were typed, and half of a character, cut by some program, becomes �."""
    value = json.loads(text, parse_float=str)
    if _SURROGATE.search(text):
        return json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
    return value


def parse_rows(text: str, path: Path) -> Iterator[Row]:
    """Yield the object on each line, with its location."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        location = f"{path}, line {number}"
        try:
            row = parse_json(line)
        except RecursionError:
            raise TrailbenchError(f"{location}: it is nested too deeply.") from None
        except json.JSONDecodeError as error:
            raise TrailbenchError(f"{location}: not JSON ({error.msg}). Each line must be one whole object.") from error
        if not isinstance(row, dict):
            raise TrailbenchError(f"{location}: each line must be one JSON object.")
        yield location, row
