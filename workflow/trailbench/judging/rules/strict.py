"""Scoring as OfficeQA is scored: a number or a bracketed list is right within the tolerance, and otherwise wrong."""

from dataclasses import replace

from trailbench.judging.rules.amounts import grade_amount
from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import gold_figure
from trailbench.judging.rules.dates import find_dates, without_dates
from trailbench.judging.rules.parts import grade_parts, is_list, items, plain
from trailbench.judging.rules.words import tokens


def grade_strictly(case: Case) -> Ruling:
    if not is_list(case.gold):
        return _grade_item(case) or Ruling("incorrect", "The answer does not commit to the gold figure.")
    wanted = items(case.gold, case.words)
    opening, closing = case.answer.find("["), case.answer.rfind("]")
    frame = f"{case.answer[:opening]} {case.answer[closing + 1 :]}"
    framed = 0 <= opening < closing and not case.words.has(frame, "negation", "or", "guess")
    given = items(case.answer[opening : closing + 1] if framed else case.answer, case.words)
    if len(wanted) == 1 < len(given):
        # [100,200] is one number or two.
        wanted = wanted[0].split(",")
    elif len(given) == 1 < len(wanted):
        given = given[0].split(",")
    if len(given) != len(wanted):
        return grade_parts(case) or Ruling("incorrect", "The answer does not have the gold list's items.")
    for number, (gold, answer) in enumerate(zip(wanted, given, strict=True), 1):
        ruling = _grade_item(replace(case, gold=gold, answer=answer))
        if ruling is None or ruling.verdict != "correct":
            return Ruling("incorrect", f"Item {number} is not the gold list's.")
    return Ruling("correct", "Every item matches the gold list's.")


def _grade_item(case: Case) -> Ruling | None:
    words = case.words
    if plain(case.gold, words) == plain(case.answer, words) and ("(" in case.gold) == ("(" in case.answer):
        return Ruling("correct", "The answer is the gold answer.")
    if figure := gold_figure(case.gold, case):
        return grade_amount(figure, case)
    only_dates = not tokens(without_dates(f"{case.gold};{case.answer}", words))
    if only_dates and find_dates(case.gold, words) == find_dates(case.answer, words):
        return Ruling("correct", "The answer is the gold date.")
    return grade_parts(case)
