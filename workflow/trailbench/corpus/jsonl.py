"""Reading a JSONL file that a person wrote."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trailbench.errors import TrailbenchError


def read_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's object, with the words that locate it in a message. Numbers stay as they were typed."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TrailbenchError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise TrailbenchError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            row = json.loads(line, parse_float=str)
        except json.JSONDecodeError as error:
            raise TrailbenchError(f"{place}: not JSON ({error.msg}). Each line must be one whole object.") from error
        if not isinstance(row, dict):
            raise TrailbenchError(f"{place}: each line must be one JSON object.")
        yield place, row
