"""Accuracy as a person's review has it, beside the judge's."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import Count, FailureRow, Id, ModelName, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.judging.reviews import Reviews, subject_of, subject_of_scores
from trailbench.records.gold import Question


@table("reviewed")
class ReviewedRow(SystemRow):
    """A system's accuracy by the judge, and with each reviewed verdict as the person gave it."""

    judged_correct: Count
    judged_accuracy: float | None
    reviewed: int
    kept: int
    """The questions, less those that a person rejected."""
    correct: Count
    accuracy: float | None
    low: float | None
    high: float | None


@table("review_changes")
class ChangeRow(Struct):
    """A verdict that a person changed."""

    corpus: Name
    system: Name
    id: Id
    judged: Name
    reviewed: Name
    by: ModelName
    note: str


def reviewed(study: Study) -> Iterator[Struct]:
    """Yield each system's accuracy after review, the verdicts that changed, and the reviews that no longer apply."""
    if not study.reviews:
        return
    current_subjects = set()
    corpus_of_question = {}
    for run in study.runs:
        if any(question.answer is not None for question in run.questions.values()):
            for system in run.outcomes:
                yield from _of_system(run, system, study.reviews)
        for outcome in run.every_outcome():
            current_subjects.add(subject_of(outcome.question, outcome.answer))
            if outcome.scores:
                current_subjects.add(subject_of_scores(outcome.question, outcome.answer))
            corpus_of_question[outcome.question.question] = run.name

    for subject, review in study.reviews.items():
        if review.answer is not None and subject not in current_subjects and review.question in corpus_of_question:
            detail = "The answer that it was about, or the gold answer, has changed."
            yield FailureRow(corpus_of_question[review.question], "review no longer applies", "", review.id, detail)


def _of_system(run: CorpusRun, system: str, reviews: Reviews) -> Iterator[ChangeRow | ReviewedRow]:
    """Yield each of a system's verdicts that a review changed, and then its accuracy."""
    graded = run.graded(system)
    kept: list[tuple[Question, bool]] = []
    reviewed_answers = 0
    for outcome in graded:
        question = outcome.question
        verdict: str = outcome.judgment.verdict
        review = run.review_of(outcome)
        of_question = reviews.get(subject_of(question))
        if of_question and of_question.decision == "rejected":
            review = of_question

        if review:
            reviewed_answers += 1
            if review.decision != verdict:
                yield ChangeRow(
                    run.name, system, question.id, verdict, review.decision, outcome.judgment.by, review.note
                )
            verdict = review.decision
        if verdict != "rejected":
            kept.append((question, verdict == "correct"))

    judged_correct = sum(outcome.correct for outcome in graded)
    yield ReviewedRow(
        run.name,
        system,
        len({outcome.question.id for outcome in graded}),
        run.count(judged_correct),
        judged_correct / len(graded) if graded else None,
        reviewed_answers,
        len({question.id for question, _ in kept}),
        run.count(sum(is_right for _, is_right in kept)),
        *run.share_of(kept),
    )
