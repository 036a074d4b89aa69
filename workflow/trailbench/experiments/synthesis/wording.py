"""Splitting a text into the words that synthesis compares."""

import re

from trailbench.text.figures import DIGITS

# A run of letters, or a number with its separators: `FY2019: 1,200.5` has `fy`, `2019` and `1,200.5`.
_WORD = re.compile(rf"[^\W\d_]+|{DIGITS}")


def words(text: str) -> list[str]:
    """Return a text's words and numbers in order, with their case folded."""
    return _WORD.findall(text.casefold())


def numbers(text: str) -> list[str]:
    """Return those of a text's words that are numbers, as they are written."""
    return [word for word in words(text) if word[0].isdigit()]
