"""Writes struck and raised text so that it is not taken for a current figure, or for a part of one."""

import re

from trailbench.text.numbers import raised

# The ending of an ordinal (1st, 2º as `o`, 1ère, 2ème), or anything that begins with a sign, such as `(a)`.
_ORDINAL = re.compile(r"st|nd|rd|th|[eoa]|[eè]re?|[eè]me|\W.*", re.IGNORECASE)


def struck(text: str) -> str:
    """Put `~~` around the text of each line."""
    return re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text.replace("~~", ""))


def superscript(text: str, before: str) -> str:
    """Write raised text that follows `before`: digits as superscript characters, and words after `^` where needed.

    An ordinal's ending and a footnote in brackets need nothing to keep them from the figure before them.
    """
    plain = text.strip()
    if re.fullmatch(r"[-+−–\d, ]*", plain):
        return raised(text.replace("–", "-"))
    would_join_figure = before[-1:].isdigit() and not _ORDINAL.fullmatch(plain)
    if plain[0].isdigit() or would_join_figure:
        return f"^{plain}"
    return text
