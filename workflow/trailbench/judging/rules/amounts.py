"""Grading against a gold answer that is one figure, by finding the figure that the answer commits to."""

import re
from dataclasses import replace

from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import Match, compare, restates, same_last_digit
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.refusals import LONG, clauses, sentences
from trailbench.judging.rules.words import tokens

# A result may be followed by a few sentences of comment.
CLOSING_SENTENCES = 3
_ARITHMETIC = re.compile(r"[\d)%a-z] ?[/*+×÷] ?[$€£(]{0,3}\d|[\d)%n] [-x] [$€£(]{0,3}\d")
_BRACKETED = re.compile(r"\([^()]{1,200}\)")

Name = tuple[str, int | None, bool, str | None]


def grade_amount(gold: Figure, case: Case) -> Ruling | None:
    words = case.words
    if not words.has(case.question, "citation") or not words.has(case.question, "asks_label"):
        case = replace(
            case, answer=re.sub(rf"{words['citation'].pattern}\.? \d{{1,4}}(?![.,]?\d| ?%)", "", case.answer)
        )
    said = sentences(case.answer)
    asked = {_name(figure) for figure in find_figures(case.question, words)}
    stated = [(text, figures) for text in said if (figures := _offered(_result(text), gold, asked, case))]
    if stated and _gives_up(said, stated, gold, case):
        return Ruling("refused", "The answer gathers figures, and then says that it cannot tell.")
    if not stated or stated[-1][0] not in said[-CLOSING_SENTENCES:]:
        return None
    last, figures = stated[-1]
    result = figures[-1]
    if not all(restates(result, figure) for figure in figures):
        matches = {compare(gold, figure, case) for figure in figures}
        if words.has(last, "or") and len(stated) == 1 and matches != {Match.RIGHT} and _is_terse(last, figures):
            return Ruling("incorrect", "The answer offers several figures without choosing one.")
        return None
    if _ARITHMETIC.search(_result(last)):
        return None
    ending = said[len(said) - said[::-1].index(last) :]
    clause = next((one for one in reversed(clauses(last, words)) if result.digits in one), last)
    if words.has(clause, "negation", "bound", "guess") or words.has(" ".join(ending), "negation", "guess", "or"):
        return None
    others = [text for text, earlier in stated[:-1] if not all(restates(result, figure) for figure in earlier)]
    if others and not _concludes(last, others, case):
        return None
    matches = {compare(gold, figure, case) for figure in figures}
    # A restatement may be rounded further, so the most exact one stands.
    best = Match.RIGHT if Match.RIGHT in matches else Match.DOUBTFUL if len(matches) > 1 else matches.pop()
    if best is Match.SIGN and f"- {result.digits}" in last:
        return None  # the dash may be a bullet or a sign
    if best is Match.RIGHT and _turns_round(clause, case):
        return None
    worked = _is_worked(case.answer)
    if best is not Match.RIGHT and not worked and words.has(case.answer, "refusal", "aside"):
        return None
    # People are divided on working that ends near the gold figure but misses the decimals that were asked for.
    exacting = worked and not case.strict and words.has(case.question, "asks_decimals")
    if best is Match.RIGHT and exacting and not any(same_last_digit(gold, figure, case) for figure in figures):
        return None
    return best.ruling()


def _gives_up(said: list[str], stated: list[tuple[str, list[Figure]]], gold: Figure, case: Case) -> bool:
    """Whether a long answer has only inputs: no result among them, and a refusal after the last."""
    words = case.words
    after = " ".join(said[len(said) - said[::-1].index(stated[-1][0]) :])
    if len(tokens(case.answer)) < LONG or not words.has(after, "refusal"):
        return False
    if any("=" in text or words.has(text, "conclusion", "guess") for text, _ in stated):
        return False
    return all(compare(gold, figure, case) is Match.OUTSIDE for _, figures in stated for figure in figures)


def _turns_round(clause: str, case: Case) -> bool:
    """As "a profit of 5" does, where the question asks for the loss."""
    words = case.words
    return (
        words.has(case.question, "falling") and not words.has(case.question, "rising") and words.has(clause, "rising")
    )


def _is_worked(answer: str) -> bool:
    return bool(re.search(r"= ?[-$€£(]{0,3}\d", answer) and _ARITHMETIC.search(answer))


def _result(sentence: str) -> str:
    """The sentence without its working."""
    if not _ARITHMETIC.search(sentence):
        return sentence
    if "=" in sentence:
        before, _, after = sentence.rpartition("=")
        if after.count(")") <= after.count("("):
            sentence = after if _ARITHMETIC.search(before) else sentence
    return _BRACKETED.sub(lambda found: "" if _ARITHMETIC.search(found[0]) else found[0], sentence)


def _offered(text: str, gold: Figure, asked: set[Name], case: Case) -> list[Figure]:
    """The figures that could be meant as the answer: not years, nor numbers repeated from the question."""
    figures = find_figures(text, case.words)
    if _is_terse(text, figures) and text.strip() == case.answer and (len(figures) == 1 or case.words.has(text, "or")):
        return figures
    return [figure for figure in figures if _name(figure) not in asked and (gold.like_a_year or not figure.like_a_year)]


def _name(figure: Figure) -> Name:
    return figure.digits, figure.scale, figure.percent, figure.currency


def _is_terse(text: str, figures: list[Figure]) -> bool:
    return len(tokens(text)) <= 3 + sum(len(tokens(text[figure.start : figure.end])) for figure in figures)


def _concludes(last: str, others: list[str], case: Case) -> bool:
    """Whether the other figures are steps towards the last one, and not rivals to it."""
    words = case.words
    if any(words.has(text, "guess") for text in others):
        return False
    if _is_worked(case.answer):
        return words.has(last, "conclusion") or "=" in last or "=" in others[-1]
    return words.has(last, "conclusion") and not any(words.has(text, "conclusion") for text in others)
