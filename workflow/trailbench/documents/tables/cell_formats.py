"""A workbook's values as Excel shows them, but for dates, which are written year first in any locale."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from operator import eq, ge, gt, le, lt, ne

# Quoted text, an escape, a currency, then what shows nothing: colours, conditions, padding.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"([#0?][#0?,]*|(?=\.[#0?]))(?:\.([#0?]*))?(,*)")
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=) *(-?\d+(?:\.\d+)?)\]")
_HOLDS = {"<": lt, "<=": le, "<>": ne, ">": gt, ">=": ge, "=": eq}
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, code: str, rounded: bool = True) -> str:
    """`code` is the cell's number format. Unless `rounded`, a figure keeps the digits that the format hides."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _figure(Decimal(f"{value:.15g}" if isinstance(value, float) else value), code, rounded)
        case date():
            return _moment(value, _LITERAL.sub("", code).lower())
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _moment(value: date, code: str) -> str:
    if isinstance(value, datetime) and "h" in code:
        return value.isoformat(" ", "seconds" if "s" in code else "minutes")
    return value.isoformat()[: 7 if "y" in code and "m" in code and "d" not in code else 10]


@cache
def _sections(code: str) -> list[tuple[str, str]]:
    """Those for figures: each as it is, and with its literals masked."""
    masked = _LITERAL.sub(lambda match: "\0" * len(match[0]), code)
    return [(code[slice(*match.span())], match[0]) for match in re.finditer("[^;]+", masked)][:3] or [("", "")]


def _section(value: Decimal, code: str) -> tuple[str, str]:
    """The first whose condition holds. Without conditions, the second is for negative figures."""
    sections = _sections(code)
    if not _CONDITION.search(code):
        return sections[:2][-1 if value < 0 else 0]
    for section in sections:
        condition = _CONDITION.search(section[0])
        if not condition or _HOLDS[condition[1]](value, Decimal(condition[2])):
            return section
    return "", ""


def _figure(value: Decimal, code: str, rounded: bool) -> str:
    section, masked = _section(value, code)
    digits = _DIGITS.search(masked)
    if not digits or re.search("[Ee/]", masked):
        return f"{value:f}"  # General, scientific, or a fraction
    before, after = (
        _LITERAL.sub(lambda match: match[1] or match[2] or match[3] or "", text)
        for text in (section[: digits.start()], section[digits.end() :])
    )
    sign = "-" if value < 0 and (len(_sections(code)) == 1 or not re.search("[-−(]", before)) else ""
    if _DIGITS.search(masked, digits.end()):
        return _code(value, _LITERAL.sub(lambda match: match[1] or match[2] or "", section))
    whole, decimals = digits[1], digits[2] or ""
    thousands = len(whole) - len(whole.rstrip(",")) + len(digits[3])
    if thousands and not rounded:
        return f"{value:f}"
    value = abs(value).scaleb(2 * masked.count("%") - 3 * thousands).normalize()
    places = len(decimals) if rounded else max(len(decimals), -int(value.as_tuple().exponent))
    value = value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    integer, _, fraction = format(value, ",f" if "," in whole.rstrip(",") else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{sign}{before}{integer.zfill(whole.count('0'))}{'.' * bool(fraction)}{fraction}{after}".strip()


def _code(value: Decimal, pattern: str) -> str:
    """Such as a postcode or a telephone number, whose digits fill the pattern's places."""
    places = len(re.findall("[#0?]", pattern))
    if not ((text := f"{value:f}").isdigit() and len(text) <= places):
        return text
    digits = iter(text.zfill(places))
    return re.sub("[#0?]", lambda place: next(digits), pattern)
