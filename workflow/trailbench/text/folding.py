"""Removing case and accents from text."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")


class _Folding(dict[int, str]):
    """A table for `str.translate` that folds each character when it is first looked up."""

    def __missing__(self, code: int) -> str:
        # Only accents go. A Korean syllable also decomposes, into letters.
        letters = _ACCENT.sub("", unicodedata.normalize("NFD", chr(code).lower()))
        base = letters if len(letters) == 1 else chr(code)
        self[code] = " " if base.isspace() else base.replace("’", "'")
        return self[code]


_FOLDING = _Folding()
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def fold(text: str) -> str:
    """Return the text in lower case, without accents, and with spaces for line breaks.

    Each character keeps its position, so a match in the folded text is a match in the original.
    """
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: match[0].translate(_FOLDING), text)
    return text.lower().replace("\n", " ")


def whole_characters(text: str) -> str:
    """Replace each half of a character, which no file can hold, with the replacement character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
