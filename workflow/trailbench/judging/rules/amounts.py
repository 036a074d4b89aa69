"""Grading against a gold answer that is one figure. The answer is a figure alone, or ends by stating one."""

import re
from dataclasses import replace
from itertools import takewhile

from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.comparing import NEAR, Match, compare
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.refusals import sentences
from trailbench.judging.rules.words import tokens

# An answer with more words than this before its figure is prose.
MOST_LEADING_WORDS = 3
# A sentence that shares this many words with the question restates it.
LEAST_RESTATED_WORDS = 4
# Arithmetic in brackets at the end of a sentence, as in "25% (10 / 40)."
_ARITHMETIC_AFTER = re.compile(r" \([^()]{1,40} [/*+×÷] [^()]{1,40}\)\.?$")
# Arithmetic up to its last equals sign, as in "10 / 40 = 25%".
_ARITHMETIC_BEFORE = re.compile(r"[^/*+×÷]*[/*+×÷].*= ?")


def grade_amount(gold: Figure, case: GradingCase) -> Ruling | None:
    """Grade the figure that the answer ends on against the gold figure. Abstain unless it plainly states just one."""
    working, conclusion = _split_off_conclusion(case)
    figures = _candidates(conclusion, gold, case)
    if _is_said_at_two_scales(conclusion, figures, gold, case):
        figures = figures[:1]
        conclusion = conclusion[: figures[0].end]
    if len(figures) != 1:
        return None
    (figure,) = figures
    if not _states_plainly(conclusion, figure, case) or not _follows_from(conclusion, " ".join(working), case):
        return None

    match = compare(gold, figure, case)
    is_terse = not working and len(tokens(conclusion[: figure.start])) <= MOST_LEADING_WORDS
    if case.strict or match is Match.RIGHT or is_terse:
        return match.ruling()
    # People are divided on prose that ends near the gold figure, and on a wrong figure that comes with a caveat.
    lenient = replace(case, tolerance=case.tolerance + NEAR)
    is_far = compare(gold, figure, lenient) in (Match.OUTSIDE, Match.INEXACT)
    if is_far and not case.words.has(case.answer, "refusal", "aside"):
        return match.ruling()
    return None


def _split_off_conclusion(case: GradingCase) -> tuple[list[str], str]:
    """Return the sentences of the answer's working, and the sentence that gives its result."""
    citation = rf" ?[(\[]{case.words['citation'].pattern}\.? \d{{1,4}}[)\]]"  # such as " (page 12)"
    said = sentences(re.sub(citation, "", case.answer))
    # The result may be followed by where it was found.
    if len(said) > 1 and _only_names_source(said[-1], case):
        said.pop()
    *working, conclusion = said
    conclusion = _ARITHMETIC_AFTER.sub("", conclusion)
    arithmetic = _ARITHMETIC_BEFORE.match(conclusion)
    if arithmetic:
        working.append(arithmetic[0])
        conclusion = f"so the answer is {conclusion[arithmetic.end() :]}"
    return working, conclusion


def _only_names_source(sentence: str, case: GradingCase) -> bool:
    """Say whether a sentence names a source, with no doubt and no figure of its own."""
    if not case.words.has(sentence, "source") or case.words.has(sentence, "negation", "guess", "turn", "aside"):
        return False
    return not _new_figures(sentence, case)


def _candidates(conclusion: str, gold: Figure, case: GradingCase) -> list[Figure]:
    """Return the figures of the conclusion that could be its answer."""
    new_figures = _new_figures(conclusion, case)
    if new_figures:
        return new_figures
    figures = find_figures(conclusion, case.words)
    if gold.like_a_year or len(tokens(conclusion)) == 1:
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


def _is_said_at_two_scales(conclusion: str, figures: list[Figure], gold: Figure, case: GradingCase) -> bool:
    """Say whether the figures are the right one twice over, as in "$4.1 billion ($4,100 million)"."""
    right = [figure for figure in figures if compare(gold, figure, case) is Match.RIGHT]
    scales = {(figure.scale, figure.percent) for figure in right}
    if len(figures) != 2 or len(scales) != 2:
        return False
    first, second = figures
    return conclusion[first.end : second.start].strip(" ,(") in ("", "or")


def _states_plainly(sentence: str, figure: Figure, case: GradingCase) -> bool:
    """Say whether nothing beside the figure could bound it, turn it round, or give it another unit."""
    words = case.words
    before = sentence[: figure.start].rstrip()
    after = sentence[figure.end :]
    # A remark that starts within three words of the figure is ignored, with all that follows it.
    if re.match(rf"[ ,(]+(?:\w+ ){{0,2}}{words['remark'].pattern}", after):
        after = ""
    if words.has(sentence, "negation", "bound", "guess", "or") or "?" in after:
        return False
    if before.endswith(("(", "-", "/")) or re.match(r" ?[-/'\"(]", after):
        return False

    question_words = set(tokens(case.question))
    directions = {word for word in tokens(before) if words.has(word, "falling", "rising")}
    if not directions <= question_words or not _introduces_figure(before, case):
        return False
    # Where the question offers a choice, as of profit or loss, only the gold answer says which word is harmless.
    harmless = set(tokens(case.gold)) if words.has(case.question, "or") else question_words
    question_numbers = re.findall(r"\d+", case.question)
    return words.are_fillers(word for word in tokens(after) if word not in harmless and word not in question_numbers)


def _introduces_figure(before: str, case: GradingCase) -> bool:
    """Say whether the text before a figure presents that figure as the answer.

    A preposition must hang on a word of the question: "a fee of" does, and "in excess of" and "half of" do not.
    """
    words = case.words
    lead = tokens(before)
    last_word = lead[-1] if lead else ""
    if not lead or before.endswith(":") or last_word == "=":
        return not words.has(last_word, "citation")
    # The fillers just before the figure, the nearest first.
    fillers = list(takewhile(words["filler"].fullmatch, reversed(lead)))
    if not fillers:
        return False
    if not words.has(fillers[-1], "preposition"):
        return True
    before_preposition = lead[: -len(fillers)]
    return bool(before_preposition) and before_preposition[-1] in tokens(case.question)


def _follows_from(conclusion: str, working: str, case: GradingCase) -> bool:
    """Say whether the last sentence is the result of those before it, and not one more candidate."""
    words = case.words
    has_figures = bool(find_figures(working, words))
    if words.has(working, "guess"):
        return False
    if not has_figures:
        return True
    if re.search(r"answer: ?\W?\d", working):
        return False
    shared_words = set(tokens(conclusion)) & set(tokens(case.question))
    return words.has(conclusion, "conclusion") or len(shared_words) >= LEAST_RESTATED_WORDS
