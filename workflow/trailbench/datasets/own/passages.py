"""The passages of a team's own system, in the forms that exports, functions and services give them."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from trailbench.text.folding import whole_characters

# Where an object keeps a passage's text. LangChain's is `page_content`.
_TEXT_NAMES = ("text", "content", "page_content", "passage", "chunk")
# A cell that begins a list of texts or of objects. A passage may itself begin with "[1]".
_LIST = re.compile(r"""\[\s*(?:["'{]|\]$)""")


def parse_passages(value: Any) -> list[str]:
    """Return the text of each passage, or raise `ValueError`. A cell may hold a list, or else is one passage."""
    if isinstance(value, str):
        text = value.strip()
        return parse_passages(_parse_list(text)) if _LIST.match(text) else [text]
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        value = [value]
    texts = [whole_characters(_text_of(item)).strip() for item in value if item is not None]
    return [text for text in texts if text]


def _parse_list(cell: str) -> Any:
    """Read a list as JSON has it, or as pandas writes one into a CSV file."""
    with suppress(json.JSONDecodeError):
        return json.loads(cell, strict=False)
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(cell)
    raise ValueError(f"`{cell[:40]}` begins a list that cannot be read. A spreadsheet may have cut it short.")


def _text_of(passage: Any) -> str:
    if isinstance(passage, str):
        return passage
    for name in _TEXT_NAMES:
        text = passage.get(name) if isinstance(passage, Mapping) else getattr(passage, name, None)
        if isinstance(text, str):
            return text
    raise ValueError(f"a passage must be text, or have one of {', '.join(_TEXT_NAMES)}.")
