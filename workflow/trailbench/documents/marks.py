"""How struck and raised text is written, so that it is not taken for a current figure or a part of one."""

import re

from trailbench.text.numbers import raised

_ORDINAL = re.compile(r"st|nd|rd|th|[eoa]|[eè]re?|[eè]me|\W.*", re.IGNORECASE)


def struck(text: str) -> str:
    return re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text.replace("~~", ""))


def superscript(text: str, before: str) -> str:
    """An ordinal's ending and a mark in brackets need nothing to keep them from the figure before them."""
    plain = text.strip()
    if re.fullmatch(r"[-+−–\d, ]*", plain):
        return raised(text.replace("–", "-"))
    return f"^{plain}" if plain[0].isdigit() or (before[-1:].isdigit() and not _ORDINAL.fullmatch(plain)) else text
