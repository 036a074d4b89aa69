"""Which verdicts most need a second look."""

import re
from dataclasses import dataclass

from trailbench.analysis.study import Outcome
from trailbench.judging.judge import HARNESS, OVERLAP, RULES


@dataclass(frozen=True, order=True)
class Doubt:
    rank: int
    """The lowest is the most doubtful."""
    why: str


def doubt_of(outcome: Outcome) -> Doubt:
    question, judgment = outcome.question, outcome.judgment
    if judgment.verdict == "unjudged":
        return Doubt(0, "it has no verdict")
    if judgment.by in (RULES, HARNESS):
        return Doubt(4, "a rule decided it")
    gold, given = (set(re.findall(r"\w+", text.casefold())) for text in (question.answer or "", outcome.answer.answer))
    if outcome.correct and not gold & given:
        return Doubt(1, "it passed, with no word of the gold answer")
    if not outcome.correct and 2 * len(gold & given) > len(gold):
        return Doubt(1, "it failed, with most words of the gold answer")
    if outcome.correct and outcome.gold_read[0] is False:
        return Doubt(2, "it passed, though no gold page was read")
    if judgment.by == OVERLAP:
        return Doubt(3, "the overlap of words decided it")
    return Doubt(3, "a model decided it")
