"""The value of a number as people write it. Finding one in a text, and its sign and unit, are the caller's business."""

import re
from decimal import Decimal

# Thousands, or India's lakhs, are parted by commas, spaces or apostrophes.
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{2,3})*[, ']\d{3})(?:\.\d+)?")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_RAISED = str.maketrans("0123456789+-−,", SUPERSCRIPTS + "⁻˒")
_SWAP = str.maketrans(".,", ",.")


def parse_number(digits: str, decimal_comma: bool, *, strict: bool = False) -> Decimal | None:
    """The decimal mark settles only what could be either, as 1,234 could, unless `strict`. 1.2.3 is no number."""
    readings = (digits.translate(_SWAP), digits) if decimal_comma else (digits, digits.translate(_SWAP))
    plain = next(filter(_WITH_POINT.fullmatch, readings[:1] if strict else readings), None)
    return Decimal(re.sub("[, ']", "", plain)) if plain else None


def raised(text: str) -> str:
    """As an exponent or a footnote's mark is printed, so that its digits stay apart from a figure's."""
    return text.translate(_RAISED)
