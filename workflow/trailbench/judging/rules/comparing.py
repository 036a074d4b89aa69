"""Whether one figure is the gold figure."""

import re
from decimal import Decimal
from enum import Enum
from functools import cache

from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import Words, any_of, tokens

NEAR = Decimal("0.05")


class Match(Enum):
    RIGHT = "The figure matches the gold figure."
    NEAR = "The figure is within the tolerance."
    DOUBTFUL = "The figure is not clearly the gold figure."
    OUTSIDE = "The figure is outside the tolerance."
    INEXACT = "A year, a count or a code must match exactly."
    SIGN = "The figure has the wrong sign."
    CURRENCY = "The figure is in another currency."

    def ruling(self) -> Ruling | None:
        if self is Match.DOUBTFUL:
            return None
        return Ruling("correct" if self in (Match.RIGHT, Match.NEAR) else "incorrect", self.value)


def gold_figure(text: str, case: Case) -> Figure | None:
    """The figure, if the text is one figure, with at most a word of the question's for what it counts."""
    figures = find_figures(text, case.words)
    if len(figures) != 1:
        return None
    before, after = tokens(text[: figures[0].start]), tokens(text[figures[0].end :])
    plain = all(map(case.words["filler"].fullmatch, before)) and set(after) <= set(tokens(case.question))
    return figures[0] if plain and len(after) <= 1 and not text[figures[0].end :].startswith("-") else None


def compare(gold: Figure, given: Figure, case: Case) -> Match:
    if not case.strict and _may_differ_in_unit(gold, given, case):
        return Match.DOUBTFUL
    if (size := _compare_sizes(gold, given, case)) not in (Match.RIGHT, Match.NEAR):
        return size
    if gold.currency and given.currency and gold.currency != given.currency:
        return Match.CURRENCY
    if gold.minus == given.minus or not gold.size:
        return size
    # A loss or a payment is written with either sign.
    return Match.DOUBTFUL if case.words.has(case.question, "falling", "spending") else Match.SIGN


def _may_differ_in_unit(gold: Figure, given: Figure, case: Case) -> bool:
    """One of them may leave out only a unit that the question names."""
    if gold.points != given.points:
        return True
    asked = set(tokens(case.question))
    named = {None, *(meaning for word, meaning in (case.words.units | case.words.currencies).items() if word in asked)}
    if gold.unit != given.unit and (all((gold.unit, given.unit)) or not {gold.unit, given.unit} <= named):
        return True
    return not gold.currency and given.currency not in named


def _compare_sizes(gold: Figure, given: Figure, case: Case) -> Match:
    is_label = gold.bare and _is_label(gold, case)
    if is_label and given.size == gold.size:
        return Match.RIGHT if given.digits == gold.digits and given.bare else Match.DOUBTFUL
    sure, possible = _powers(gold, given, case)
    readings = [
        (*_at(gold, first), *_at(given, second)) for first, second in (sure + possible if case.strict else sure)
    ]
    if any(wanted == got for wanted, _, got, _ in readings):
        return Match.RIGHT
    if is_label and given.bare and (gold.like_a_year or not case.strict):
        if gold.digits.isdigit() or case.words.has(case.question, "asks_label"):
            return Match.INEXACT
        return Match.DOUBTFUL
    is_count = _at(gold, 0)[1] >= 1 and not (gold.scale or gold.percent or gold.currency or asked_scale(case))
    for wanted, step, got, _ in readings:
        if not case.strict and wanted and wanted - step / 2 <= got < wanted + step / 2:
            # 0.5% rounds to 1%, but nobody would take one for the other unless that rounding was asked for.
            far = abs(got - wanted) > NEAR * wanted and not case.words.has(case.question, "asks_decimals")
            return Match.DOUBTFUL if is_count or far else Match.RIGHT
        if abs(got - wanted) <= case.tolerance * wanted:
            return Match.INEXACT if is_count and not case.strict else Match.NEAR
    if case.strict:
        return Match.OUTSIDE
    # The answer may be rounded further, leave its scale unsaid, or have the other decimal mark.
    coarser = any(got and abs(wanted - got) <= step / 2 for wanted, _, got, step in readings)
    unsaid = any(abs(_at(given, b)[0] - _at(gold, a)[0]) <= case.tolerance * _at(gold, a)[0] for a, b in possible)
    swapped = case.words.decimal_comma and re.sub("[.,]", "", gold.digits) == re.sub("[.,]", "", given.digits)
    return Match.DOUBTFUL if coarser or unsaid or (swapped and gold.digits != given.digits) else Match.OUTSIDE


def _is_label(gold: Figure, case: Case) -> bool:
    """A bare number may be a year, a clause or a code, unless the question shows it to be an amount."""
    if gold.digits.isdigit() and gold.digits.startswith("0") and gold.size:
        return True
    if case.words.has(case.question, "asks_label"):
        return gold.like_a_year or not asked_scale(case)
    amount = case.words.has(case.question, "asks_amount", "asks_percent", "asks_decimals") or asked_scale(case)
    return not amount and (gold.like_a_year or not (case.strict or "," in gold.digits))


def _powers(gold: Figure, given: Figure, case: Case) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The powers of ten at which the two may be read: for sure, and if one of them left its unit unsaid."""
    written = (-2 if gold.percent else gold.scale or 0, -2 if given.percent else given.scale or 0)
    if all(written):
        return [written], []
    if gold.percent or given.percent:
        in_percent = "%" in case.question or case.words.has(case.question, "asks_percent")
        return ([written, (0, 0)], []) if in_percent else ([written], [(0, 0)])
    if asked := asked_scale(case):
        return [(written[0] or asked, written[1] or asked), (written[0] or asked, written[1]), written], []
    return [written], [(0, 0)] if any(written) else [] if case.strict else [(2, 0), (0, 2)]


def _at(figure: Figure, power: int) -> tuple[Decimal, Decimal]:
    """The size, and the step of its last digit."""
    return figure.size.scaleb(power), Decimal(1).scaleb(int(figure.size.as_tuple().exponent) + power)


def asked_scale(case: Case) -> int | None:
    scales = {case.words.scales[found["scale"]] for found in _asking(case.words).finditer(case.question)}
    return scales.pop() if len(scales) == 1 else None


@cache
def _asking(words: Words) -> re.Pattern[str]:
    scales = any_of(word for word in words.scales if len(word) > 2)
    return re.compile(rf"{words['asks_in'].pattern} (?:[^\s\d]{{1,10}} ){{0,2}}?\$?(?P<scale>{scales})(?!\w)")
