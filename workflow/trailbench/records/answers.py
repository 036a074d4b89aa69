"""What a system is asked, and what it gives back."""

from typing import Literal

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.documents import Page, Passage
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage

Status = Literal["ok"] | FailureKind


class Turn(Struct, frozen=True):
    """One message of the conversation before a question."""

    role: Literal["user", "assistant"]
    content: str


class Query(Stored):
    """All that a system learns of a question."""

    id: str
    text: str
    document: str | None
    """The one document to look in, or None for the whole corpus."""
    history: list[Turn] = []
    own_document: str | None = None
    """A document that is the question itself, as in some of BEIR's sets. A retriever passes over it."""
    allowed: list[str] | None = None
    """The only documents that may be seen, if the question has a filter."""

    @property
    def only(self) -> frozenset[str] | None:
        """The filter, in the form that `Components.only` takes."""
        return None if self.allowed is None else frozenset(self.allowed)


class Retrieval(Stored):
    """What a retriever found for one question: a line of `retrieval/SYSTEM.jsonl`."""

    id: str
    read: list[Page]
    passages: list[Passage]
    status: Status = "ok"
    error: str | None = None
    search_usage: dict[str, Usage] = {}
    search_seconds: float = 0.0
    ranked: list[Page] = []
    """The first 20 distinct pages, whatever the budget."""
    reached: list[tuple[Page, int]] = []
    """The least reading budget at which each page is read, for those within twice the study's."""


class Step(Struct):
    """One step of a trace: a tool call and what it showed, the passages of a one-call system, or the answer."""

    tool: str
    argument: str
    thought: str = ""
    observation: str = ""
    read: list[Page] = []
    tokens_read: int = 0
    cut: bool = False
    """The tool found more than the model was shown."""
    gave_way: list[int] = []
    """Earlier steps, counted from 1, whose observations were removed to make room for this one's."""
    forager: int = 0
    """Which forager of a troop took this step, counted from 1."""
    images: list[Page] = []
    """The pages among `read` that were shown as images."""


class Reported(Struct):
    """What a team's own system said of its answer. None means that it did not say."""

    usd: float | None = None
    seconds: float | None = None
    has_pages: bool = False
    asked_at: float | None = None
    """When a live system was asked, in seconds since 1970."""
    passages: list[str] | None = None
    """The texts that it answered from."""
    documents: list[str] = []
    """Its sources, where it names them with no pages."""
    not_understood: list[str] = []
    """A sentence on each thing that the system gave and that could not be read, such as its pages."""


class Answer(Stored):
    """One system's answer to one question, however it ended: a line of `answers/SYSTEM.jsonl`."""

    id: str
    status: Status
    answer: str = ""
    error: str | None = None
    read: list[Page] = []
    tokens_read: int = 0
    trace: list[Step] = []
    out_of_steps: bool = False
    usage: Usage = Usage()
    """What the answer model used."""
    search_usage: dict[str, Usage] = {}
    """What the other models used, by role."""
    search_seconds: float = 0.0
    """Time spent searching outside any model."""
    citations: list[Page] = []
    reported: Reported | None = None
    """For a system that the team runs itself, in place of all that trailbench would have measured."""
    repeat: int = 1
    """Which asking of the question this was, counted from 1."""
