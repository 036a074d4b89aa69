"""What a run can decide about questions that have no gold answer, in words, before anything is spent."""

from collections.abc import Iterator
from typing import NamedTuple

from trailbench.judging.scorer_registry import COMPLETENESS, FAITHFULNESS
from trailbench.pipeline.plan import Plan


class Outlook(NamedTuple):
    """How one corpus's questions without a gold answer will be scored."""

    text: str
    can_be_ranked: bool
    """Whether any question of the corpus will count in a ranking."""


def outlooks(plan: Plan) -> Iterator[Outlook]:
    """Yield the outlook of each corpus in which some question has no gold answer."""
    for corpus, questions in plan.questions.items():
        without_gold = sum(question.answer is None for question in questions)
        if not without_gold:
            continue
        start = f"{corpus}: {without_gold:,} of {len(questions):,} questions have no gold answer"
        if COMPLETENESS not in plan.scorers:
            remedy = "List `completeness` in `scorers`" if plan.settings.judge else "Name a chat model as models.judge"
            has_others = without_gold < len(questions) or corpus in plan.settings.synthesized
            yield Outlook(f"{start}, and will count in no ranking. {remedy}, to rank by completeness.", has_others)
            continue
        test = "complete (it has most of the key points in what all the systems read)"
        if FAITHFULNESS in plan.scorers:
            test += " and supported by its own passages"
        yield Outlook(f"{start}. There, an answer counts as right if it is {test}.", True)
