"""Recognising years and figures in text. `numbers` gives a figure's value."""

import re
from dataclasses import dataclass

from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import parse_number

# Digits with their thousands and decimal marks, in either convention: 1,234.5 or 1.234,5.
DIGITS = r"\d+(?:[.,]\d+)*"
# $, US$, R$, €, £, ¥ or ₹.
CURRENCY_SIGN = r"(?:[A-Z]{0,2}\$|[€£¥₹])"


def year_pattern(*other_forms: str) -> re.Pattern[str]:
    """Return a pattern for the years 1900 to 2099, and these other forms, where they are no part of a longer number."""
    forms = "|".join([r"(?:19|20)\d\d", *other_forms])
    return re.compile(rf"(?<![\d.,])(?:{forms})(?!\d|[.,]\d)")


YEAR = year_pattern()

# A number with any signs before it, such as `-$1,200.5`, `(3`, `<.01` or `1 200`.
_NUMBER = rf"[-+−–(<>~≈ ]*{CURRENCY_SIGN}?[-+−–( ]*[.,]?\d(?:[\d.,'’]| (?=\d{{3}}\b))*(?<!,)"
# What may follow a number, such as `)`, `%`, ` kg` or `°C`.
_UNIT = r"[ )]*(?:%|[€$×]|°?[A-Za-z]{1,3}\.?)?[ )]*"
# References to footnotes, such as `*`, `†` or ` (a)`.
_FOOTNOTES = r"(?: ?(?:[*∗†‡]+|\(\w\)))*"
# A number or a range, with its unit and footnotes, such as `(1,200) kg*` or `3-5%`.
_QUANTITY = re.compile(rf"{_NUMBER}{_UNIT}(?:(?:[-–±/~]|to){_NUMBER}{_UNIT})?{_FOOTNOTES}")
# What a table prints for a missing value, such as `$ —`, `n/a`, `N.M.` or `**`.
_NO_VALUE = re.compile(rf"{CURRENCY_SIGN}? ?(?:[-–—−]{{1,3}}|[nN][/.]?[aAmM]\.?|\*+|#) ?%?")
_DIGITS_AND_SIGNS = re.compile(r"\W*\d[\d\W]*")
# A figure without spaces, such as `$(1,200)` or `2.5x`, or a lone sign such as `$` or `%`.
_WORD_OF_FIGURE = re.compile(r"[$€£(\-–—+]*\d[\d,./]*[%)x]*|[$€£%—–]")


def is_printed_figure(phrase: str) -> bool:
    """Say whether a phrase on a page could be a cell of figures, such as `(1,200) kg*`, `3-5%`, a dash or `n/a`."""
    return bool(_QUANTITY.fullmatch(phrase) or _NO_VALUE.fullmatch(phrase))


def is_figure(cell: str | None) -> bool:
    """Say whether a cell holds only digits and signs, and so cannot be a header. A year can be a header."""
    if not cell:
        return False
    return bool(_DIGITS_AND_SIGNS.fullmatch(cell)) and not YEAR.fullmatch(cell)


def is_part_of_figure(word: str) -> bool:
    """Say whether a word is a figure, or a sign that spaces have parted from one, as in `$ 1,200` and `12 %`."""
    return bool(_WORD_OF_FIGURE.fullmatch(word))


# The years 1700 to 2099, since a question may be about history.
YEAR_SINCE_1700 = year_pattern(r"1[78]\d\d")
# Digits, perhaps after a minus or an opening bracket and a currency sign: `1,200.5`, `.5`, `-$900`, `(300`.
# The dash in `2019-2020` follows a word, and so is no sign.
_SIGNED_DIGITS = re.compile(r"(?P<sign>(?<![\w)])[-−–(][^\w\s]?)?(?P<digits>(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*)")
# Thousands that are parted by spaces, breaking or not: `1 200 000`.
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)")


@dataclass(frozen=True)
class StatedFigure:
    """A figure that a text states, without its unit or scale."""

    digits: str
    size: float
    """The absolute value."""
    decimals: int
    negative: bool

    @property
    def is_year(self) -> bool:
        return bool(YEAR_SINCE_1700.fullmatch(self.digits))


def stated_figures(text: str, language: Language) -> list[StatedFigure]:
    """Find a text's figures, as its language writes them. Where that groups digits with spaces, `1 200` is one."""
    decimal_comma = has_decimal_comma(language)
    if decimal_comma:
        text = _SPACED_THOUSANDS.sub(lambda match: "".join(match[0].split()), text)
    return _parse_figures(text, decimal_comma)


def possible_sizes(text: str, language: Language) -> set[float]:
    """Return the size of every figure that a text may be stating. In a table's row, `120 450` can be one or two."""
    joined = stated_figures(text, language)
    separate = _parse_figures(text, has_decimal_comma(language))
    return {figure.size for figure in joined + separate}


def _parse_figures(text: str, decimal_comma: bool) -> list[StatedFigure]:
    """Find a text's figures, taking every space to end one."""
    figures = []
    for match in _SIGNED_DIGITS.finditer(text):
        size = parse_number(match["digits"], decimal_comma)
        if size is not None:
            decimals = -int(size.as_tuple().exponent)
            figures.append(StatedFigure(match["digits"], float(size), decimals, negative=bool(match["sign"])))
    return figures
