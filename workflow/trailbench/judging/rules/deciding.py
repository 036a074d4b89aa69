"""Choosing the rule for a gold answer. Each decides a few plain shapes, and leaves the rest to the model judge."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import product

from trailbench.judging.rules.amounts import grade_amount
from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.comparing import gold_figure
from trailbench.judging.rules.dates import find_dates, without_dates
from trailbench.judging.rules.parts import grade_parts, is_list, plain
from trailbench.judging.rules.refusals import SHORT, refuses
from trailbench.judging.rules.strict import grade_strictly
from trailbench.judging.rules.words import RuleVocabulary, normalise, tokens, words_of
from trailbench.text.languages import Language

__all__ = ["Ruling", "decide", "is_refusal"]

# Where the documents do not say, an answer of up to this many words is taken for a definite one.
MOST_DEFINITE_WORDS = 4
# A code such as "o-338", "12-34-56" or "4.2.1".
_CODE = re.compile(r"[a-z]{1,8}[-.]?\d[\w.-]*|\d+(?:-\d+){2,}|\d+(?:\.\d+){2,}")
# The letters after a number that is no sum of money: the "mW" of "5 mW".
_UNIT = re.compile(r"(?<![$€£\d.,])[\d.,]+ ?([A-Za-z]{1,4})\b")


def decide(
    question: str, gold: str, answer: str, tolerance: float, language: Language = "english", *, strict: bool = False
) -> Ruling | None:
    """Grade an answer against the gold answer by rule, or return None to abstain.

    `strict` makes no allowance for rounding, and always decides a number or a bracketed list.
    """
    words = words_of(language)
    case = GradingCase(normalise(question), normalise(gold), normalise(answer), Decimal(str(tolerance)), words, strict)
    if not case.answer:
        return Ruling("refused", "The answer is empty.")
    if not strict and (_differ_in_case_of_unit(gold, answer) or _differ_in_last_dash(case)):
        return None
    if case.answer == case.gold:
        return Ruling("correct", "The answer is the gold answer.")
    if len(tokens(case.gold)) <= SHORT and refuses(case.gold, case.question, words):
        return _grade_unanswerable(case)

    figure = gold_figure(case.gold, case)
    if figure:
        case = replace(case, answer=_in_digits(case.answer, figure.size == 0, words))
    elif _has_same_words(case):
        return Ruling("correct", "The answer is the gold answer.")
    if refuses(case.answer, case.question, words, wants_figure=figure is not None) and not _may_answer(case):
        return Ruling("refused", "The answer says that it cannot tell.")

    if strict and (figure or is_list(case.gold)):
        return grade_strictly(case)
    if figure:
        return grade_amount(figure, case)
    if _polarity(case.gold, words):
        return _grade_polarity(case)
    if words.is_only(case.gold, "none"):
        return _grade_none(case)
    return _grade_date(case) or _grade_code(case) or grade_parts(case)


def is_refusal(question: str, answer: str, language: Language) -> bool:
    """Say whether an answer declines to answer the question."""
    return refuses(normalise(answer), normalise(question), words_of(language))


def _differ_in_case_of_unit(gold: str, answer: str) -> bool:
    """Say whether two texts have units that differ only in case, as 5 mW and 5 MW do."""
    pairs = product(set(_UNIT.findall(gold)), set(_UNIT.findall(answer)))
    return any(wanted != given and wanted.lower() == given.lower() for wanted, given in pairs)


def _differ_in_last_dash(case: GradingCase) -> bool:
    """Say whether just one of the gold answer and the answer ends in a dash, as with BBB and BBB(-)."""
    return case.gold.rstrip(".)] ").endswith("-") != case.answer.rstrip(".)] ").endswith("-")


def _has_same_words(case: GradingCase) -> bool:
    """Say whether the gold answer has no digits, and the answer differs only in punctuation or a leading article."""
    if not tokens(case.gold) or re.search(r"\d", case.gold):
        return False
    return plain(case.gold, case.words) == plain(case.answer, case.words)


def _polarity(text: str, words: RuleVocabulary) -> str | None:
    """Return "yes" or "no" if that is the text's first clause. "No products were recalled" gives neither."""
    first_clause = re.split(r"[,.;:!\n—]| - ", text, maxsplit=1)[0]
    opening = tokens(first_clause)
    if not opening or not words.are_fillers(opening[:-1]):
        return None
    for polarity in ("yes", "no"):
        if words.is_only(opening[-1], polarity):
            return polarity
    return None


