"""The words and figures of a text."""

import re
from dataclasses import dataclass

from trailbench.text.figures import DIGITS, year_pattern
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import parse_number

# A question may be about history.
YEAR = year_pattern(r"1[78]\d\d")
_FIGURE = re.compile(r"(?P<sign>(?<![\w)])[-−–(][^\w\s]?)?(?P<digits>(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*)")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)")


@dataclass(frozen=True)
class Figure:
    text: str
    size: float
    decimals: int
    negative: bool

    @property
    def is_year(self) -> bool:
        return bool(YEAR.fullmatch(self.text))


def words(text: str) -> list[str]:
    return re.findall(rf"[^\W\d_]+|{DIGITS}", text.casefold())


def figures(text: str, language: Language) -> list[Figure]:
    """Read as the language writes them. Where it groups digits with spaces, `1 200` is one figure."""
    comma = has_decimal_comma(language)
    return _read(_SPACED.sub(lambda match: "".join(match[0].split()), text) if comma else text, comma)


def sizes(text: str, language: Language) -> set[float]:
    """Every amount that the text may be stating: in a table's row, `120 450` can be two."""
    return {figure.size for figure in (*figures(text, language), *_read(text, has_decimal_comma(language)))}


def _read(text: str, comma: bool) -> list[Figure]:
    found = []
    for match in _FIGURE.finditer(text):
        if (size := parse_number(match["digits"], comma)) is not None:
            found.append(Figure(match["digits"], float(size), -int(size.as_tuple().exponent), bool(match["sign"])))
    return found
