"""The record of each attempt at a synthetic question."""

from typing import Literal, get_args

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.answers import Status
from trailbench.records.documents import Page
from trailbench.records.gold import Question, Verdict
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage
from trailbench.storage import digest

Stage = Literal[
    "writing",
    "faithfulness",
    "relevance",
    "diversity",
    "answerability",
    "closed_book",
    "single_source",
    "gate",
    "verifier",
    "surplus",
]
STAGES: list[Stage] = list(get_args(Stage))
CALL_FAILED = "a model call failed"


class Draw(Struct, frozen=True):
    origin: Page
    """Where the topic and the period were found."""
    document: str | None
    """The one document to ask of, or None for the whole corpus."""
    topic: str
    period: str | None
    method: str
    sources: int


class Proposal(Struct, frozen=True):
    question: str
    answer: str
    reasoning: str
    expression: str | None = None
    """None where the method calls for no arithmetic."""


class Quote(Struct, frozen=True):
    document: str
    page: int
    text: str


class Trial(Struct):
    """One try at a proposed question, by a model that was not shown the proposed answer."""

    system: str
    model: str
    seed: int | None
    status: Status
    answer: str
    working: str
    read: list[Page]
    usage: Usage
    verdict: Verdict | None = None
    """None where it was not compared with the proposed answer."""
    agrees: bool = False
    failure: FailureKind | None = None
    """Of the try, or else of its comparison."""


class Candidate(Stored):
    attempt: int
    drawn: Draw
    proposal: Proposal | None = None
    quotes: list[Quote] = []
    rejected_at: Stage | None = None
    reason: str = ""
    """One of a few fixed phrases, to be counted."""
    detail: str = ""
    checks: list[Trial] = []
    """From the cited pages, from none, and from each alone. `system` is the stage that the try serves."""
    solvers: list[Trial] = []
    failures: list[FailureKind] = []
    usage: dict[str, Usage] = {}
    """By role: `writer`, `answer` (the checks), `solver`, `judge`, and the models that search."""

    @property
    def pages(self) -> list[Page]:
        """Its sources."""
        return list(dict.fromkeys(Page(quote.document, quote.page) for quote in self.quotes))

    @property
    def proposed(self) -> Proposal:
        if self.proposal is None:
            raise ValueError(f"attempt {self.attempt} has no proposal")
        return self.proposal

    def as_question(self) -> Question:
        content = (self.proposed.question, self.proposed.answer, self.drawn.document, self.pages)
        return Question(f"synthetic-{digest(content)[:12]}", *content, self.drawn.method, labelled_by="model")

    def reject(self, stage: Stage, reason: str, detail: str = "") -> None:
        self.rejected_at, self.reason, self.detail = stage, reason, detail

    def account(self, usage: dict[str, Usage], status: Status) -> None:
        """Notes what some work for it used, and how that ended."""
        for role, used in usage.items():
            if used.calls:
                self.usage[role] = self.usage.get(role, Usage()) + used
        if status != "ok":
            self.failures.append(status)


def surviving(candidates: list[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.rejected_at is None]


def accepted_questions(candidates: list[Candidate]) -> list[Question]:
    return [candidate.as_question() for candidate in surviving(candidates)]
