"""Text without case or accents."""

import unicodedata


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = (
            " " if character.isspace() else unicodedata.normalize("NFD", character)[0].lower()[0].replace("’", "'")
        )
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Each character stays in its place, so a match in the folded text is a match in the original."""
    return text.lower().replace("\n", " ") if text.isascii() else text.translate(_FOLDING)
