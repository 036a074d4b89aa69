"""Accuracy as a person's review has it, beside the judge's."""

from trailbench.analysis.quality import share
from trailbench.analysis.study import CorpusRun, Study
from trailbench.judging.reviews import Reviews, subject_of
from trailbench.records.tables import ChangeRow, FailureRow, ReviewedRow, Tables


def add_reviews(study: Study, tables: Tables) -> None:
    reviews = study.reviews
    for run in study.runs if reviews else ():
        for system in run.outcomes:
            _add_system(run, system, reviews, tables)
    outcomes = [(run.name, each) for run in study.runs for every in run.outcomes.values() for each in every]
    current = {subject_of(each.question, each.answer) for _, each in outcomes}
    asked = {each.question.question: corpus for corpus, each in outcomes}
    for subject, review in reviews.items():
        if review.answer is not None and subject not in current and review.question in asked:
            detail = "The answer that it was about, or the gold answer, has changed."
            tables.failures.append(
                FailureRow(asked[review.question], "review no longer applies", "", review.id, detail)
            )


def _add_system(run: CorpusRun, system: str, reviews: Reviews, tables: Tables) -> None:
    graded, kept, correct, seen = run.graded(system), 0, 0, 0
    for each in graded:
        verdict: str = each.judgment.verdict
        review = reviews.get(subject_of(each.question, each.answer)) if each.answer.status == "ok" else None
        if (vetted := reviews.get(subject_of(each.question))) and vetted.decision == "rejected":
            review = vetted
        if review and review.decision != verdict:
            tables.review_changes.append(
                ChangeRow(run.name, system, each.question.id, verdict, review.decision, each.judgment.by, review.note)
            )
            verdict = review.decision
        seen, kept, correct = seen + bool(review), kept + (verdict != "rejected"), correct + (verdict == "correct")
    judged = sum(each.correct for each in graded)
    tables.reviewed.append(
        ReviewedRow(
            run.name,
            system,
            len(graded),
            judged,
            share(judged, len(graded))[0],
            seen,
            kept,
            correct,
            *share(correct, kept),
        )
    )
