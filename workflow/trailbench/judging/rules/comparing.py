"""Whether one figure is the gold figure."""

import re
from dataclasses import replace
from decimal import Decimal
from enum import Enum
from functools import cache

from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import Words, any_of, tokens
from trailbench.text.numbers import parse_number


class Match(Enum):
    RIGHT = "The figure matches the gold figure."
    DOUBTFUL = "The figure is not clearly the gold figure."
    OUTSIDE = "The figure is outside the tolerance."
    LABEL = "A year or a code must match exactly."
    SIGN = "The figure has the wrong sign."
    CURRENCY = "The figure is in another currency."

    def ruling(self) -> Ruling | None:
        if self is Match.DOUBTFUL:
            return None
        return Ruling("correct" if self is Match.RIGHT else "incorrect", self.value)


def gold_figure(text: str, case: Case) -> Figure | None:
    """The figure, if the text is one figure and no more than the words that go with it."""
    figures = find_figures(text, case.words)
    if len(figures) != 1:
        return None
    rest = tokens(f"{text[: figures[0].start]} {text[figures[0].end :]}")
    asked = set(tokens(case.question))
    known = all(word in asked or case.words.has(word, "filler", "falling") for word in rest)
    return figures[0] if known and len(rest) <= 3 and not case.words.has(text, "negation", "bound") else None


def compare(gold: Figure, given: Figure, case: Case) -> Match:
    if _is_label(gold, case):
        if given.digits == gold.digits and given.bare:
            return Match.RIGHT
        return Match.DOUBTFUL if given.size == gold.size else Match.LABEL
    if _other_unit(gold, given, case):
        return Match.DOUBTFUL
    size = _compare_sizes(gold, given, case)
    if size is not Match.RIGHT:
        return size
    if gold.currency and given.currency and gold.currency != given.currency:
        return Match.CURRENCY
    if gold.negative == given.negative:
        return Match.RIGHT
    if case.strict:
        return Match.RIGHT if gold.minus == given.minus and case.words.has(case.question, "falling") else Match.SIGN
    if case.words.has(case.question, "falling") or given.falling != gold.falling:
        return Match.DOUBTFUL
    if case.words.has(case.question, "spending") and not (gold.percent or given.percent):
        # The question may be about the amount, whose sign is free, or about its change.
        return Match.DOUBTFUL if _years(case) > 1 or case.words.has(case.question, "changing") else Match.RIGHT
    return Match.SIGN


def same_last_digit(gold: Figure, given: Figure, case: Case) -> bool:
    """Give or take one, which rounding along the way can cause."""
    sure, _ = _powers(gold, given, asked_scale(case), case)
    readings = [(*_at(gold, first), _at(given, second)[0]) for first, second in sure]
    return any(abs(got - wanted) < step * Decimal("1.5") for wanted, step, got in readings)


def restates(one: Figure, other: Figure) -> bool:
    """As 1.42% restates 0.01424, and $389 million restates $0.389 billion."""
    (first, first_step), (second, second_step) = (_at(figure, _power(figure)) for figure in (one, other))
    near = abs(first - second) <= min(max(first_step, second_step) / 2, max(first, second) / 20)
    return near and not (one.negative != other.negative and _power(one) == _power(other))


def _is_label(gold: Figure, case: Case) -> bool:
    if not gold.bare:
        return False
    if gold.digits.isdigit() and len(gold.digits) > 1 and gold.digits.startswith("0"):
        return True
    if case.words.has(case.question, "asks_label"):
        return gold.like_a_year or not _wants_amount(case)
    return gold.like_a_year and not _wants_amount(case)


def _wants_amount(case: Case) -> bool:
    return case.words.has(case.question, "asks_amount") or asked_scale(case) is not None


