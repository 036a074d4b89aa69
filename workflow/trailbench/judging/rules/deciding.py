"""Which rule applies to a gold answer. Each decides a few plain shapes, and leaves the rest to the model judge."""

import re
from dataclasses import replace
from decimal import Decimal

from trailbench.judging.rules.amounts import grade_amount
from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import gold_figure
from trailbench.judging.rules.dates import find_dates, without_dates
from trailbench.judging.rules.figures import find_figures
from trailbench.judging.rules.parts import grade_parts, is_list, plain
from trailbench.judging.rules.refusals import SHORT, refuses
from trailbench.judging.rules.strict import grade_strictly
from trailbench.judging.rules.words import Words, normalise, tokens, words_of
from trailbench.text.languages import Language

__all__ = ["Ruling", "decide", "is_refusal"]

_CODE = re.compile(r"[a-z]{1,8}[-.]?\d[\w.-]*|\d+(?:-\d+){2,}|\d+(?:\.\d+){2,}")


def decide(
    question: str, gold: str, answer: str, tolerance: float, language: Language = "english", *, strict: bool = False
) -> Ruling | None:
    """None abstains. `strict` makes no allowance for rounding, and always decides a number or a bracketed list."""
    words = words_of(language)
    case = Case(normalise(question), normalise(gold), normalise(answer), Decimal(str(tolerance)), words, strict)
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
    elif tokens(case.gold) and plain(case.gold, words) == plain(case.answer, words) and not re.search(r"\d", case.gold):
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
        return Ruling("correct", "Both say that there are none.") if words.is_only(case.answer, "none") else None
    return _grade_date(case) or _grade_code(case) or grade_parts(case)


def is_refusal(question: str, answer: str, language: Language) -> bool:
    return refuses(normalise(answer), normalise(question), words_of(language))


def _differ_in_case_of_unit(gold: str, answer: str) -> bool:
    """As 5 mW and 5 MW do."""
    units = [set(re.findall(r"(?<![$€£\d.,])[\d.,]+ ?([A-Za-z]{1,4})\b", text)) for text in (gold, answer)]
    return any(one != other and one.lower() == other.lower() for one in units[0] for other in units[1])


def _differ_in_last_dash(case: Case) -> bool:
    """As BBB and BBB(-) do."""
    return len({text.rstrip(".)] ").endswith("-") for text in (case.gold, case.answer)}) > 1


def _polarity(text: str, words: Words) -> str | None:
    """Yes or no, if that is the text's first clause. "No products were recalled" has neither."""
    opening = tokens(re.split(r"[,.;:!\n—]| - ", text, maxsplit=1)[0])
    if not opening or not all(words["filler"].fullmatch(word) for word in opening[:-1]):
        return None
    return next((name for name in ("yes", "no") if words.is_only(opening[-1], name)), None)


def _grade_polarity(case: Case) -> Ruling | None:
    """A right yes or no may rest on wrong reasons, or be half of what was asked, so one of the two must be bare."""
    words = case.words
    wanted, given = _polarity(case.gold, words), _polarity(case.answer, words)
    if given is None or words.has(case.answer, "refusal", "guess", "turn", "or"):
        return None
    if given != wanted:
        return Ruling("incorrect", f"The answer is {given}, and the gold answer is {wanted}.")
    bare = words.is_only(case.answer, given) and not words.has(case.question, "asks_more")
    return Ruling("correct", f"Both answers are {given}.") if bare or words.is_only(case.gold, given) else None


def _in_digits(answer: str, gold_is_zero: bool, words: Words) -> str:
    if gold_is_zero and words.is_only(answer, "none"):
        return "0"
    return str(words.counts.get(answer.rstrip("."), answer))


def _may_answer(case: Case) -> bool:
    """Whether a seeming refusal names a part of the gold answer, or may mean that there are none."""
    words = case.words
    if words.is_only(case.gold, "none") and len(tokens(case.answer)) > SHORT:
        return True
    if _polarity(case.gold, words):
        return _polarity(case.answer, words) is not None
    said, asked = (f" {' '.join(tokens(text))} " for text in (case.answer, case.question))
    return any(
        f" {part} " in said and f" {part} " not in asked
        for part in (plain(one, words) for one in case.gold.split(";"))
        if not part.isdigit()
    )


def _grade_unanswerable(case: Case) -> Ruling | None:
    words = case.words
    if refuses(case.answer, case.question, words):
        return Ruling("correct", "The documents do not say, and the answer says so.")
    flat = any(words.is_only(case.answer, name) for name in ("none", "yes", "no"))
    wary = words.has(case.answer, "negation", "refusal", "bare_refusal", "guess", "aside", "source")
    has_figure = any(not figure.like_a_year for figure in find_figures(case.answer, words))
    if flat or (not wary and (has_figure or 0 < len(tokens(case.answer)) <= 4)):
        return Ruling("incorrect", "The documents do not say, but the answer is definite.")
    return None


def _grade_date(case: Case) -> Ruling | None:
    words = case.words
    wanted, given = find_dates(case.gold, words), find_dates(case.answer, words)
    rest = tokens(without_dates(f"{case.gold};{case.answer}", words))
    if len(wanted) != 1 or len(given) != 1 or not all(words["filler"].fullmatch(word) for word in rest):
        return None
    (year, *day), (given_year, *given_day) = wanted.pop(), given.pop()
    if day != given_day or (year and given_year and year != given_year):
        return Ruling("incorrect", "The answer is another date.")
    return Ruling("correct", "The answer is the gold date.") if given_year or not year else None


def _grade_code(case: Case) -> Ruling | None:
    """Two codes of one shape, such as O-338 and O-339."""
    gold, answer = case.gold.rstrip("."), case.answer.rstrip(".")
    if _CODE.fullmatch(gold) and gold != answer and re.sub(r"\d", "0", gold) == re.sub(r"\d", "0", answer):
        return Ruling("incorrect", "A code must match exactly.")
    return None
