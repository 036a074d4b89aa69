"""Dates, which are compared exactly and whose digits are not figures."""

import re
from functools import cache

from trailbench.judging.rules.words import Words, any_of

Date = tuple[int | None, int, int]


def find_dates(text: str, words: Words) -> set[Date]:
    """Year, month and day. 03/04/2021 is left out, since it can be read in two ways."""
    return {
        (
            int(found["year"]) if found["year"] else None,
            words.months.get(found["month"]) or int(found["month"]),
            int(found["day"]),
        )
        for form in _forms(words)
        for found in form.finditer(text)
    }


def without_dates(text: str, words: Words) -> str:
    """The text at the same length, with its dates blanked."""
    for form in _forms(words):
        text = form.sub(lambda found: " " * len(found[0]), text)
    return text


@cache
def _forms(words: Words) -> list[re.Pattern[str]]:
    month, day = f"(?P<month>{any_of(words.months)})", r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|o)?"
    year = r"(?:\.?,? (?:de )?(?P<year>\d{4}))?"
    forms = [
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{day}\.? (?:de |of )?{month}{year}",
        rf"{month}\.? {day}{year}",
    ]
    return [re.compile(rf"(?<![\w.,]){form}(?![\w%]|[.,]\d)") for form in forms]