def _years(case: Case) -> int:
    return len(set(re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", case.question)))


def _other_unit(gold: Figure, given: Figure, case: Case) -> bool:
    if given.unit is None or given.unit == gold.unit:
        return False
    asked = {unit for word, unit in case.words.units.items() if re.search(rf"\b{word}\b", case.question)}
    return bool(gold.unit) or (given.unit not in asked and any(not unit.startswith("year") for unit in asked))


def _compare_sizes(gold: Figure, given: Figure, case: Case) -> Match:
    asked = asked_scale(case)
    sure, possible = _powers(gold, given, asked, case)
    for gold_power, given_power in sure:
        (wanted, step), (got, _) = _at(gold, gold_power), _at(given, given_power)
        if got == wanted:
            return Match.RIGHT
        if _close(wanted, step, got, case):
            # A bare whole number may be a code, unless the question or the answer shows it to be an amount.
            amount = _wants_amount(case) and not case.words.has(case.question, "asks_label")
            could_be_code = gold.bare and given.bare and (gold.digits + given.digits).isdigit() and not amount
            return Match.DOUBTFUL if could_be_code and not case.strict else Match.RIGHT
    if any(_close(*_at(gold, first), _at(given, second)[0], case) for first, second in possible):
        return Match.RIGHT if case.strict else Match.DOUBTFUL
    if not case.strict and (_is_coarser(gold, given, sure) or _misread(gold, given, case)):
        return Match.DOUBTFUL
    return Match.OUTSIDE


def _powers(
    gold: Figure, given: Figure, asked: int | None, case: Case
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The powers of ten at which the two may be read: for sure, and if one of them left its unit unsaid."""
    written = (_power(gold), _power(given))
    if all(written):
        return [written], []
    if gold.percent or given.percent:
        in_percent = gold.percent or "%" in case.question or case.words.has(case.question, "asks_percent")
        return ([written, (0, 0)], []) if in_percent else ([written], [(0, 0)])
    if asked is not None:
        return [(written[0] or asked, written[1] or asked), (written[0] or asked, written[1]), written], []
    if any(written):
        return [written], [(0, 0)]
    ratio = not case.strict and case.words.has(case.question, "asks_percent")
    return [written], [(2, 0), (0, 2)] if ratio else []


def _close(wanted: Decimal, step: Decimal, got: Decimal, case: Case) -> bool:
    rounds_to_it = not case.strict and wanted != 0 and wanted - step / 2 <= got < wanted + step / 2
    return rounds_to_it or abs(got - wanted) <= case.tolerance * wanted


def _is_coarser(gold: Figure, given: Figure, powers: list[tuple[int, int]]) -> bool:
    """Whether the gold figure rounds to the answer, as 4.1 does to 4."""
    readings = [(_at(gold, first)[0], *_at(given, second)) for first, second in powers]
    return any(got != 0 and abs(wanted - got) <= step / 2 for wanted, got, step in readings)


def _misread(gold: Figure, given: Figure, case: Case) -> bool:
    """Whether the two agree if one was written the English way, in a language that has a decimal comma."""
    if not case.words.decimal_comma:
        return False
    english = replace(case, strict=True)
    first, second = (replace(one, size=parse_number(one.digits, False) or one.size) for one in (gold, given))
    return Match.RIGHT in (_compare_sizes(first, given, english), _compare_sizes(gold, second, english))


def _power(figure: Figure) -> int:
    return -2 if figure.percent else figure.scale or 0


def _at(figure: Figure, power: int) -> tuple[Decimal, Decimal]:
    """The size, and the step of its last digit."""
    return figure.size.scaleb(power), Decimal(1).scaleb(int(figure.size.as_tuple().exponent) + power)


def asked_scale(case: Case) -> int | None:
    scales = {case.words.scales[found["scale"]] for found in _asking(case.words).finditer(case.question)}
    return scales.pop() if len(scales) == 1 else None


@cache
def _asking(words: Words) -> re.Pattern[str]:
    scales = any_of(word for word in words.scales if len(word) > 1)
    return re.compile(rf"{words['asks_in'].pattern} (?:[^\s\d]{{1,10}} ){{0,2}}?\$?(?P<scale>{scales})(?!\w)")
