"""Scores corrected for the judge, by a person's blind review of a random sample of the questions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from trailbench.analysis.aggregates import mean_by_question
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import FailureRow, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.stats import share_interval
from trailbench.stats.prediction_powered import rectified, slack
from trailbench.stats.ranking import SystemScores
from trailbench.storage import digest

# With fewer, the interval would rest on the two errors that are imagined, and on little else.
LEAST_REVIEWED = 20


@table("corrected")
class CorrectedRow(SystemRow):
    """A system's accuracy by the judge, and as the review corrects it."""

    reviewed: int
    judged_accuracy: float
    accuracy: float
    low: float
    high: float


@table("corrected_scores")
class CorrectedScoreRow(SystemRow):
    """A system's mean score by a scorer, and as the review corrects it."""

    scorer: Name
    reviewed: int
    scored_mean: float
    mean: float
    low: float
    high: float


def review_order(
    outcomes: Mapping[str, Sequence[Outcome]], seed: int, of_scores: bool = False
) -> dict[str, list[Outcome]]:
    """Return the questions in the random order of their review, each with the answers that a person must grade.

    Verdicts and scores are two samples: of the questions that have a gold answer, and of those that have scores.
    """
    answers: dict[str, list[Outcome]] = {}
    for outcome in chain(*outcomes.values()):
        is_in_sample = bool(outcome.scores) if of_scores else outcome.question.answer is not None
        if not is_in_sample:
            continue
        to_grade = answers.setdefault(outcome.question.id, [])
        has_a_score = any(score.value is not None for score in outcome.scores.values())
        if outcome.answer.status == "ok" and (has_a_score or not of_scores):
            to_grade.append(outcome)
    in_order = sorted(answers, key=lambda question_id: digest(["review", seed, question_id]))
    return {question_id: answers[question_id] for question_id in in_order}


def random_sample(run: CorpusRun, of_scores: bool = False) -> list[str]:
    """Return the questions up to the first that lacks a blind review. If all answers have reviews, any kind will do."""
    order = review_order(run.outcomes, run.settings.seed, of_scores)
    review_of = run.review_of_scores if of_scores else run.review_of
    reviews = {question_id: [review_of(outcome) for outcome in answers] for question_id, answers in order.items()}
    every_review = list(chain(*reviews.values()))
    if every_review and all(every_review):
        return list(order)

    sample = []
    for question_id, of_question in reviews.items():
        if not all(review and review.drawn for review in of_question):
            break
        sample.append(question_id)
    has_a_review = any(reviews[question_id] for question_id in sample)
    return sample if has_a_review else []


def corrected_scores(run: CorpusRun) -> SystemScores | None:
    """Return who was right on each question, as the random samples correct it, or None if one is too small."""
    has_gold = run.frame.correctness.notna()
    parts = []
    if has_gold.any():
        parts.append(_corrected_accuracy(run))
    if run.success.by_completeness:
        judged = run.scores("success", run.frame[~has_gold])
        parts.append(_correct(run, judged, random_sample(run, of_scores=True), partial(_is_success, run)))
    known = [part for part in parts if part]
    if not parts or len(known) < len(parts):
        return None

    by_system: dict[str, dict[str, float]] = defaultdict(dict)
    for part in known:
        for system, values in part.of.items():
            by_system[system] |= values
    return SystemScores(dict(by_system), run.clusters, max(part.slack for part in known))


def corrected(run: CorpusRun) -> Iterator[CorrectedRow | FailureRow]:
    """Yield each system's corrected accuracy, or a failure if a random review was begun and is still too small."""
    sample = set(random_sample(run))
    scores = _corrected_accuracy(run)
    if scores:
        judged = run.scores("correctness")
        for system, values in scores.of.items():
            reviewed = len(sample & values.keys())
            by_judge = judged.sample(system).mean
            interval = share_interval(scores.sample(system))
            yield CorrectedRow(run.name, system, len(values), reviewed, by_judge, *interval)
    elif any(review and review.drawn for review in map(run.review_of, run.every_outcome())):
        yield _unfinished(run, len(sample))


def corrected_means(run: CorpusRun) -> Iterator[CorrectedScoreRow | FailureRow]:
    """Yield the same for every other scorer."""
    if not run.scorers or not run.reviews:
        return
    sample = random_sample(run, of_scores=True)
    rows = []
    for scorer in run.scorers:
        scored = run.scores(scorer)
        scores = _correct(run, scored, sample, partial(_persons_score, run, scorer))
        if scores is None:
            continue
        for system, values in scores.of.items():
            reviewed = len(values.keys() & sample)
            by_scorer = scored.sample(system).mean
            interval = share_interval(scores.sample(system))
            rows.append(CorrectedScoreRow(run.name, system, len(values), scorer, reviewed, by_scorer, *interval))
    yield from rows
    if not rows and any(map(run.review_of_scores, run.every_outcome())):
        yield _unfinished(run, len(sample))


def _corrected_accuracy(run: CorpusRun) -> SystemScores | None:
    return _correct(run, run.scores("correctness"), random_sample(run), partial(_is_right, run))


def _correct(
    run: CorpusRun, judged: SystemScores, sample: list[str], by_person: Callable[[Outcome], float | None]
) -> SystemScores | None:
    """Correct some scores by a person's scores of a random sample, or return None if that is too small."""
    questions = {question_id for values in judged.of.values() for question_id in values}
    sampled = questions.intersection(sample)
    if not sampled or len(sample) < min(LEAST_REVIEWED, len(questions)):
        return None

    by_system = {}
    for system, by_judge in judged.of.items():
        graded = []
        for outcome in run.attempted(system):
            value = by_person(outcome) if outcome.question.id in sampled else None
            if value is not None and outcome.question.id in by_judge:
                graded.append((outcome.question.id, value))
        if graded:
            reviewed = mean_by_question(graded)
            values = rectified(list(by_judge.values()), [reviewed.get(question_id) for question_id in by_judge])
            by_system[system] = dict(zip(by_judge, values, strict=True))
    return SystemScores(by_system, run.clusters, slack(len(sampled), len(questions))) if by_system else None


def _unfinished(run: CorpusRun, reviewed: int) -> FailureRow:
    detail = (
        f"Every system's answer is reviewed for {reviewed} of the {LEAST_REVIEWED} random questions that a "
        f"correction needs. Go on in report.html, or run `trailbench review --random {LEAST_REVIEWED}`."
    )
    return FailureRow(run.name, "random review unfinished", "", run.name, detail)


def _is_right(run: CorpusRun, outcome: Outcome) -> bool:
    """Say whether a person found an answer correct. Where the system gave none, there was nothing to review."""
    review = run.review_of(outcome)
    return review is not None and review.decision == "correct"


def _is_success(run: CorpusRun, outcome: Outcome) -> bool:
    """Say whether a person found an answer complete and supported."""
    review = run.review_of_scores(outcome) if outcome.answer.status == "ok" else None
    return review is not None and bool(run.success.by_scores(review.scores))


def _persons_score(run: CorpusRun, scorer: str, outcome: Outcome) -> float | None:
    """Return a person's score of an answer. Where the system gave none, the scorer's own stands."""
    if outcome.answer.status != "ok":
        return outcome.scores[scorer].value if scorer in outcome.scores else None
    review = run.review_of_scores(outcome)
    return review.scores.get(scorer) if review else None
