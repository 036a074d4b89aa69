"""Which system to choose: the cheapest that is shown to be close to the best. Or else, what would settle it."""

import math

from msgspec import Struct

from trailbench.analysis.costs import total
from trailbench.analysis.leaderboard import LeaderboardRow
from trailbench.analysis.rows import Name, table
from trailbench.analysis.study import CorpusRun
from trailbench.stats.power import questions_needed
from trailbench.stats.ranking import SystemScores, margin_tail

# A run that all but settles it is still not settled by one more question.
LEAST_GROWTH = 1.25


@table("decisions")
class DecisionRow(Struct):
    """The choice that one corpus allows."""

    corpus: Name
    corrected: bool
    margin: float
    cheapest_by: Name
    """`usd`, or `tokens` where a model has no price, or is free."""
    choice: Name
    """Empty where no system is shown to be within the margin of the best."""
    cheaper: Name
    """The systems that cost less than the choice."""
    more_questions: int | None = None
    more_clusters: int | None = None
    more_usd: float | None = None
    """The cost of asking and judging those questions, for the systems that could be the best."""


def decide(run: CorpusRun, scores: SystemScores, candidates: list[LeaderboardRow], corrected: bool) -> DecisionRow:
    """Choose among two or more systems, which come from the best."""
    margin = run.settings.margin
    answering = [row for row in candidates if len(run.costed_rows(row.system))]
    is_priced = all(row.usd_per_1000 for row in answering if row.tokens is not None)
    decision = DecisionRow(run.name, corrected, margin, "usd" if is_priced else "tokens", choice="", cheaper="")

    cheaper: list[str] = []
    for row in sorted(answering, key=lambda row: _expense(row, is_priced)):
        if row.largest_loss is not None and row.largest_loss <= margin:
            decision.choice = row.system
            decision.cheaper = ", ".join(cheaper)
            return decision
        cheaper.append(row.system)

    needed = _questions_to_settle([row.system for row in candidates], scores, margin)
    if math.isfinite(needed):
        best = candidates[0]
        clusters = len(set(scores.sample(best.system).clusters))
        more = math.ceil(max(needed, LEAST_GROWTH * best.questions) - best.questions)
        spent = total(_spent_usd(run, row.system, scores) for row in candidates if row.could_be_best)
        decision.more_questions = more
        decision.more_clusters = math.ceil(more * clusters / best.questions)
        decision.more_usd = None if spent is None else spent / best.questions * more
    return decision


def _expense(row: LeaderboardRow, is_priced: bool) -> tuple[float, float, float]:
    """Return the key that sorts the cheapest first. A team's own system of unknown cost is taken to be the dearest."""
    tokens = math.inf if row.tokens is None else row.tokens
    usd = math.inf if row.usd_per_1000 is None else row.usd_per_1000
    return usd if is_priced else tokens, tokens, -row.accuracy


def _questions_to_settle(systems: list[str], scores: SystemScores, margin: float) -> float:
    """Return the fewest questions that would show some system to be within the margin of every other."""
    tail = margin_tail(len(systems))
    needed = []
    for system in systems:
        others = [other for other in systems if other != system]
        needed.append(max(questions_needed(scores.gaps(other, system), margin, tail) for other in others))
    return min(needed)


def _spent_usd(run: CorpusRun, system: str, scores: SystemScores) -> float | None:
    """Return what asking and judging a system's scored questions cost. A team's own system sends us no bill."""
    amounts = []
    for outcome in run.attempted(system):
        if outcome.question.id in scores.of[system]:
            amounts.append(0.0 if outcome.answer.reported else run.costs.of_answer(outcome))
            amounts.append(run.costs.of_usage(outcome.scoring_usage, system))
    return total(amounts)
