"""Which verdicts most need a second look."""

import re
from dataclasses import dataclass

from trailbench.analysis.outcome import Outcome
from trailbench.judging.judge import OVERLAP, RULES
from trailbench.judging.scorer import HARNESS


@dataclass(frozen=True, order=True)
class Doubt:
    """A reason to look at a verdict again."""

    rank: int
    """The lowest is the most doubtful."""
    why: str


def doubt_of(outcome: Outcome) -> Doubt:
    """Return the strongest reason to doubt an outcome's verdict."""
    judgment = outcome.judgment
    if judgment.verdict == "unjudged":
        return Doubt(0, "it has no verdict")
    if judgment.by in (RULES, HARNESS):
        return Doubt(4, "a rule decided it")
    gold = _words(outcome.question.answer or "")
    given = _words(outcome.answer.answer)
    any_gold_read, _ = outcome.gold_read
    if outcome.correct and not gold & given:
        return Doubt(1, "it passed, with no word of the gold answer")
    if not outcome.correct and 2 * len(gold & given) > len(gold):
        return Doubt(1, "it failed, with most words of the gold answer")
    if outcome.correct and any_gold_read is False:
        return Doubt(2, "it passed, though no gold page was read")
    if judgment.by == OVERLAP:
        return Doubt(3, "the overlap of words decided it")
    return Doubt(3, "a model decided it")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
