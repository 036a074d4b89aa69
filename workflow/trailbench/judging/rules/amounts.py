"""Grading a bare figure against a gold answer that is one figure. In prose, a figure may be of something else."""

import re

from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.comparing import Match, compare
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import tokens


def grade_amount(gold: Figure, case: GradingCase) -> Ruling | None:
    """Grade an answer that is one figure, with at most its unit and a word such as "about". Abstain on any other."""
    citation = rf" ?[(\[]{case.words['citation'].pattern}\.? \d{{1,4}}[)\]]"  # such as " (page 12)"
    answer = re.sub(citation, "", case.answer)
    figures = _candidates(answer, gold, case)
    if _is_said_at_two_scales(answer, figures, gold, case) and not tokens(answer[figures[1].end :]):
        figures = figures[:1]
        answer = answer[: figures[0].end]
    if len(figures) != 1 or not _is_bare(answer, figures[0], case):
        return None
    return compare(gold, figures[0], case).ruling()


def _candidates(answer: str, gold: Figure, case: GradingCase) -> list[Figure]:
    """Return the figures that could be the answer."""
    new_figures = _new_figures(answer, case)
    if new_figures:
        return new_figures
    figures = find_figures(answer, case.words)
    if gold.like_a_year or len(tokens(answer)) == 1:
        return figures
    # In "Two in 2022" the year is not the answer.
    return [figure for figure in figures if figure.digits == gold.digits]


def _new_figures(text: str, case: GradingCase) -> list[Figure]:
    """Return the figures of a text that are neither years nor repeated from the question."""
    question_numbers = re.findall(r"\d+", case.question)
    figures = []
    for figure in find_figures(text, case.words):
        is_amount = figure.currency or figure.percent or figure.scale or figure.minus
        is_year_or_repeated = figure.like_a_year or figure.digits in question_numbers
        if is_amount or not is_year_or_repeated:
            figures.append(figure)
    return figures


def _is_said_at_two_scales(answer: str, figures: list[Figure], gold: Figure, case: GradingCase) -> bool:
    """Say whether the figures are the right one twice over, as in "$4.1 billion ($4,100 million)"."""
    right = [figure for figure in figures if compare(gold, figure, case) is Match.RIGHT]
    scales = {(figure.scale, figure.percent) for figure in right}
    if len(figures) != 2 or len(scales) != 2:
        return False
    first, second = figures
    return answer[first.end : second.start].strip(" ,(") in ("", "or")


def _is_bare(answer: str, figure: Figure, case: GradingCase) -> bool:
    """Say whether nothing beside the figure could bound it, turn it round, or give it another unit or subject."""
    words = case.words
    before = answer[: figure.start].rstrip()
    after = answer[figure.end :]
    if words.has(answer, "negation", "bound", "guess", "or") or "?" in after or re.search(r"[.;!\n]\s*\w", after):
        return False
    if before.endswith(("(", "-", "/")) or re.match(r" ?[-/'\"(]", after):
        return False
    lead = [word for word in tokens(before) if not words.has(word, "conclusion")]
    if not words.are_fillers(lead) or (words.has(before, "preposition") and not figure.like_a_year):
        return False

    # Where the question offers a choice, as of profit or loss, only the gold answer says which word is harmless.
    harmless = set(tokens(case.gold if words.has(case.question, "or") else case.question))
    question_numbers = re.findall(r"\d+", case.question)
    return words.are_fillers(word for word in tokens(after) if word not in harmless and word not in question_numbers)
