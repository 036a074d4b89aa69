"""A token count that needs no tokenizer.

Prompts are sized by this count on every backend, so that a cached run builds the same prompts without loading a
model. It errs a little high on English, and low on many other languages. Reported usage is the backend's own count.
"""

import re
from functools import lru_cache
from itertools import islice

# One match is one token: up to eight letters of a word, up to three capitals, a line break, or any other visible
# character. Open models spend a token on each digit, and one on the space before a number: "Sales 12" has four.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,3}|\s(?=\d)|\n|\S")


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    """Estimate how many tokens a model would make of the text."""
    return len(_PIECE.findall(text))


def clip(text: str, tokens: int) -> str:
    """Return the longest start of `text` within `tokens`. It ends between words, unless the last word is too long."""
    if len(text) <= tokens:  # no token is shorter than a character
        return text
    excess_tokens = islice(_PIECE.finditer(text), max(tokens, 0), None)
    first_excess = next(excess_tokens, None)
    if first_excess is None:
        return text
    end = first_excess.start()
    last_gap = max(text.rfind(" ", 0, end + 1), text.rfind("\n", 0, end + 1))
    if last_gap > end // 2:
        return text[:last_gap]
    return text[:end]
