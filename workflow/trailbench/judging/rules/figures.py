"""Reading the numbers in a text, each with its sign, scale, currency and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from trailbench.judging.rules.dates import without_dates
from trailbench.judging.rules.words import Words, any_of
from trailbench.text.numbers import parse_number

YEARS = range(1700, 2200)


@dataclass(frozen=True)
class Figure:
    digits: str
    size: Decimal  # without sign or scale, and as precise as it was written
    minus: bool
    scale: int | None  # a power of ten
    percent: bool
    currency: str | None
    unit: str | None
    start: int
    end: int
    points: bool = False  # of a percentage

    @property
    def bare(self) -> bool:
        return not (self.minus or self.scale or self.percent or self.currency or self.unit)

    @property
    def like_a_year(self) -> bool:
        return self.bare and self.digits.isdigit() and len(self.digits) == 4 and int(self.digits) in YEARS


def find_figures(text: str, words: Words) -> list[Figure]:
    """Dates, and the digits in such names as FY2022, 10-K and O-338, are not figures."""
    figures = []
    for found in _pattern(words).finditer(without_dates(text, words)):
        if (size := parse_number(found["digits"], words.decimal_comma)) is None:
            continue
        start, end = found.span()
        wrapped = text[:1] + text[end : end + 1] == "()" and start == 1 and len(text) - end <= 2
        # In "4 - 3" and in a bullet, the dash is no sign.
        minus = bool(found["minus"] or found["inner_minus"] or (found["open"] and found["close"]) or wrapped)
        currency = words.currencies.get(found["late_currency"] or found["currency"] or found["inner_currency"])
        # Without a currency, "m" may as well be metres.
        is_unit = not currency and found["scale"] in ("m", "mm", "k", "b")
        figures.append(
            Figure(
                digits=found["digits"],
                size=size,
                minus=minus,
                scale=None if is_unit else words.scales.get(found["scale"]),
                percent=bool(found["percent"] or found["late_percent"]),
                currency=currency,
                unit=found["scale"] if is_unit else words.units.get(found["unit"]),
                start=start,
                end=end,
                points=words.has(found["late_percent"] or "", "points"),
            )
        )
    return figures


@cache
def _pattern(words: Words) -> re.Pattern[str]:
    currency, percent = any_of(words.currencies), rf"%|{words['percent'].pattern}"
    return re.compile(
        rf"""(?<![\w.])(?<!\d[,/:])(?<![^\W\d]-)
        (?P<minus>(?<![%)])-)?(?:(?P<currency>{currency})[ ]?)?
        (?P<open>\((?=[^()\d]{{0,4}}\d[\d.,]{{0,30}}[ ]?%?\)))?(?P<inner_minus>-)?(?P<inner_currency>[$€£])?
        (?P<digits>(?>\d{{1,3}}(?:[ ']\d{{3}}(?!\d)){{1,6}}(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+))
        (?:[ ]?(?P<percent>%))?(?(open)(?P<close>\)))
        (?:[ ]?(?P<scale>{any_of(words.scales)})(?!\w))?
        (?:[ ]?(?P<late_percent>{percent.replace(" ", "[ ]")}))?
        (?:[ ]?(?:de[ ]|d'|di[ ])?(?P<late_currency>{currency})(?!\w))?
        (?:[ ]?(?P<unit>{any_of(words.units)})(?!\w))?
        (?!\w|-[^\W\d]|[/:]\d)""",
        re.VERBOSE,
    )
