"""Grading against a gold answer that is a yes or a no, or a sentence around the amount that was asked for."""

import re

from trailbench.judging.rules.amounts import grade_amount
from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import Match, compare
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import Words, tokens

# The words of its own that a gold sentence may have, as a verb is, and still say no more than its figure.
OWN_WORDS = 2
# A reason may quote this many figures for each of the gold answer's before it is a list.
FIGURES_EACH = 3


def polarity(text: str, words: Words) -> str | None:
    """Yes or no, if that is the text's first clause. "No products were recalled" has neither."""
    opening = tokens(re.split(r"[,.;:!\n—]| - ", text, maxsplit=1)[0])
    if not opening or not all(words["filler"].fullmatch(word) for word in opening[:-1]):
        return None
    return next((name for name in ("yes", "no") if words.is_only(opening[-1], name)), None)


def grade_polarity(case: Case) -> Ruling | None:
    words = case.words
    wanted, given = polarity(case.gold, words), polarity(case.answer, words)
    openings = {polarity(clause, words) for clause in re.split(r"[,.;\n]", words["or"].sub(",", case.answer))}
    if given is None or openings >= {"yes", "no"} or words.has(case.answer, "refusal", "guess"):
        return None
    if given != wanted:
        return Ruling("incorrect", f"The answer is {given}, and the gold answer is {wanted}.")
    if words.has(case.answer, "turn"):
        return None
    grounds, offered = _amounts(case.gold, case), _amounts(case.answer, case)
    # A right yes or no may rest on wrong figures, or be only half of what was asked.
    closed = words.is_only(case.gold, given) or not words.has(case.question, "asks_more")
    same_grounds = len(offered) <= FIGURES_EACH * len(grounds) and all(
        any(compare(gold, figure, case) is Match.RIGHT for figure in offered) for gold in grounds
    )
    if closed and (same_grounds or not grounds or not offered):
        return Ruling("correct", f"Both answers are {given}.")
    return None


def grade_stated_amount(case: Case) -> Ruling | None:
    """As for "The firm raised $2 billion from the sale", where the question is how much it raised."""
    words = case.words
    figures = _amounts(case.gold, case)
    single = len(words["asks_more"].findall(case.question)) == 1 and ";" not in case.gold
    if len(figures) != 1 or not single or not words.has(case.question, "asks_amount"):
        return None
    rest = f"{case.gold[: figures[0].start]} {case.gold[figures[0].end :]}"
    asked = set(tokens(case.question))
    own = [word for word in tokens(rest) if word not in asked and not words["filler"].fullmatch(word)]
    if len(own) > OWN_WORDS or len(tokens(rest)) < 3 * len(own) or words.has(rest, "negation", "bound", "and"):
        return None
    return None if any(re.search(r"\d", word) for word in own) else grade_amount(figures[0], case)


def _amounts(text: str, case: Case) -> list[Figure]:
    asked = {figure.digits for figure in find_figures(case.question, case.words)}
    return [one for one in find_figures(text, case.words) if not one.like_a_year and one.digits not in asked]
