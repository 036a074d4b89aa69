"""The tables of every scorer other than correctness: each answer's score, each system's mean, and paired tests."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import Count, FailureRow, Id, ModelName, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.judging.scorer_registry import load_scorer
from trailbench.stats.ranking import compare_pairs


@table("scores")
class ScoreRow(SystemRow):
    """One system's mean score, over the questions where that is known."""

    scorer: Name
    description: str
    mean: float | None
    low: float | None
    high: float | None
    unknown: Count


@table("paired_scores")
class ScorePairRow(Struct):
    """The test of two systems' scores, on the questions where both are known."""

    corpus: Name
    scorer: Name
    system_a: Name
    system_b: Name
    questions: int
    difference: float
    low: float
    high: float
    p_adjusted: float
    conclusive: bool
    with_baseline: bool


@table("answer_scores")
class AnswerScoreRow(Struct):
    """One scorer's score of one answer."""

    corpus: Name
    system: Name
    id: Id
    repeat: int
    scorer: Name
    value: float | None
    by: ModelName
    status: Name


def mean_scores(run: CorpusRun) -> Iterator[ScoreRow]:
    """Yield each system's mean by each scorer."""
    for scorer in run.scorers:
        description = load_scorer(run.scorer_entries[scorer]).description
        for system in run.outcomes:
            rows = run.rows(system)
            known = rows[rows[scorer].notna()]
            scored = sum(scorer in outcome.scores for outcome in run.attempted(system))
            yield ScoreRow(
                run.name,
                system,
                known.id.nunique(),
                scorer,
                description,
                *run.share(known, known[scorer]),
                unknown=run.count(scored - len(known)),
            )


def answer_scores(run: CorpusRun) -> Iterator[AnswerScoreRow | FailureRow]:
    """Yield every score, and a failure for each that its scorer could not finish."""
    for outcome in run.every_outcome():
        for score in outcome.scores.values():
            yield AnswerScoreRow(
                run.name, outcome.system, score.id, score.repeat, score.scorer, score.value, score.by, score.status
            )
            if score.status != "ok":
                detail = f"{score.scorer}: {score.reason}"
                yield FailureRow(run.name, f"unscored: {score.status}", outcome.system, score.id, detail)


def paired_scores(run: CorpusRun) -> Iterator[ScorePairRow]:
    """Test each pair of systems by each scorer, just as their accuracy is tested."""
    for scorer in run.scorers:
        for pair, test in compare_pairs(run.scores(scorer), run.baseline, run.controls).items():
            yield ScorePairRow(
                run.name,
                scorer,
                *pair,
                len(test.gaps.values),
                test.gaps.mean,
                *test.interval,
                p_adjusted=test.adjusted,
                conclusive=test.conclusive,
                with_baseline=run.baseline in pair,
            )
