"""Grading against a gold answer that is one figure. The answer is a figure alone, or ends by stating one."""

import re
from dataclasses import replace
from itertools import takewhile

from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import NEAR, Match, compare
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.refusals import sentences
from trailbench.judging.rules.words import tokens


def grade_amount(gold: Figure, case: Case) -> Ruling | None:
    words = case.words
    said = sentences(re.sub(rf" ?[(\[]{words['citation'].pattern}\.? \d{{1,4}}[)\]]", "", case.answer))
    # The result may be followed by where it was found.
    cites = words.has(said[-1], "source") and not words.has(said[-1], "negation", "guess", "turn", "aside")
    if len(said) > 1 and cites and not _offered(said[-1], case):
        said.pop()
    *working, last = said
    # Its arithmetic may stand after it in brackets, or before it.
    last = re.sub(r" \([^()]{1,40} [/*+×÷] [^()]{1,40}\)\.?$", "", last)
    if calculation := re.match(r"[^/*+×÷]*[/*+×÷].*= ?", last):
        working, last = [*working, last[: calculation.end()]], f"so the answer is {last[calculation.end() :]}"
    # In "Two in 2022" the year is not the answer.
    figures = _offered(last, case) or [
        each
        for each in find_figures(last, words)
        if gold.like_a_year or each.digits == gold.digits or len(tokens(last)) == 1
    ]
    scales = {(each.scale, each.percent) for each in figures if compare(gold, each, case) is Match.RIGHT}
    if len(figures) == len(scales) == 2 and last[figures[0].end : figures[1].start].strip(" ,(") in ("", "or"):
        last, figures = last[: figures[0].end], figures[:1]  # it is said again at another scale
    if len(figures) != 1 or not _states(last, figures[0], case) or not _follows(last, " ".join(working), case):
        return None
    match = compare(gold, figures[0], case)
    if case.strict or match is Match.RIGHT or (not working and len(tokens(last[: figures[0].start])) <= 3):
        return match.ruling()
    # People are divided on prose that ends near the gold figure, and on a wrong figure that comes with a caveat.
    far = compare(gold, figures[0], replace(case, tolerance=case.tolerance + NEAR)) in (Match.OUTSIDE, Match.INEXACT)
    return match.ruling() if far and not words.has(case.answer, "refusal", "aside") else None


def _offered(text: str, case: Case) -> list[Figure]:
    """The figures that are neither years nor repeated from the question."""
    asked, figures = re.findall(r"\d+", case.question), find_figures(text, case.words)
    plain = (each for each in figures if not (each.currency or each.percent or each.scale or each.minus))
    repeated = [each for each in plain if each.like_a_year or each.digits in asked]
    return [each for each in figures if each not in repeated]


def _states(sentence: str, figure: Figure, case: Case) -> bool:
    """Whether nothing beside the figure could bound it, turn it round, or give it another unit."""
    words, asked = case.words, set(tokens(case.question))
    before, after = sentence[: figure.start].rstrip(), sentence[figure.end :]
    if re.match(rf"[ ,(]+(?:\w+ ){{0,2}}{words['remark'].pattern}", after):
        after = ""
    lead, rest = tokens(before), tokens(after)
    if words.has(sentence, "negation", "bound", "guess", "or") or before.endswith(("(", "-", "/")) or "?" in after:
        return False
    if re.match(r" ?[-/'\"(]", after) or any(
        word not in asked for word in lead if words.has(word, "falling", "rising")
    ):
        return False
    # Where the question offers a choice, as of profit or loss, only the gold answer says which word is harmless.
    harmless = set(tokens(case.gold)) if words.has(case.question, "or") else asked
    numbers = re.findall(r"\d+", case.question)
    return _introduces(before, case) and all(
        word in harmless or word in numbers or words["filler"].fullmatch(word) for word in rest
    )


def _introduces(before: str, case: Case) -> bool:
    """A preposition must hang on a word of the question: "a fee of" does, and "in excess of" and "half of" do not."""
    words, lead = case.words, tokens(before)
    if not lead or before.endswith(":") or lead[-1] == "=":
        return not words.has(" ".join(lead[-1:]), "citation")
    fillers = list(takewhile(words["filler"].fullmatch, reversed(lead)))
    if fillers and words.has(fillers[-1], "preposition"):
        return bool(set(lead[: -len(fillers)][-1:]) & set(tokens(case.question)))
    return bool(fillers)


def _follows(last: str, working: str, case: Case) -> bool:
    """Whether the last sentence is the result of those before it, and not one more candidate."""
    words = case.words
    if not find_figures(working, words):
        return not words.has(working, "guess")
    repeats_question = len(set(tokens(last)) & set(tokens(case.question))) > 3
    return (
        (words.has(last, "conclusion") or repeats_question)
        and not re.search(r"answer: ?\W?\d", working)
        and not words.has(working, "guess")
    )
