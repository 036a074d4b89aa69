"""Values as Markdown shows them."""

import math
import re
from pathlib import Path

MISSING = "–"
# An underscore inside a word is no markup. GitHub would also read $…$ as mathematics.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# In an issue, these would notify a person, or become a link or an emoji. A space of no width after them stops that.
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=//)|www(?=\.)|(?<!\w):(?=[\w+-]+:)", re.IGNORECASE)
_FOLDER = r"/[^\s/'\"]+"
_HOME = re.escape(str(Path.home()).rstrip("/")) or _FOLDER  # its name may hold a space
_FOLDERS = re.compile(rf"(?:(?<![^\s'\"`(\[{{=,:])|(?<=file://))(?:{_HOME}|{_FOLDER})(?:{_FOLDER})*/")


class Markdown(str):
    """Text that is markup already."""


def escape(value: object, *, for_issue: bool = True) -> str:
    """Any value as one line of plain text."""
    if isinstance(value, Markdown):
        return value
    text = _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split())).translate(_ENTITIES)
    return _LIVE.sub(r"\g<0>&#8203;", text) if for_issue else text


def without_folders(text: str) -> str:
    """An absolute path keeps its last part alone, since a report is passed on."""
    return _FOLDERS.sub("…/", text)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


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
    return MISSING if value is None else f"{value:z.1%}"


def points(value: float | None) -> str:
    return MISSING if value is None else f"{100 * value:.1f}".removesuffix(".0") + " points"


def interval(low: float | None, high: float | None) -> str:
    return MISSING if low is None else f"{percent(low)} to {percent(high)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else number(value, 3)
