"""The file of reviews. It is the user's: appended to, never rewritten, and open to an editor."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from trailbench.documents.jsonl import Row, decode, parse_rows
from trailbench.errors import TrailbenchError
from trailbench.judging.passages import passages_of
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.records.reviews import Review, Subject
from trailbench.storage import append_line, digest, is_torn, locked

Reviews = dict[Subject, Review]

GRADES = {"all": 1.0, "most": 2 / 3, "part": 1 / 3, "none": 0.0}
"""The scores that a person can give."""


def subject_of(question: Question, answer: Answer | None = None) -> Subject:
    """Return the texts by which a review of this answer, or with no answer of the question itself, is found."""
    answer_text = answer.answer if answer else None
    return question.question, question.answer or "", answer_text


def subject_of_scores(question: Question, answer: Answer) -> Subject:
    """Return the same for a review of an answer's scores, which rest on the conversation and on its passages."""
    context = digest([question.history, passages_of(answer)])[:12]
    return question.question, f"(scores, with the passages {context})", answer.answer


def read_reviews(path: Path) -> Reviews:
    """Return the reviews in a file, if there is one. Where two lines have one subject, the later counts."""
    reviews: Reviews = {}
    for review in every_review(path):
        earlier = reviews.get(review.subject)
        if earlier and earlier.drawn:
            review.drawn = True  # a second look does not take an answer out of the sample
        reviews[review.subject] = review
    return reviews


def every_review(path: Path) -> list[Review]:
    """Return every line of a file of reviews, if there is one."""
    if not path.exists():
        return []
    reviews = []
    for location, row in _rows(path):
        try:
            review = msgspec.convert(row, Review, strict=False)  # a row keeps its decimals as text
        except msgspec.ValidationError as error:
            raise TrailbenchError(f"{location}: not a review ({error}).") from error
        is_of_question = review.answer is None
        if is_of_question != (review.decision in ("approved", "rejected")):
            raise TrailbenchError(f"{location}: a question is approved or rejected, and an answer has a verdict.")
        if not all(0 <= score <= 1 for score in review.scores.values()):
            raise TrailbenchError(f"{location}: a score is from 0 to 1.")
        reviews.append(review)
    return reviews


def disagreements(path: Path) -> dict[Subject, list[Review]]:
    """Return the last word of each reviewer, on every subject where those differ. The one that counts is last."""
    last_words: dict[Subject, dict[str, Review]] = {}
    for review in every_review(path):
        by_reviewer = last_words.setdefault(review.subject, {})
        by_reviewer.pop(review.reviewer, None)
        by_reviewer[review.reviewer] = review
    return {
        subject: list(by_reviewer.values())
        for subject, by_reviewer in last_words.items()
        if len({in_words(review) for review in by_reviewer.values()}) > 1
    }


def in_words(review: Review) -> str:
    """Return a review's decision, or its grade for each scorer."""
    grades = [f"{scorer} {nearest_grade(score)}" for scorer, score in sorted(review.scores.items())]
    return ", ".join(grades) or review.decision


def nearest_grade(score: float) -> str:
    """Return the grade that a person would give for this score."""
    return min(GRADES, key=lambda grade: abs(GRADES[grade] - score))


def take_in(marks: list[Review], path: Path) -> int:
    """Append the marks that are news to a file of reviews, and return their number.

    A mark is no news if the file has it already, or a later one by the same reviewer.
    """
    known: dict[tuple[Subject, str], list[Review]] = {}
    for review in every_review(path):
        known.setdefault((review.subject, review.reviewer), []).append(review)
    added = 0
    for mark in marks:
        earlier = known.setdefault((mark.subject, mark.reviewer), [])
        if not any(review == mark or review.at > mark.at for review in earlier):
            add_review(path, mark)
            earlier.append(mark)
            added += 1
    return added


def _rows(path: Path) -> Iterator[Row]:
    """Parse the file's lines. One that was never finished is blanked, so that the others keep their numbers."""
    lines = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        lines.append(b"" if is_torn(line, f"{path}, line {number}") else line)
    return parse_rows(decode(b"\n".join(lines), path), path)


def add_review(path: Path, review: Review) -> None:
    """Append a review to the file."""
    with locked(path) as file:
        append_line(file, review)
