"""Writes a workbook's values as Excel shows them, but for dates, which are written year first in any locale."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

# Quoted text, an escape, a currency, then what shows nothing: colours, conditions, padding.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
# The placeholders of a figure, such as `#,##0.00,`: its whole part, its decimals, and commas that scale it.
_DIGITS = re.compile(r"([#0?][#0?,]*|(?=\.[#0?]))(?:\.([#0?]*))?(,*)")
# A section's condition, such as `[>=1000]`.
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=) *(-?\d+(?:\.\d+)?)\]")
_HOLDS = {"<": lt, "<=": le, "<>": ne, ">": gt, ">=": ge, "=": eq}
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class _FormatSection(NamedTuple):
    """One of the parts, between semicolons, of a number format."""

    code: str
    masked: str
    """The code with each character of its literals replaced by a null."""


def shown(value: object, code: str, rounded: bool = True) -> str:
    """Write a cell's value in its number format, `code`.

    Unless `rounded`, a figure keeps the digits that the format hides.
    """
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
            return _figure(number, code, rounded)
        case date():
            return _moment(value, _LITERAL.sub("", code).lower())
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _moment(value: date, code: str) -> str:
    """Write a date year first, as precisely as its format does."""
    if isinstance(value, datetime) and "h" in code:
        return value.isoformat(" ", "seconds" if "s" in code else "minutes")
    if "y" in code and "m" in code and "d" not in code:
        return value.isoformat()[: len("YYYY-MM")]
    return value.isoformat()[: len("YYYY-MM-DD")]


@cache
def _sections(code: str) -> list[_FormatSection]:
    """Return a format's sections for figures. There are at most three, since a fourth is for text."""
    masked = _LITERAL.sub(lambda match: "\0" * len(match[0]), code)
    sections = [_FormatSection(code[match.start() : match.end()], match[0]) for match in re.finditer("[^;]+", masked)]
    return sections[:3] or [_FormatSection("", "")]


def _section(value: Decimal, code: str) -> _FormatSection:
    """Return the first section whose condition holds. Without conditions, the second is for negative figures."""
    sections = _sections(code)
    if not _CONDITION.search(code):
        return sections[1] if value < 0 and len(sections) > 1 else sections[0]
    for section in sections:
        condition = _CONDITION.search(section.code)
        if not condition:
            return section
        comparison, bound = condition.groups()
        if _HOLDS[comparison](value, Decimal(bound)):
            return section
    return _FormatSection("", "")


def _figure(value: Decimal, code: str, rounded: bool) -> str:
    """Write a number in a format, with the format's sign, currency and other literals."""
    section, masked = _section(value, code)
    digits = _DIGITS.search(masked)
    if not digits or re.search("[Ee/]", masked):
        return f"{value:f}"  # General, scientific, or a fraction
    if _DIGITS.search(masked, digits.end()):
        pattern = _LITERAL.sub(lambda match: match[1] or match[2] or "", section)
        return _fill_pattern(value, pattern)

    whole, decimals, last_commas = digits.groups("")
    # Each comma after the digits divides the figure by a thousand.
    thousands = len(whole) - len(whole.rstrip(",")) + len(last_commas)
    if thousands and not rounded:
        return f"{value:f}"
    magnitude = abs(value).scaleb(2 * masked.count("%") - 3 * thousands).normalize()

    before = _LITERAL.sub(_literal_text, section[: digits.start()])
    after = _LITERAL.sub(_literal_text, section[digits.end() :])
    format_shows_sign = len(_sections(code)) > 1 and re.search("[-−(]", before)
    sign = "-" if value < 0 and not format_shows_sign else ""
    return f"{sign}{before}{_digits(magnitude, whole, decimals, rounded)}{after}".strip()


def _literal_text(literal: re.Match[str]) -> str:
    quoted, escaped, currency = literal.groups()
    return quoted or escaped or currency or ""


def _digits(magnitude: Decimal, whole: str, decimals: str, rounded: bool) -> str:
    """Round, group and pad a number as the placeholders of its whole part and of its decimals say."""
    precision = len(decimals)
    if not rounded:
        precision = max(precision, -int(magnitude.as_tuple().exponent))
    magnitude = magnitude.quantize(Decimal(1).scaleb(-precision), context=_ROUNDING)
    is_grouped = "," in whole.rstrip(",")
    integer, _, fraction = format(magnitude, ",f" if is_grouped else "f").partition(".")
    integer = integer.zfill(whole.count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{integer}.{fraction}" if fraction else integer


def _fill_pattern(value: Decimal, pattern: str) -> str:
    """Put a number's digits into a pattern such as that of a postcode or a telephone number, if they fit."""
    room = len(re.findall("[#0?]", pattern))
    text = f"{value:f}"
    if not text.isdigit() or len(text) > room:
        return text
    digits = iter(text.zfill(room))
    return re.sub("[#0?]", lambda _: next(digits), pattern)
