"""Accuracy as a person's review has it, beside the judge's."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import (
    FailureRow,
    Id,
    ModelName,
    Name,
    SystemRow,
    table,
)
from trailbench.analysis.study import CorpusRun, Study
from trailbench.judging.reviews import Reviews, subject_of


@table("reviewed")
class ReviewedRow(SystemRow):
    judged_correct: int
    judged_accuracy: float | None
    reviewed: int
    kept: int
    """The questions, less those that a person rejected."""
    correct: int
    accuracy: float | None
    low: float | None
    high: float | None


@table("review_changes")
class ChangeRow(Struct):
    corpus: Name
    system: Name
    id: Id
    judged: Name
    reviewed: Name
    by: ModelName
    note: str


def reviewed(study: Study) -> Iterator[Struct]:
    reviews = study.reviews
    for run in study.runs if reviews else ():
        for system in run.outcomes:
            yield from _of_system(run, system, reviews)
    outcomes = [(run.name, each) for run in study.runs for every in run.outcomes.values() for each in every]
    current = {subject_of(each.question, each.answer) for _, each in outcomes}
    asked = {each.question.question: corpus for corpus, each in outcomes}
    for subject, review in reviews.items():
        if review.answer is not None and subject not in current and review.question in asked:
            detail = "The answer that it was about, or the gold answer, has changed."
            yield (FailureRow(asked[review.question], "review no longer applies", "", review.id, detail))


def _of_system(run: CorpusRun, system: str, reviews: Reviews) -> Iterator[ChangeRow | ReviewedRow]:
    graded, kept, seen = run.graded(system), [], 0
    for each in graded:
        verdict: str = each.judgment.verdict
        review = run.review_of(each)
        if (vetted := reviews.get(subject_of(each.question))) and vetted.decision == "rejected":
            review = vetted
        if review and review.decision != verdict:
            yield (
                ChangeRow(run.name, system, each.question.id, verdict, review.decision, each.judgment.by, review.note)
            )
            verdict = review.decision
        seen += bool(review)
        kept += [(each.question, verdict == "correct")] * (verdict != "rejected")
    judged = sum(each.correct for each in graded)
    yield (
        ReviewedRow(
            run.name,
            system,
            len(graded),
            judged,
            judged / len(graded) if graded else None,
            seen,
            len(kept),
            sum(right for _, right in kept),
            *run.share(kept),
        )
    )
