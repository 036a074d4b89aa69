"""The checks that need no model: faithfulness, relevance and diversity. Each gives its first objection, or None."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from trailbench.documents.library import Library
from trailbench.experiments.synthesis.question_rules import question_rules
from trailbench.experiments.synthesis.records import Candidate, Proposal, Quote
from trailbench.experiments.synthesis.wording import numbers, words
from trailbench.records.documents import Page
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.calculator import calculate
from trailbench.text.figures import StatedFigure, possible_sizes, stated_figures
from trailbench.text.languages import Language

LEAST_QUOTE_CHARACTERS = 12
LEAST_QUESTION_WORDS = 4
# Arithmetic needs these without any page stating them: for per cent, scales, halves, months and days.
CONSTANTS = {0, 1, 2, 12, 100, 365, 10**3, 10**6, 10**9}
# Words that begin with the same few letters count as one word, inflected.
STEM_LETTERS = 5
# Two questions are duplicates if they share this much of their words (Jaccard similarity).
DUPLICATE_SIMILARITY = 0.8
# Rounding moves a figure by up to half of its last digit. The excess allows for floating-point error.
ROUNDING = 0.500001


class Objection(NamedTuple):
    """Why a candidate fails a check."""

    reason: str
    detail: str = ""


def unfaithful(candidate: Candidate, library: Library, language: Language, tolerance: float) -> Objection | None:
    """Object unless every quote is on its page, and the quotes support the answer."""
    if not candidate.quotes:
        return Objection("nothing is quoted")
    for quote in candidate.quotes:
        objection = _misquoted(quote, library)
        if objection:
            return objection
    proposal = candidate.proposed
    quoted = "\n".join(quote.text for quote in candidate.quotes)
    quoted_sizes = possible_sizes(quoted, language)
    # An answer may repeat the question's year, which a table's row does not state.
    asked_years = {figure.digits for figure in stated_figures(proposal.question, language) if figure.is_year}
    answered = [figure for figure in stated_figures(proposal.answer, language) if figure.digits not in asked_years]
    if proposal.expression is not None:
        return _miscalculated(proposal, answered, quoted_sizes, tolerance)
    if answered:
        supported = all(figure.size in quoted_sizes for figure in answered)
    else:
        supported = _is_worded_from(proposal, quoted)
    if not supported:
        return Objection("the quotes do not support the answer", proposal.answer)
    return None


def _misquoted(quote: Quote, library: Library) -> Objection | None:
    """Object to a quote that is too slight, or that is not on its page. Spacing does not count."""
    page_text = library.passage(Page(quote.document, quote.page)).text
    unspaced = "".join(quote.text.split())
    has_letters = any(character.isalpha() for character in unspaced)
    if len(unspaced) < LEAST_QUOTE_CHARACTERS or not has_letters:
        return Objection("a quote is too slight to mean anything", quote.text)
    on_page = unspaced in "".join(page_text.split())
    # Without its spaces, or cut short, a quote could make a new figure of the page's digits.
    same_numbers = set(numbers(quote.text)) <= set(numbers(page_text))
    if not (on_page and same_numbers):
        return Objection("a quote is not on its page", quote.text)
    return None


def _miscalculated(
    proposal: Proposal, answered: list[StatedFigure], quoted_sizes: set[float], tolerance: float
) -> Objection | None:
    """Object unless the proposal's expression combines quoted figures, and gives the figures in its answer."""
    expression = proposal.expression or ""
    try:
        value = calculate(expression)
    except ToolError as error:
        return Objection("the expression cannot be computed", f"{expression}: {error}")

    operands = [figure.size for figure in stated_figures(expression, "english")]
    quoted_operands = [size for size in operands if size in quoted_sizes]
    counts = range(len(quoted_operands) + 1)  # a mean divides by the number of its inputs
    allowed = {*quoted_sizes, *CONSTANTS, *counts}
    for size in operands:
        if size not in allowed:
            return Objection("an input is not in the quotes", f"{size:.15g} in {expression}")
    if len(quoted_operands) < 2:
        return Objection("the expression does not combine quoted figures", expression)

    values = [value]
    if "%" in proposal.answer and not re.search(r"\b100\b", expression):
        values.append(value * 100)  # the expression may give as a fraction what the answer gives in per cent
    computed = [figure for figure in answered if _matches_any(figure, values, tolerance)]
    unexplained = [figure for figure in answered if figure not in computed and figure.size not in quoted_sizes]
    if not computed or unexplained:
        return Objection("the expression does not give the answer", f"{expression} = {value:.15g}")
    return None


def _matches_any(figure: StatedFigure, values: list[float], tolerance: float) -> bool:
    """Say whether a figure equals one of the values, to within its own rounding or the relative tolerance."""
    signed = -figure.size if figure.negative else figure.size
    rounding = ROUNDING * 10.0**-figure.decimals if figure.size else 0.0
    return any(abs(value - signed) <= max(rounding, tolerance * abs(value)) for value in values)


def _is_worded_from(proposal: Proposal, quoted: str) -> bool:
    """Say whether most of what the answer adds to the question is in the quotes. Longer words weigh more."""
    answer_stems = _stems(proposal.answer)
    added = answer_stems - _stems(proposal.question)
    if not added:
        added = answer_stems
    added_letters = sum(len(stem) for stem in added)
    quoted_letters = sum(len(stem) for stem in added & _stems(quoted))
    return 2 * quoted_letters > added_letters


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in words(text)}


def irrelevant(candidate: Candidate, language: Language) -> Objection | None:
    """Object to a question that does not stand alone, or that gives away its answer."""
    question = candidate.proposed.question
    answer = candidate.proposed.answer
    if len(words(question)) < LEAST_QUESTION_WORDS:
        return Objection("the question is too short to stand alone", question)
    pointer = question_rules().pointers[language].find(question, whole_corpus=candidate.drawn.document is None)
    if pointer:
        return Objection("the question points to text that a reader will not have", pointer)
    amounts = {figure.size for figure in stated_figures(answer, language) if not figure.is_year}
    gives_words = set(words(answer)) <= set(words(question))
    gives_amounts = bool(amounts) and amounts <= possible_sizes(question, language)
    if gives_words or gives_amounts:
        return Objection("the question gives away its answer", answer)
    return None


def repetitive(candidate: Candidate, accepted: Iterable[Candidate]) -> Objection | None:
    """Object to a question that is worded like an accepted one, or has the same answer from the same page."""
    question_words = set(words(candidate.proposed.question))
    answer_words = words(candidate.proposed.answer)
    for earlier in accepted:
        detail = f"attempt {earlier.attempt}"
        earlier_words = set(words(earlier.proposed.question))
        if len(question_words & earlier_words) >= DUPLICATE_SIMILARITY * len(question_words | earlier_words):
            return Objection("it is worded like an accepted question", detail)
        same_answer = answer_words == words(earlier.proposed.answer)
        if same_answer and set(candidate.pages) & set(earlier.pages):
            return Objection("an accepted question has the same answer from the same page", detail)
    return None
