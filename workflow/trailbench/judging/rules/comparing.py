"""Deciding whether one figure is the gold figure."""

import re
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import NamedTuple

from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import RuleVocabulary, any_of, tokens

# A figure that is off by no more than this share of the gold figure is near it.
NEAR = Decimal("0.05")
PERCENT_POWER = -2

Powers = tuple[int, int]
"""The powers of ten by which to multiply the gold figure and the given figure."""


class Match(Enum):
    """How a figure compares with the gold figure. Each value is the reason that a ruling gives."""

    RIGHT = "The figure matches the gold figure."
    NEAR = "The figure is within the tolerance."
    DOUBTFUL = "The figure is not clearly the gold figure."
    OUTSIDE = "The figure is outside the tolerance."
    INEXACT = "A year, a count or a code must match exactly."
    SIGN = "The figure has the wrong sign."
    CURRENCY = "The figure is in another currency."

    @property
    def is_correct(self) -> bool:
        return self in (Match.RIGHT, Match.NEAR)

    def ruling(self) -> Ruling | None:
        """Return the ruling that follows from this match, or None if the match is doubtful."""
        if self is Match.DOUBTFUL:
            return None
        return Ruling("correct" if self.is_correct else "incorrect", self.value)


class _ScaledSize(NamedTuple):
    """A figure's size at some power of ten, and the step of its last digit: 4.1 thousand is 4100, in steps of 100."""

    size: Decimal
    step: Decimal


def gold_figure(text: str, case: GradingCase) -> Figure | None:
    """Return the figure that a text consists of, or None if the text says more.

    Fillers may come before the figure, and one word of the question may follow to say what it counts.
    """
    figures = find_figures(text, case.words)
    if len(figures) != 1:
        return None
    (figure,) = figures
    before = text[: figure.start]
    after = text[figure.end :]
    if not case.words.are_fillers(tokens(before)) or after.startswith("-"):
        return None
    words_after = tokens(after)
    if len(words_after) > 1 or not set(words_after) <= set(tokens(case.question)):
        return None
    return figure


def compare(gold: Figure, given: Figure, case: GradingCase) -> Match:
    """Compare a figure with the gold figure in unit, size, currency and sign, in that order."""
    if not case.strict and _may_differ_in_unit(gold, given, case):
        return Match.DOUBTFUL
    by_size = _compare_sizes(gold, given, case)
    if not by_size.is_correct:
        return by_size
    if gold.currency and given.currency and gold.currency != given.currency:
        return Match.CURRENCY
    if gold.minus == given.minus or gold.size == 0:
        return by_size
    # A loss or a payment is written with either sign.
    return Match.DOUBTFUL if case.words.has(case.question, "falling", "spending") else Match.SIGN


def _may_differ_in_unit(gold: Figure, given: Figure, case: GradingCase) -> bool:
    """Say whether the figures may be in different units. A figure may leave out only a unit that the question names."""
    if gold.points != given.points:
        return True
    question_words = set(tokens(case.question))
    meanings = case.words.units | case.words.currencies
    named_or_none = {None, *(meaning for word, meaning in meanings.items() if word in question_words)}
    if gold.unit != given.unit:
        if gold.unit and given.unit:
            return True
        if not {gold.unit, given.unit} <= named_or_none:
            return True
    return not gold.currency and given.currency not in named_or_none


def _compare_sizes(gold: Figure, given: Figure, case: GradingCase) -> Match:
    """Compare the sizes of two figures, at each scale at which they may be meant."""
    is_label = gold.bare and _is_label(gold, case)
    if is_label and given.size == gold.size:
        return Match.RIGHT if given.digits == gold.digits and given.bare else Match.DOUBTFUL

    sure, possible = _powers(gold, given, case)
    powers = sure + possible if case.strict else sure
    readings = [(_scaled(gold, gold_power), _scaled(given, given_power)) for gold_power, given_power in powers]
    if any(wanted.size == got.size for wanted, got in readings):
        return Match.RIGHT

    must_be_exact = is_label and given.bare and (gold.like_a_year or not case.strict)
    if must_be_exact:
        if gold.digits.isdigit() or case.words.has(case.question, "asks_label"):
            return Match.INEXACT
        return Match.DOUBTFUL

    is_count = _is_count(gold, case)
    for wanted, got in readings:
        match = _compare_roughly(wanted, got.size, case, is_count=is_count)
        if match is not None:
            return match
    if case.strict:
        return Match.OUTSIDE

    # The answer may be rounded further, leave its scale unsaid, or have the other decimal mark.
    is_coarser = any(got.size != 0 and abs(wanted.size - got.size) <= got.step / 2 for wanted, got in readings)
    if is_coarser or _agree_at_any(possible, gold, given, case) or _differ_only_in_separators(gold, given, case):
        return Match.DOUBTFUL
    return Match.OUTSIDE


