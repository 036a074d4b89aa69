"""Cutting a text into sentences."""

import re
from collections.abc import Iterator

# A line break, or the space after a sentence, but not after an initial or a short abbreviation such as "Mr." or "e.g.".
_BOUNDARY = re.compile(r"\s*\n\s*|(?<=[.!?])(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)(?<!\bvs\.)\s+(?![a-z])|(?<=[.!?] \d\.)\s+")
# What begins an item of a list or a heading: "1. ", "- " or "## ".
_ITEM = re.compile(r"(?:\d{1,2}[.)]|[-*•]|#{1,6})(?:\s+|$)")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence or line that has a letter or a digit, without any list marker."""
    start = 0
    for boundary in [*_BOUNDARY.finditer(text), None]:
        end = boundary.start() if boundary else len(text.rstrip())
        item = _ITEM.match(text, start, end)
        is_whole_text = start == 0 and boundary is None and item is not None and item.end() == end
        if item and not is_whole_text:  # "12." is an answer, and no list
            start = item.end()
        if any(character.isalnum() for character in text[start:end]):
            yield start, end
        start = boundary.end() if boundary else end
