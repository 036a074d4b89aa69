"""The text around a match."""

import re

LONGEST_WORD = 30


def widen(text: str, start: int, end: int, by: int) -> tuple[int, int]:
    """Widen a span of the text by `by` characters on each side, and then to whole words.

    Half of a figure would be read as another figure.
    """
    start = max(0, start - by)
    end += by
    before = text[max(0, start - LONGEST_WORD) : start]
    after = text[end : end + LONGEST_WORD]
    rest_of_first_word = re.split(r"\s", before)[-1]
    rest_of_last_word = re.split(r"\s", after)[0]
    return start - len(rest_of_first_word), end + len(rest_of_last_word)
