"""Text without case or accents."""

import re
import unicodedata


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = (
            " " if character.isspace() else unicodedata.normalize("NFD", character)[0].lower()[0].replace("’", "'")
        )
        return self[code]


_FOLDING = _Folding()
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def fold(text: str) -> str:
    """Each character stays in its place, so a match in the folded text is a match in the original."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: match[0].translate(_FOLDING), text)
    return text.lower().replace("\n", " ")
