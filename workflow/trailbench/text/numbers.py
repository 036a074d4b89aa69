"""The value of a number as people write it. Finding one in a text, and its sign and unit, are the caller's business."""

import re
from decimal import Decimal

# Thousands, or India's lakhs, are parted by commas, spaces or apostrophes.
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{2,3})*[, ']\d{3})(?:\.\d+)?")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_RAISED = str.maketrans("0123456789+-−,", SUPERSCRIPTS + "⁻˒")
_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_SWAP = str.maketrans(".,", ",.")


def parse_number(digits: str, decimal_comma: bool, *, strict: bool = False) -> Decimal | None:
    """The decimal mark settles only what could be either, as 1,234 could, unless `strict`. 1.2.3 is no number."""
    readings = (digits.translate(_SWAP), digits) if decimal_comma else (digits, digits.translate(_SWAP))
    plain = next(filter(_WITH_POINT.fullmatch, readings[:1] if strict else readings), None)
    return Decimal(re.sub("[, ']", "", plain)) if plain else None


def raised(text: str) -> str:
    """As an exponent or a footnote's mark is printed, so that its digits stay apart from a figure's."""
    return text.translate(_RAISED)


def numeral(number: int, form: str) -> str:
    """As a list counts. The forms have Word's names, such as `lowerRoman`."""
    if form.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * (1 + (number - 1) // 26)
    elif form.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    else:
        text = "" if form == "none" else f"{number:02}" if form == "decimalZero" else str(number)
    return text.upper() if form.startswith("upper") else text
