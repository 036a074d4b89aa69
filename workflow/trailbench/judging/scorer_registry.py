"""Finding a scorer by its entry in the config: a file of `scorers/`, a module of the user's, or a rubric."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from trailbench.config.scorers import Rubric, ScorerEntry
from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.judging import scorers
from trailbench.judging.scorer import Scorer
from trailbench.plugins import Plugins
from trailbench.records.gold import Question

CORRECTNESS = "correctness"
FAITHFULNESS = "faithfulness"
COMPLETENESS = "completeness"

# Scorers are imported by name, so that a change to one reruns no job that does not use it.
_RUBRIC_MODULE = "trailbench.judging.rubric"
_SCORERS = Plugins(scorers, "scorer")


@cache
def load_scorer(entry: ScorerEntry) -> Scorer:
    """Return the `SCORER` of the module with this name, or the scorer of a rubric."""
    if isinstance(entry, Rubric):
        of_rubric: Scorer = import_module(_RUBRIC_MODULE).scorer_of(entry.rubric)
        return of_rubric
    scorer, file = _SCORERS.load(entry)
    if not isinstance(scorer, Scorer):
        raise TrailbenchError(f"scorers: `{entry}` ({file}) must set SCORER to a Scorer of trailbench.judging.")
    return scorer


def scorer_module(entry: ScorerEntry) -> str:
    """Return the module that holds a scorer's code."""
    return _RUBRIC_MODULE if isinstance(entry, Rubric) else _SCORERS.module_name(entry)


def other_scorers(settings: Settings, questions: Iterable[Question]) -> list[ScorerEntry]:
    """Return a study's scorers other than correctness. If it lists none, they are those that need no gold answer."""
    if settings.scorers is not None:
        return [entry for entry in settings.scorers if entry != CORRECTNESS]
    if all(question.answer is not None for question in questions):
        return []
    return [FAITHFULNESS, COMPLETENESS] if settings.judge else [FAITHFULNESS]


def question_for_reviewer(entry: ScorerEntry) -> str:
    """Return what a person is asked who scores an answer in a scorer's place."""
    scorer = load_scorer(entry)
    return scorer.for_reviewer or f"{entry}: {scorer.description}"
