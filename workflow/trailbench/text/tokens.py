"""A token count that needs no tokenizer.

Prompts are sized by this count on every backend, so that a cached run builds the same prompts without loading a
model. It errs a little high on English, and low on many other languages. Reported usage is the backend's own count.
"""

import re
from functools import lru_cache
from itertools import islice

# Open models spend a token on each digit, and one on the space before a number.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,3}|\s(?=\d)|\n|\S")


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    return len(_PIECE.findall(text))


def clip(text: str, tokens: int) -> str:
    """The longest start of `text` within `tokens`. It ends between words, unless the first word is too long."""
    beyond = next(islice(_PIECE.finditer(text), max(tokens, 0), None), None) if len(text) > tokens else None
    if beyond is None:
        return text
    end = beyond.start()
    gap = max(text.rfind(" ", 0, end + 1), text.rfind("\n", 0, end + 1))
    return text[: gap if gap > end // 2 else end]
