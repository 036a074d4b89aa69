"""Accuracy as a person's review has it, beside the judge's."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from trailbench.analysis.rows import Count, FailureRow, Id, ModelName, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Study
from trailbench.judging.reviews import Reviews, disagreements, in_words, nearest_grade, subject_of, subject_of_scores
from trailbench.records.gold import Question
from trailbench.records.reviews import Review, Subject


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

    @property
    def is_changed(self) -> bool:
        return self.accuracy != self.judged_accuracy


@table("review_totals")
class ReviewTotalsRow(Struct):
    """How many of a corpus's verdicts and scores people have reviewed, and how many of those they changed."""

    corpus: Name
    verdicts: int
    verdicts_changed: int
    scores: int
    scores_changed: int
    disputed: int
    """The answers on which reviewers differ."""


@table("review_changes")
class ChangeRow(Struct):
    """A verdict, or a score's nearest grade, that a person changed."""

    corpus: Name
    system: Name
    id: Id
    judged: Name
    reviewed: Name
    by: ModelName
    note: str
    reviewer: str = ""


def reviewed(study: Study) -> Iterator[Struct]:
    """Yield each system's accuracy after review, the verdicts that changed, and the reviews that no longer apply."""
    if not study.reviews:
        return
    disputed = disagreements(study.settings.reviews)
    current_subjects = set()
    corpus_of_question = {}
    for run in study.runs:
        yield from _of_corpus(run, disputed)
        for outcome in run.every_outcome():
            current_subjects.add(subject_of(outcome.question, outcome.answer))
            if outcome.scores:
                current_subjects.add(subject_of_scores(outcome.question, outcome.answer))
            corpus_of_question[outcome.question.question] = run.name

    for subject, review in study.reviews.items():
        if review.answer is not None and subject not in current_subjects and review.question in corpus_of_question:
            detail = "The answer that it was about, or the gold answer, has changed."
            yield FailureRow(corpus_of_question[review.question], "review no longer applies", "", review.id, detail)


def _of_corpus(run: CorpusRun, disputed: Mapping[Subject, list[Review]]) -> Iterator[Struct]:
    """Yield what the reviews changed in one corpus, where reviewers differ, and the totals."""
    of_verdicts: list[ChangeRow | ReviewedRow] = []
    if any(question.answer is not None for question in run.questions.values()):
        for system in run.outcomes:
            of_verdicts += _of_system(run, system, run.reviews)
    scores = list(_reviewed_scores(run))
    changed_scores = [row for row in scores if row.judged != row.reviewed]
    disputes = list(_disputes(run, disputed))
    yield from (*of_verdicts, *changed_scores, *disputes)

    verdicts = sum(row.reviewed for row in of_verdicts if isinstance(row, ReviewedRow))
    changed_verdicts = sum(isinstance(row, ChangeRow) for row in of_verdicts)
    if verdicts or scores:
        yield ReviewTotalsRow(run.name, verdicts, changed_verdicts, len(scores), len(changed_scores), len(disputes))


def _reviewed_scores(run: CorpusRun) -> Iterator[ChangeRow]:
    """Yield each score that a person gave, beside the scorer's, whether or not they differ."""
    for outcome in run.every_outcome():
        review = run.review_of_scores(outcome) if outcome.scores else None
        if review is None:
            continue
        for scorer, score in outcome.scores.items():
            if scorer in review.scores and score.value is not None:
                judged = f"{scorer} {nearest_grade(score.value)}"
                given = f"{scorer} {nearest_grade(review.scores[scorer])}"
                yield ChangeRow(
                    run.name, outcome.system, outcome.question.id, judged, given, score.by, review.note, review.reviewer
                )


def _disputes(run: CorpusRun, disputed: Mapping[Subject, list[Review]]) -> Iterator[FailureRow]:
    """Yield a failure for each answer on which reviewers differ, with what each said."""
    if not disputed:
        return
    for outcome in run.every_outcome():
        question = outcome.question
        for subject in (subject_of(question, outcome.answer), subject_of_scores(question, outcome.answer)):
            if subject in disputed:
                said = [f"{review.reviewer or 'Unnamed'}: {in_words(review)}." for review in disputed[subject]]
                detail = f"{' '.join(said)} The last counts."
                yield FailureRow(run.name, "reviewers differ", outcome.system, question.id, detail)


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
                by = outcome.judgment.by
                yield ChangeRow(
                    run.name, system, question.id, verdict, review.decision, by, review.note, review.reviewer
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
