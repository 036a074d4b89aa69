"""What a person has said of verdicts, and of synthetic questions."""

from typing import Literal

from trailbench.records.stored import Stored

Decision = Literal["correct", "incorrect", "refused", "scored", "approved", "rejected"]
Subject = tuple[str, str, str | None]


class Review(Stored):
    """A person's decision. It applies wherever the question, gold answer and answer are these."""

    question: str
    gold: str
    answer: str | None
    """None in the review of a question."""
    decision: Decision
    note: str = ""
    id: str = ""
    """The question's id, for whoever reads the file."""
    drawn: bool = False
    """It was drawn at random, and graded with no sight of the judge's verdict."""
    scores: dict[str, float] = {}
    """Where the decision is `scored`, the person's own score of the answer, by the name of each scorer."""
    reviewer: str = ""
    at: str = ""
    """When it was marked in the report, in ISO 8601 and UTC."""

    @property
    def subject(self) -> Subject:
        """The question, gold answer and answer that the review is about."""
        return self.question, self.gold, self.answer
