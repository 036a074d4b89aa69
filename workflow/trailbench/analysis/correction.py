"""Scores corrected for the judge, by a person's blind review of a random sample of the questions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from trailbench.analysis.aggregates import mean_by_question
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import FailureRow, SystemRow, table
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


def review_order(outcomes: Mapping[str, Sequence[Outcome]], seed: int) -> dict[str, list[Outcome]]:
    """Return the questions in the random order of their review, each with the answers that a person must grade."""
    answers: dict[str, list[Outcome]] = {}
    for outcome in chain(*outcomes.values()):
        if outcome.question.answer is None:
            continue
        to_grade = answers.setdefault(outcome.question.id, [])
        if outcome.answer.status == "ok":
            to_grade.append(outcome)
    in_order = sorted(answers, key=lambda question_id: digest(["review", seed, question_id]))
    return {question_id: answers[question_id] for question_id in in_order}


def random_sample(run: CorpusRun) -> list[str]:
    """Return the questions up to the first that lacks a blind review. If all answers have reviews, any kind will do."""
    order = review_order(run.outcomes, run.settings.seed)
    reviews = {question_id: [run.review_of(outcome) for outcome in answers] for question_id, answers in order.items()}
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
    """Return the judge's scores as the random sample corrects them, or None if that is too small."""
    judged = run.scores()
    sample = set(random_sample(run))
    asked = max(len(values) for values in judged.of.values())
    if not sample or len(sample) < min(LEAST_REVIEWED, asked):
        return None

    by_system = {}
    for system, by_judge in judged.of.items():
        reviewed = [outcome for outcome in run.graded(system) if outcome.question.id in sample]
        if reviewed:
            by_person = mean_by_question((outcome.question.id, _is_right(run, outcome)) for outcome in reviewed)
            values = rectified(list(by_judge.values()), [by_person.get(question_id) for question_id in by_judge])
            by_system[system] = dict(zip(by_judge, values, strict=True))
    return SystemScores(by_system, run.clusters, slack(len(sample), asked))


def corrected(run: CorpusRun) -> Iterator[CorrectedRow | FailureRow]:
    """Yield each system's corrected accuracy, or a failure if a random review was begun and is still too small."""
    sample = set(random_sample(run))
    scores = corrected_scores(run)
    if scores:
        judged = run.scores()
        for system, values in scores.of.items():
            reviewed = len(sample & values.keys())
            by_judge = judged.sample(system).mean
            yield CorrectedRow(
                run.name, system, len(values), reviewed, by_judge, *share_interval(scores.sample(system))
            )
    elif any(review and review.drawn for review in map(run.review_of, run.every_outcome())):
        detail = (
            f"Every system's answer is reviewed for {len(sample)} of the {LEAST_REVIEWED} random questions that a "
            f"correction needs. Run `trailbench review --random {LEAST_REVIEWED}`."
        )
        yield FailureRow(run.name, "random review unfinished", "", run.name, detail)


def _is_right(run: CorpusRun, outcome: Outcome) -> bool:
    """Say whether a person found an answer correct. Where the system gave none, there was nothing to review."""
    review = run.review_of(outcome)
    return review is not None and review.decision == "correct"
