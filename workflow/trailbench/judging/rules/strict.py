"""Scoring as OfficeQA is scored: a number or a bracketed list is right within the tolerance, and otherwise wrong."""

from dataclasses import replace

from trailbench.judging.rules.amounts import grade_amount
from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.comparing import gold_figure
from trailbench.judging.rules.dates import find_dates, without_dates
from trailbench.judging.rules.parts import grade_parts, is_list, items, plain
from trailbench.judging.rules.words import tokens


def grade_strictly(case: GradingCase) -> Ruling:
    """Grade against a gold figure or a bracketed list, item by item. This rule never abstains."""
    if not is_list(case.gold):
        return _grade_item(case) or Ruling("incorrect", "The answer does not commit to the gold figure.")
    wanted = items(case.gold, case.words)
    given = items(_list_in_answer(case), case.words)
    # [100,200] is one number or two.
    if len(wanted) == 1 and len(given) > 1:
        wanted = wanted[0].split(",")
    elif len(given) == 1 and len(wanted) > 1:
        given = given[0].split(",")
    if len(given) != len(wanted):
        return grade_parts(case) or Ruling("incorrect", "The answer does not have the gold list's items.")
    for number, (gold, answer) in enumerate(zip(wanted, given, strict=True), 1):
        ruling = _grade_item(replace(case, gold=gold, answer=answer))
        if ruling is None or ruling.verdict != "correct":
            return Ruling("incorrect", f"Item {number} is not the gold list's.")
    return Ruling("correct", "Every item matches the gold list's.")


def _list_in_answer(case: GradingCase) -> str:
    """Return the answer's bracketed list, or the whole answer if it has none or the words around it cast doubt."""
    opening = case.answer.find("[")
    closing = case.answer.rfind("]")
    if not 0 <= opening < closing:
        return case.answer
    around = f"{case.answer[:opening]} {case.answer[closing + 1 :]}"
    if case.words.has(around, "negation", "or", "guess"):
        return case.answer
    return case.answer[opening : closing + 1]


def _grade_item(case: GradingCase) -> Ruling | None:
    """Grade against one gold item, which is a figure, a date or a name."""
    words = case.words
    # Brackets may be a minus sign, and `plain` drops them.
    same_brackets = ("(" in case.gold) == ("(" in case.answer)
    if same_brackets and plain(case.gold, words) == plain(case.answer, words):
        return Ruling("correct", "The answer is the gold answer.")
    figure = gold_figure(case.gold, case)
    if figure:
        return grade_amount(figure, case)
    only_dates = not tokens(without_dates(f"{case.gold};{case.answer}", words))
    if only_dates and find_dates(case.gold, words) == find_dates(case.answer, words):
        return Ruling("correct", "The answer is the gold date.")
    return grade_parts(case)
