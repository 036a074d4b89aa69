"""Reading the numbers in a text, each with its sign, scale, currency and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from trailbench.judging.rules.dates import without_dates
from trailbench.judging.rules.words import RuleVocabulary, any_of
from trailbench.text.numbers import parse_number

YEARS = range(1700, 2200)


@dataclass(frozen=True)
class Figure:
    """A number in a text, with all that qualifies it. `start` and `end` are its offsets in the text."""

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
        """Say whether the figure is digits alone, with no sign, scale, currency or unit."""
        return not (self.minus or self.scale or self.percent or self.currency or self.unit)

    @property
    def like_a_year(self) -> bool:
        """Say whether the figure could be a year."""
        return self.bare and self.digits.isdigit() and len(self.digits) == 4 and int(self.digits) in YEARS


def find_figures(text: str, words: RuleVocabulary) -> list[Figure]:
    """Return the figures in a text. Dates, and the digits in such names as FY2022, 10-K and O-338, are not figures."""
    figures = []
    for match in _figure_pattern(words).finditer(without_dates(text, words)):
        size = parse_number(match["digits"], words.decimal_comma)
        if size is None:
            continue
        currency = words.currencies.get(match["late_currency"] or match["currency"] or match["inner_currency"])
        # Without a currency, "m" may as well be metres.
        scale_is_unit = not currency and match["scale"] in ("m", "mm", "k", "b")
        figures.append(
            Figure(
                digits=match["digits"],
                size=size,
                minus=_is_negative(match, text),
                scale=None if scale_is_unit else words.scales.get(match["scale"]),
                percent=bool(match["percent"] or match["late_percent"]),
                currency=currency,
                unit=match["scale"] if scale_is_unit else words.units.get(match["unit"]),
                start=match.start(),
                end=match.end(),
                points=words.has(match["late_percent"] or "", "points"),
            )
        )
    return figures


def _is_negative(match: re.Match[str], text: str) -> bool:
    """Say whether a figure has a minus sign, or an accountant's brackets."""
    # In "4 - 3" and in a bullet, the dash is no sign, so the pattern allows no space after one.
    if match["minus"] or match["inner_minus"]:
        return True
    if match["open"] and match["close"]:
        return True
    # The whole text may be in brackets, scale and all, with one character after them: "($5 million)."
    before = text[: match.start()]
    after = text[match.end() :]
    return before == "(" and after.startswith(")") and len(after) <= 2


@cache
def _figure_pattern(words: RuleVocabulary) -> re.Pattern[str]:
    """Return a pattern for one figure, such as "-$4.1 billion", "(3.2%)", "1 200 km" or "5 milhoes de euros"."""
    currency = any_of(words.currencies)
    percent = rf"%|{words['percent'].pattern}"
    # Line by line: not the tail of a word, time or code; sign and currency; an opening bracket, and a sign or currency
    # within it; digits; "%" and the closing bracket; scale; "percent"; currency; unit; not the head of a word or code.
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
