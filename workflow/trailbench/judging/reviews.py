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
    if not path.exists():
        return {}
    reviews: Reviews = {}
    for location, row in _rows(path):
        try:
            review = msgspec.convert(row, Review, strict=False)  # a row keeps its decimals as text
        except msgspec.ValidationError as error:
            raise TrailbenchError(f"{location}: not a review ({error}).") from error
        is_of_question = review.answer is None
        if is_of_question != (review.decision in ("approved", "rejected")):
            raise TrailbenchError(f"{location}: a question is approved or rejected, and an answer has a verdict.")
        earlier = reviews.get(review.subject)
        if earlier and earlier.drawn:
            review.drawn = True  # a second look does not take an answer out of the sample
        reviews[review.subject] = review
    return reviews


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
