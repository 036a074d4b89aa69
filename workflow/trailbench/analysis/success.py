"""What counts as a right answer in the decision: a correct one, or without gold, a complete and supported one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from trailbench.analysis.outcome import Outcome
from trailbench.judging.scorer_registry import COMPLETENESS, FAITHFULNESS

# An answer is complete if it has more than this share of the key points.
COMPLETE = 0.5
# An answer is supported if its faithfulness is at least this.
SUPPORTED = 0.75


@dataclass(frozen=True)
class Success:
    """The test that one corpus's answers must pass. It is the same for every system."""

    by_completeness: bool
    by_support: bool

    @classmethod
    def among(cls, outcomes: Iterable[Outcome]) -> "Success":
        """Choose the test that these outcomes allow.

        Support is asked of nobody if some system mostly gives no passages, since that would handicap the others.
        """
        has_completeness = False
        support_is_known: dict[str, list[bool]] = {}
        for outcome in outcomes:
            if outcome.question.answer is not None or outcome.answer.status != "ok":
                continue
            values = _values(outcome)
            has_completeness |= values.get(COMPLETENESS) is not None
            if not outcome.is_control:
                has_passages = FAITHFULNESS in values and _has_only_text(outcome)
                support_is_known.setdefault(outcome.system, []).append(has_passages)
        by_support = all(2 * sum(known) >= len(known) for known in support_is_known.values())
        return cls(has_completeness, has_completeness and by_support)

    @property
    def name(self) -> str:
        """What an answer with no gold answer must be, or `accuracy` if such answers cannot be counted."""
        if not self.by_completeness:
            return "accuracy"
        return "complete and supported" if self.by_support else "complete"

    def of(self, outcome: Outcome) -> bool | None:
        """Say whether an answer is right, if that can be told. One that a scorer failed on is not, as if unjudged."""
        if outcome.question.answer is not None:
            return outcome.correct
        if not self.by_completeness:
            return None
        used = [COMPLETENESS, FAITHFULNESS] if self.by_support else [COMPLETENESS]
        if any(outcome.scores[scorer].status != "ok" for scorer in used if scorer in outcome.scores):
            return False
        return self.by_scores(_values(outcome))

    def by_scores(self, values: Mapping[str, float | None]) -> bool | None:
        """Say whether these scores make an answer right. Support that is not known counts against nobody."""
        completeness = values.get(COMPLETENESS)
        if completeness is None:
            return None
        faithfulness = values.get(FAITHFULNESS) if self.by_support else None
        return completeness > COMPLETE and (faithfulness is None or faithfulness >= SUPPORTED)


def _values(outcome: Outcome) -> dict[str, float | None]:
    return {scorer: score.value for scorer, score in outcome.scores.items()}


def _has_only_text(outcome: Outcome) -> bool:
    """Say whether an answer rests on passages, and on no image."""
    answer = outcome.answer
    if answer.reported:
        return bool(answer.reported.passages)
    return bool(answer.read) and not any(step.images for step in answer.trace)
