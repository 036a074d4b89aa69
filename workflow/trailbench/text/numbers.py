"""Reading and writing numbers as people do. The caller finds a number in a text, and deals with its sign and unit."""

import re
from decimal import Decimal
from string import ascii_lowercase

# A number with a decimal point, if any. Commas, spaces or apostrophes separate its thousands, or India's lakhs:
# 1,234.5, 1'234 or 12,34,567.
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{2,3})*[, ']\d{3})(?:\.\d+)?")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_TO_SUPERSCRIPT = str.maketrans("0123456789+-−,", SUPERSCRIPTS + "⁻˒")
_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_SWAP_POINT_AND_COMMA = str.maketrans(".,", ",.")


def parse_number(digits: str, decimal_comma: bool, *, strict: bool = False) -> Decimal | None:
    """Return the value of a number such as 1,234.5 or 1.234,5, or None for what is no number, such as 1.2.3.

    `decimal_comma` settles only what could be read either way, as 1,234 could. With `strict`, a number that is written
    in the other convention gives None.
    """
    swapped = digits.translate(_SWAP_POINT_AND_COMMA)
    readings = [swapped, digits] if decimal_comma else [digits, swapped]
    if strict:
        readings = readings[:1]
    for reading in readings:
        if reading and _WITH_POINT.fullmatch(reading):
            return Decimal(re.sub("[, ']", "", reading))
    return None


def raised(text: str) -> str:
    """Write an exponent or a footnote's number in superscript, so that its digits stay apart from a figure's."""
    return text.translate(_TO_SUPERSCRIPT)


def numeral(number: int, form: str) -> str:
    """Write a list item's number in a form that Word names, such as `lowerRoman` or `upperLetter`."""
    if form.endswith("Letter") and 0 < number < 1000:
        # After z come aa, bb, cc and so on.
        rounds, letter_index = divmod(number - 1, len(ascii_lowercase))
        text = ascii_lowercase[letter_index] * (rounds + 1)
    elif form.endswith("Roman") and 0 < number < 4000:
        text = _roman(number)
    elif form == "none":
        text = ""
    elif form == "decimalZero":
        text = f"{number:02}"
    else:
        text = str(number)
    return text.upper() if form.startswith("upper") else text


def _roman(number: int) -> str:
    """Write a number in lower-case Roman numerals."""
    text = ""
    for letters, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text
