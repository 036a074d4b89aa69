"""The troop beside the single agent, on the questions that fork."""

from collections.abc import Iterator

from trailbench.analysis.aggregates import mean
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import Count, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.systems.base.system import Troop

SINGLE = "forest"


@table("forks")
class ForkRow(SystemRow):
    """A system's results on the questions that fork."""

    correct: Count
    all_gold: Count
    split: Count
    """The questions that went to more than one forager."""
    hops: float | None
    tokens: float | None
    model_seconds: float | None


def forks(run: CorpusRun) -> Iterator[ForkRow]:
    """Yield the single agent's row and each troop's, if any question forks."""
    troops = [name for name, needs in run.needs.items() if isinstance(needs.system, Troop)]
    forked = _forked_questions([outcome for troop in troops for outcome in run.outcomes[troop]])
    for system in (SINGLE, *troops):
        if not forked or system not in run.outcomes:
            continue
        rows = run.rows(system)
        rows = rows[rows.id.isin(forked)]
        split = sum(_was_split(outcome) for outcome in run.outcomes[system] if outcome.question.id in forked)
        yield ForkRow(
            run.name,
            system,
            rows.id.nunique(),
            correct=run.count(rows.correctness),
            all_gold=run.count(rows.all_gold),
            split=run.count(split),
            hops=mean(rows.hops_taken),
            tokens=mean(rows.tokens),
            model_seconds=mean(rows.model_seconds),
        )


def _forked_questions(of_troops: list[Outcome]) -> set[str]:
    """Return the questions whose kind says that they fork, or if there are none, those that a troop split."""
    by_kind = {outcome.question.id for outcome in of_troops if "fork" in (outcome.question.kind or "").lower()}
    return by_kind or {outcome.question.id for outcome in of_troops if _was_split(outcome)}


def _was_split(outcome: Outcome) -> bool:
    return any(step.forager for step in outcome.answer.trace)
