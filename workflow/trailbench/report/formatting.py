"""Values as Markdown shows them."""

import math
import re

MISSING = "–"
# An underscore inside a word is no markup. GitHub would also read $…$ as mathematics.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# In an issue, these would notify a person or link to another issue.
_MENTION = re.compile(r"(?<!\w)(@|#(?=\d))(?=\w)")


class Markdown(str):
    """Text that is markup already."""


def escape(value: object) -> str:
    """Any value as one line of plain text."""
    if isinstance(value, Markdown):
        return value
    text = _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split())).translate(_ENTITIES)
    return _MENTION.sub(r"\1&#8203;", text)


def fenced(text: str, language: str) -> Markdown:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Markdown(f"{fence}{language}\n{text.rstrip()}\n{fence}")


def number(value: float | None, decimals: int = 0) -> str:
    return MISSING if value is None else f"{value:,.{decimals}f}"


def figure(value: float | None) -> str:
    """Three significant digits, with no exponent."""
    if not value:
        return number(value)
    return number(value, max(0, 2 - math.floor(math.log10(abs(value)))))


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.1%}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
