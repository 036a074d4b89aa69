"""The file of reviews. It is the user's: appended to, never rewritten, and open to an editor."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from trailbench.documents.jsonl import Row, decode, parse_rows
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Answer
from trailbench.records.gold import Question
from trailbench.records.reviews import Review, Subject
from trailbench.storage import append_line, is_torn, locked

Reviews = dict[Subject, Review]


def subject_of(question: Question, answer: Answer | None = None) -> Subject:
    return question.question, question.answer or "", answer.answer if answer else None


def read_reviews(path: Path) -> Reviews:
    """Of two lines on one subject, the later counts."""
    reviews: Reviews = {}
    for place, row in _rows(path) if path.exists() else ():
        try:
            review = msgspec.convert(row, Review)
        except msgspec.ValidationError as error:
            raise TrailbenchError(f"{place}: not a review ({error}).") from error
        if (review.answer is None) != (review.decision in ("approved", "rejected")):
            raise TrailbenchError(f"{place}: a question is approved or rejected, and an answer has a verdict.")
        if earlier := reviews.get(review.subject):
            review.drawn |= earlier.drawn  # a second look does not take an answer out of the sample
        reviews[review.subject] = review
    return reviews


def _rows(path: Path) -> Iterator[Row]:
    lines = enumerate(path.read_bytes().splitlines(), 1)
    whole = b"\n".join(b"" if is_torn(line, f"{path}, line {number}") else line for number, line in lines)
    return parse_rows(decode(whole, path), path)


def add_review(path: Path, review: Review) -> None:
    with locked(path) as file:
        append_line(file, review)
