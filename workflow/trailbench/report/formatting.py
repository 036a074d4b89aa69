"""Format numbers and text for Markdown."""

import math
import re
from pathlib import Path

MISSING = "–"
# Matches a character that Markdown would take for markup. That includes $, since GitHub reads $…$ as mathematics.
# An underscore counts at the edge of a word, as in "_this_", but not inside one, as in "top_k".
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Matches the start of what a GitHub issue would turn into a mention, a link or an emoji: "@name", "#12", "GH-12",
# "://", "www." and ":smile:". A zero-width space after the match stops that.
_AUTOLINK = re.compile(r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=//)|www(?=\.)|(?<!\w):(?=[\w+-]+:)", re.IGNORECASE)
_FOLDER = r"/[^\s/'\"]+"
_HOME = re.escape(str(Path.home()).rstrip("/")) or _FOLDER  # the home folder's name may hold a space
# Matches the folders of an absolute path: "/data/docs/" in "see /data/docs/a.pdf" or in "file:///data/docs/a.pdf".
_FOLDERS = re.compile(rf"(?:(?<![^\s'\"`(\[{{=,:])|(?<=file://))(?:{_HOME}|{_FOLDER})(?:{_FOLDER})*/")


class Markdown(str):
    """Text that is markup already."""


def escape(value: object, *, for_issue: bool = True) -> str:
    """Return any value as one line that Markdown shows literally. `Markdown` values are left as they are."""
    if isinstance(value, Markdown):
        return value
    one_line = " ".join(str(value).split())
    text = _MARKUP.sub(r"\\\g<0>", one_line).translate(_ENTITIES)
    return _AUTOLINK.sub(r"\g<0>&#8203;", text) if for_issue else text


def without_folders(text: str) -> str:
    """Shorten each absolute path in a text to its last part, since a report is passed on to others."""
    return _FOLDERS.sub("…/", text)


def clipped(text: str, most: int) -> str:
    """Cut a text to at most this many characters, ending in an ellipsis if it was cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def fenced(text: str, language: str) -> Markdown:
    """Return a text as a code block, with a fence that is longer than any run of backticks in the text."""
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return Markdown(f"{fence}{language}\n{text.rstrip()}\n{fence}")


def number(value: float | None, decimals: int = 0) -> str:
    """Format a number with thousands separators, as in "1,234"."""
    return MISSING if value is None else f"{value:,.{decimals}f}"


def figure(value: float | None) -> str:
    """Format a number to three significant digits, with no exponent. A larger number keeps all its whole digits."""
    if not value:
        return number(value)
    magnitude = math.floor(math.log10(abs(value)))
    return number(value, decimals=max(0, 2 - magnitude))


def percent(value: float | None) -> str:
    """Format a share as a percentage, as in "12.5%"."""
    return MISSING if value is None else f"{value:z.1%}"


def points(value: float | None) -> str:
    """Format a difference of shares in percentage points, as in "5 points"."""
    if value is None:
        return MISSING
    amount = f"{100 * value:.1f}".removesuffix(".0")
    return f"{amount} points"


def interval(low: float | None, high: float | None) -> str:
    """Format an interval of shares, as in "10.0% to 25.0%"."""
    return MISSING if low is None else f"{percent(low)} to {percent(high)}"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 page" or "2 pages"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def p_value(value: float | None) -> str:
    """Format a p-value to three decimals, or as "< 0.001"."""
    if value is not None and value < 0.001:
        return "< 0.001"
    return number(value, 3)