def _compare_roughly(wanted: _ScaledSize, got: Decimal, case: GradingCase, *, is_count: bool) -> Match | None:
    """Compare a size that rounds to the gold size or is within the tolerance of it. Return None for any other."""
    error = abs(got - wanted.size)
    rounds_to_gold = wanted.size - wanted.step / 2 <= got < wanted.size + wanted.step / 2
    if not case.strict and wanted.size != 0 and rounds_to_gold:
        # 0.5% rounds to 1%, but nobody would take one for the other unless that rounding was asked for.
        is_far = error > NEAR * wanted.size and not case.words.has(case.question, "asks_decimals")
        return Match.DOUBTFUL if is_count or is_far else Match.RIGHT
    if error <= case.tolerance * wanted.size:
        return Match.INEXACT if is_count and not case.strict else Match.NEAR
    return None


def _agree_at_any(powers: list[Powers], gold: Figure, given: Figure, case: GradingCase) -> bool:
    """Say whether any of these powers of ten bring the figures within the tolerance."""
    for gold_power, given_power in powers:
        wanted = gold.size.scaleb(gold_power)
        got = given.size.scaleb(given_power)
        if abs(got - wanted) <= case.tolerance * wanted:
            return True
    return False


def _differ_only_in_separators(gold: Figure, given: Figure, case: GradingCase) -> bool:
    """Say whether the figures differ as 1,234 and 1.234 do, in a language that has a decimal comma."""
    if not case.words.decimal_comma or gold.digits == given.digits:
        return False
    return re.sub("[.,]", "", gold.digits) == re.sub("[.,]", "", given.digits)


def _is_count(gold: Figure, case: GradingCase) -> bool:
    """Say whether the gold figure is a whole number that is neither money, a percentage nor scaled."""
    if gold.scale or gold.percent or gold.currency:
        return False
    return _scaled(gold, 0).step >= 1 and not _asked_scale(case)


def _is_label(gold: Figure, case: GradingCase) -> bool:
    """Say whether a bare number may be a year, a clause or a code. The question may show it to be an amount."""
    has_leading_zero = gold.digits.isdigit() and gold.digits.startswith("0") and gold.size != 0
    if has_leading_zero:
        return True
    if case.words.has(case.question, "asks_label"):
        return gold.like_a_year or not _asked_scale(case)
    if case.words.has(case.question, "asks_amount", "asks_percent", "asks_decimals") or _asked_scale(case):
        return False
    if gold.like_a_year:
        return True
    return not case.strict and "," not in gold.digits


def _powers(gold: Figure, given: Figure, case: GradingCase) -> tuple[list[Powers], list[Powers]]:
    """Return the powers of ten at which the figures may surely be read, and those that need a unit left unsaid."""
    gold_power = _written_power(gold)
    given_power = _written_power(given)
    as_written = (gold_power, given_power)
    digits_alone = (0, 0)
    if gold_power and given_power:
        return [as_written], []
    if gold.percent or given.percent:
        if "%" in case.question or case.words.has(case.question, "asks_percent"):
            return [as_written, digits_alone], []
        return [as_written], [digits_alone]
    asked = _asked_scale(case)
    if asked:
        both_as_asked = (gold_power or asked, given_power or asked)
        gold_as_asked = (gold_power or asked, given_power)
        return [both_as_asked, gold_as_asked, as_written], []
    if gold_power or given_power:
        return [as_written], [digits_alone]
    if case.strict:
        return [as_written], []
    # One may be a fraction, and the other a percentage without its sign.
    return [as_written], [(2, 0), (0, 2)]


def _written_power(figure: Figure) -> int:
    """Return the power of ten that is written with a figure: 6 for "million", -2 for "%", and 0 for none."""
    if figure.percent:
        return PERCENT_POWER
    return figure.scale or 0


def _scaled(figure: Figure, power: int) -> _ScaledSize:
    """Multiply a figure by a power of ten."""
    last_digit_power = int(figure.size.as_tuple().exponent)
    return _ScaledSize(figure.size.scaleb(power), Decimal(1).scaleb(last_digit_power + power))


def _asked_scale(case: GradingCase) -> int | None:
    """Return the power of ten that the question wants the answer in, if it names exactly one."""
    matches = _asked_scale_pattern(case.words).finditer(case.question)
    scales = {case.words.scales[match["scale"]] for match in matches}
    return scales.pop() if len(scales) == 1 else None


@cache
def _asked_scale_pattern(words: RuleVocabulary) -> re.Pattern[str]:
    """Return a pattern for such phrases as "in millions" and "in usd billions"."""
    scales = any_of(word for word in words.scales if len(word) > 2)
    return re.compile(rf"{words['asks_in'].pattern} (?:[^\s\d]{{1,10}} ){{0,2}}?\$?(?P<scale>{scales})(?!\w)")
