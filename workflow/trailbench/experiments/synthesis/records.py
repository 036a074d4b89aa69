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
"""The stages of the funnel, in order. Each can reject a candidate."""
STAGES: list[Stage] = list(get_args(Stage))
CALL_FAILED = "a model call failed"


class Draw(Struct, frozen=True):
    """The randomly drawn subject and method of one attempt."""

    origin: Page
    """Where the topic and the period were found."""
    document: str | None
    """The one document to ask of, or None for the whole corpus."""
    topic: str
    period: str | None
    method: str
    sources: int


class Proposal(Struct, frozen=True):
    """The question and answer that the writer proposed."""

    question: str
    answer: str
    reasoning: str
    expression: str | None = None
    """The arithmetic that gives the answer, or None where the method calls for none."""


class Quote(Struct, frozen=True):
    """Text that the writer gave as evidence, with its page."""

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
    """None where the answer was not compared with the proposed one."""
    agrees: bool = False
    failure: FailureKind | None = None
    """How the try failed, or else how its comparison did."""


class Candidate(Stored):
    """One attempt at a synthetic question, with all that the funnel has found out about it."""

    attempt: int
    drawn: Draw
    proposal: Proposal | None = None
    quotes: list[Quote] = []
    rejected_at: Stage | None = None
    reason: str = ""
    """One of a few fixed phrases, to be counted."""
    detail: str = ""
    checks: list[Trial] = []
    """Tries from all the cited pages, from none, and from each alone. `system` holds the stage that a try serves."""
    solvers: list[Trial] = []
    failures: list[FailureKind] = []
    usage: dict[str, Usage] = {}
    """Usage by role: `writer`, `answer` (the checks), `solver`, `judge`, and the models that search."""

    @property
    def pages(self) -> list[Page]:
        """Return the distinct pages that are quoted."""
        return list(dict.fromkeys(Page(quote.document, quote.page) for quote in self.quotes))

    @property
    def proposed(self) -> Proposal:
        """Return the proposal, or raise if the writer made none."""
        if self.proposal is None:
            raise ValueError(f"attempt {self.attempt} has no proposal")
        return self.proposal

    def as_question(self) -> Question:
        """Return the proposal as a question, whose id is a hash of its content."""
        proposal = self.proposed
        content_hash = digest((proposal.question, proposal.answer, self.drawn.document, self.pages))
        return Question(
            id=f"synthetic-{content_hash[:12]}",
            question=proposal.question,
            answer=proposal.answer,
            document=self.drawn.document,
            evidence=self.pages,
            kind=self.drawn.method,
            labelled_by="model",
        )

    def reject(self, stage: Stage, reason: str, detail: str = "") -> None:
        """Record that a stage rejected the candidate, and why."""
        self.rejected_at = stage
        self.reason = reason
        self.detail = detail

    def record_work(self, usage: dict[str, Usage], status: Status) -> None:
        """Add the usage of some work on the candidate to its totals, and note the failure if the work failed."""
        for role, used in usage.items():
            if used.calls:
                self.usage[role] = self.usage.get(role, Usage()) + used
        if status != "ok":
            self.failures.append(status)


def surviving(candidates: list[Candidate]) -> list[Candidate]:
    """Return the candidates that no stage has rejected."""
    return [candidate for candidate in candidates if candidate.rejected_at is None]


def accepted_questions(candidates: list[Candidate]) -> list[Question]:
    """Return the questions of the candidates that no stage rejected."""
    return [candidate.as_question() for candidate in surviving(candidates)]


def failures_of(candidates: list[Candidate]) -> list[FailureKind]:
    """Return the kind of every failure that the candidates met."""
    return [kind for candidate in candidates for kind in candidate.failures]
