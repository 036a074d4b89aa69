"""Reads a JSONL file that a person wrote."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trailbench.documents.decoding import to_text
from trailbench.errors import TrailbenchError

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


def parse_rows(text: str, path: Path) -> Iterator[Row]:
    """Yield the object on each line, with its location. Decimal numbers stay as they were typed."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        location = f"{path}, line {number}"
        try:
            row = json.loads(line, parse_float=str)
        except json.JSONDecodeError as error:
            raise TrailbenchError(f"{location}: not JSON ({error.msg}). Each line must be one whole object.") from error
        if not isinstance(row, dict):
            raise TrailbenchError(f"{location}: each line must be one JSON object.")
        yield location, row