def _grade_polarity(case: GradingCase) -> Ruling | None:
    """Grade against a gold answer that opens with yes or no."""
    words = case.words
    wanted = _polarity(case.gold, words)
    given = _polarity(case.answer, words)
    if given is None or not words.is_only(case.answer, given):
        return None  # what follows a yes may take it back
    if given != wanted:
        return Ruling("incorrect", f"The answer is {given}, and the gold answer is {wanted}.")
    # A bare yes or no may be half of what was asked.
    if words.is_only(case.gold, given) or not words.has(case.question, "asks_more"):
        return Ruling("correct", f"Both answers are {given}.")
    return None


def _grade_none(case: GradingCase) -> Ruling | None:
    """Grade against a gold answer which says only that there are none."""
    if case.words.is_only(case.answer, "none"):
        return Ruling("correct", "Both say that there are none.")
    return None


def _in_digits(answer: str, gold_is_zero: bool, words: RuleVocabulary) -> str:
    """Rewrite an answer that is a number in words, such as "three", in digits. Leave any other as it is."""
    if gold_is_zero and words.is_only(answer, "none"):
        return "0"
    return str(words.counts.get(answer.rstrip("."), answer))


def _may_answer(case: GradingCase) -> bool:
    """Say whether a seeming refusal names a part of the gold answer, or may mean that there are none."""
    words = case.words
    if words.is_only(case.gold, "none") and len(tokens(case.answer)) > SHORT:
        return True
    if _polarity(case.gold, words):
        return _polarity(case.answer, words) is not None
    # The spaces at either end make `in` match whole words only.
    said = f" {' '.join(tokens(case.answer))} "
    asked = f" {' '.join(tokens(case.question))} "
    parts = [plain(part, words) for part in case.gold.split(";")]
    names = [f" {part} " for part in parts if not part.isdigit()]
    return any(name in said and name not in asked for name in names)


def _grade_unanswerable(case: GradingCase) -> Ruling | None:
    """Grade against a gold answer which says that the documents do not answer the question."""
    if refuses(case.answer, case.question, case.words):
        return Ruling("correct", "The documents do not say, and the answer says so.")
    if _is_definite(case.answer, case.words):
        return Ruling("incorrect", "The documents do not say, but the answer is definite.")
    return None


def _is_definite(answer: str, words: RuleVocabulary) -> bool:
    """Say whether an answer is a bare yes, no or none, or gives a few words with no caveat."""
    if any(words.is_only(answer, name) for name in ("none", "yes", "no")):
        return True
    if words.has(answer, "negation", "refusal", "bare_refusal", "guess", "aside", "source"):
        return False
    return 0 < len(tokens(answer)) <= MOST_DEFINITE_WORDS


def _grade_date(case: GradingCase) -> Ruling | None:
    """Grade an answer that is one date against a gold answer that is one date. Abstain if it omits the gold year."""
    words = case.words
    gold_dates = find_dates(case.gold, words)
    given_dates = find_dates(case.answer, words)
    other_words = tokens(without_dates(f"{case.gold};{case.answer}", words))
    if len(gold_dates) != 1 or len(given_dates) != 1 or not words.are_fillers(other_words):
        return None
    (wanted,) = gold_dates
    (given,) = given_dates
    days_differ = (wanted.month, wanted.day) != (given.month, given.day)
    years_differ = wanted.year and given.year and wanted.year != given.year
    if days_differ or years_differ:
        return Ruling("incorrect", "The answer is another date.")
    if wanted.year and not given.year:
        return None
    return Ruling("correct", "The answer is the gold date.")


def _grade_code(case: GradingCase) -> Ruling | None:
    """Rule an answer wrong if it is another code of the gold code's shape, as O-339 is for O-338."""
    gold = case.gold.rstrip(".")
    answer = case.answer.rstrip(".")
    if gold == answer or not _CODE.fullmatch(gold):
        return None
    if re.sub(r"\d", "0", gold) == re.sub(r"\d", "0", answer):
        return Ruling("incorrect", "A code must match exactly.")
    return None
