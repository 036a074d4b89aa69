"""The text around a match."""

import re

LONGEST_WORD = 30


def widen(text: str, start: int, end: int, by: int) -> tuple[int, int]:
    """To whole words, since half of a figure would be read as another figure."""
    start, end = max(0, start - by), end + by
    before, after = text[max(0, start - LONGEST_WORD) : start], text[end : end + LONGEST_WORD]
    return start - len(re.split(r"\s", before)[-1]), end + len(re.split(r"\s", after)[0])
