"""Text without case or accents."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        # Only accents go. A Korean syllable also decomposes, into letters.
        letters = _ACCENT.sub("", unicodedata.normalize("NFD", chr(code).lower()))
        base = letters if len(letters) == 1 else chr(code)
        self[code] = " " if base.isspace() else base.replace("’", "'")
        return self[code]


_FOLDING = _Folding()
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def fold(text: str) -> str:
    """Each character stays in its place, so a match in the folded text is a match in the original."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: match[0].translate(_FOLDING), text)
    return text.lower().replace("\n", " ")
