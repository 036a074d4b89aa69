"""The checks that need no model: faithfulness, relevance and diversity. Each gives its first objection, or None."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from trailbench.documents.library import Library
from trailbench.experiments.synthesis.recipes import recipes
from trailbench.experiments.synthesis.records import Candidate, Proposal
from trailbench.experiments.synthesis.wording import Figure, figures, sizes, words
from trailbench.records.documents import Page
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.calculator import calculate
from trailbench.text.languages import Language

LEAST_QUOTE_CHARACTERS = 12
LEAST_QUESTION_WORDS = 4
# Arithmetic needs these without any page stating them: for per cent, scales, halves, months and days.
CONSTANTS = {0, 1, 2, 12, 100, 365, 10**3, 10**6, 10**9}
# Words that begin alike count as one word, inflected.
STEM = 5
TWINS_SHARE = 0.8


class Objection(NamedTuple):
    reason: str
    detail: str = ""


def unfaithful(candidate: Candidate, library: Library, language: Language, tolerance: float) -> Objection | None:
    if not candidate.quotes:
        return Objection("nothing is quoted")
    for quote in candidate.quotes:
        page, bare = library.passage(Page(quote.document, quote.page)).text, "".join(quote.text.split())
        if len(bare) < LEAST_QUOTE_CHARACTERS or not any(map(str.isalpha, bare)):
            return Objection("a quote is too slight to mean anything", quote.text)
        # Without its spaces, or cut short, a quote could make a new figure of the page's digits.
        numbers = {word for word in words(quote.text) if word[0].isdigit()}
        if bare not in "".join(page.split()) or not numbers <= set(words(page)):
            return Objection("a quote is not on its page", quote.text)
    proposal, quoted = candidate.proposed, "\n".join(quote.text for quote in candidate.quotes)
    stated = sizes(quoted, language)
    # An answer may repeat the question's year, which a table's row does not state.
    asked = {figure.text for figure in figures(proposal.question, language) if figure.is_year}
    given = [figure for figure in figures(proposal.answer, language) if figure.text not in asked]
    if proposal.expression is not None:
        return _miscalculated(proposal, given, stated, tolerance)
    if not (all(figure.size in stated for figure in given) if given else _worded_from(proposal, quoted)):
        return Objection("the quotes do not support the answer", proposal.answer)
    return None


def _miscalculated(proposal: Proposal, given: list[Figure], stated: set[float], tolerance: float) -> Objection | None:
    expression = proposal.expression or ""
    try:
        value = calculate(expression)
    except ToolError as error:
        return Objection("the expression cannot be computed", f"{expression}: {error}")
    operands = [figure.size for figure in figures(expression, "english")]
    inputs = sum(size in stated for size in operands)
    counts = range(inputs + 1)  # a mean divides by the number of its inputs
    if invented := [size for size in operands if size not in {*stated, *CONSTANTS, *counts}]:
        return Objection("an input is not in the quotes", f"{invented[0]:.15g} in {expression}")
    if inputs < 2:
        return Objection("the expression does not combine quoted figures", expression)
    values = [value, value * 100] if "%" in proposal.answer and not re.search(r"\b100\b", expression) else [value]
    results = [figure for figure in given if any(_comes_to(each, figure, tolerance) for each in values)]
    if not results or any(figure not in results and figure.size not in stated for figure in given):
        return Objection("the expression does not give the answer", f"{expression} = {value:.15g}")
    return None


def _comes_to(value: float, figure: Figure, tolerance: float) -> bool:
    rounding = 0.500001 * 10.0**-figure.decimals if figure.size else 0.0
    return abs(value - (-figure.size if figure.negative else figure.size)) <= max(rounding, tolerance * abs(value))


def _worded_from(proposal: Proposal, quoted: str) -> bool:
    """Whether most of what the answer adds to the question is in the quotes. Longer words weigh more."""
    answer, question, quotes = (
        {word[:STEM] for word in words(text)} for text in (proposal.answer, proposal.question, quoted)
    )
    added = answer - question or answer
    return 2 * sum(map(len, added & quotes)) > sum(map(len, added))


def irrelevant(candidate: Candidate, language: Language) -> Objection | None:
    question, answer = candidate.proposed.question, candidate.proposed.answer
    if len(words(question)) < LEAST_QUESTION_WORDS:
        return Objection("the question is too short to stand alone", question)
    if pointer := recipes().pointers[language].find(question, whole_corpus=candidate.drawn.document is None):
        return Objection("the question points to text that a reader will not have", pointer)
    amounts = {figure.size for figure in figures(answer, language) if not figure.is_year}
    if set(words(answer)) <= set(words(question)) or (amounts and amounts <= sizes(question, language)):
        return Objection("the question gives away its answer", answer)
    return None


def repetitive(candidate: Candidate, accepted: Iterable[Candidate]) -> Objection | None:
    asked, answer = set(words(candidate.proposed.question)), words(candidate.proposed.answer)
    for other in accepted:
        theirs = set(words(other.proposed.question))
        if len(asked & theirs) >= TWINS_SHARE * len(asked | theirs):
            return Objection("it is worded like an accepted question", f"attempt {other.attempt}")
        if answer == words(other.proposed.answer) and set(candidate.pages) & set(other.pages):
            return Objection("an accepted question has the same answer from the same page", f"attempt {other.attempt}")
    return None
