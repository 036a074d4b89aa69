"""The troop beside the single agent, on the questions that fork."""

from collections.abc import Iterator

from trailbench.analysis.expense import hops_taken
from trailbench.analysis.quality import mean
from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.systems.base.system import Troop

SINGLE = "forest"


@table("forks")
class ForkRow(SystemRow):
    correct: int
    all_gold: int
    split: int
    """The questions that went to more than one forager."""
    hops: float | None
    tokens: float | None
    model_seconds: float | None


def forks(run: CorpusRun) -> Iterator[ForkRow]:
    """A question forks if its kind says so. Where no kind does, those that a troop split are taken to."""
    troops = [name for name, needs in run.needs.items() if isinstance(needs.system, Troop)]
    asked = [each for troop in troops for each in run.outcomes[troop]]
    forked = {each.question.id for each in asked if "fork" in (each.question.kind or "").lower()}
    forked = forked or {each.question.id for each in asked if _was_split(each)}
    for system in (name for name in (SINGLE, *troops) if forked and name in run.outcomes):
        outcomes = [each for each in run.outcomes[system] if each.question.id in forked]
        yield ForkRow(
            run.name,
            system,
            len(outcomes),
            correct=sum(each.correct for each in outcomes),
            all_gold=sum(bool(each.gold_read[1]) for each in outcomes),
            split=sum(map(_was_split, outcomes)),
            hops=mean(hops_taken(each, False) for each in outcomes),
            tokens=mean(each.tokens for each in outcomes),
            model_seconds=mean(each.answer.usage.seconds for each in outcomes),
        )


def _was_split(outcome: Outcome) -> bool:
    return any(step.forager for step in outcome.answer.trace)
