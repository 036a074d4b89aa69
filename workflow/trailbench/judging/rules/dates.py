"""Dates, which are compared exactly and whose digits are not figures."""

import re
from functools import cache
from typing import NamedTuple

from trailbench.judging.rules.words import RuleVocabulary, any_of


class WrittenDate(NamedTuple):
    """A date as a text gives it, which may be without its year."""

    year: int | None
    month: int
    day: int


def find_dates(text: str, words: RuleVocabulary) -> set[WrittenDate]:
    """Return the dates in a text. 03/04/2021 is left out, since it can be read in two ways."""
    dates = set()
    for pattern in _date_patterns(words):
        for match in pattern.finditer(text):
            year = int(match["year"]) if match["year"] else None
            month = words.months.get(match["month"]) or int(match["month"])
            dates.add(WrittenDate(year, month, int(match["day"])))
    return dates


def without_dates(text: str, words: RuleVocabulary) -> str:
    """Replace the dates in a text with spaces, so that all else keeps its position."""
    for pattern in _date_patterns(words):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return text


@cache
def _date_patterns(words: RuleVocabulary) -> list[re.Pattern[str]]:
    month = f"(?P<month>{any_of(words.months)})"
    day = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|o)?"
    year = r"(?:\.?,? (?:de )?(?P<year>\d{4}))?"
    forms = [
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",  # 2021-03-31
        rf"{day}\.? (?:de |of )?{month}{year}",  # 31st of march 2021
        rf"{month}\.? {day}{year}",  # march 31, 2021
    ]
    return [re.compile(rf"(?<![\w.,]){form}(?![\w%]|[.,]\d)") for form in forms]
