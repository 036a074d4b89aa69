"""Records that hold or depend on gold data. Import-linter keeps every system from importing this module."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from trailbench.records.answers import Status, Turn
from trailbench.records.documents import Page
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage

Verdict = Literal["correct", "incorrect", "refused", "unjudged"]


class Quotation(Struct):
    """Evidence that a question file gives as words, and not as a page."""

    text: str
    document: str | None = None


class Question(Stored):
    """A question with its gold data. Systems get a `Query` in its place."""

    id: str
    question: str
    answer: str | None = None
    document: str | None = None
    evidence: list[Page] | None = None
    """None where nobody has labelled it; empty where no page holds the answer."""
    kind: str | None = None
    hops: int | None = None
    labelled_by: str | None = None
    """`model` for a synthetic question that no person has approved."""
    columns: dict[str, str] = {}
    """The question file's other columns, which slice the results."""
    quotations: list[Quotation] = []
    """Evidence that was given as words. Once the documents are read, their pages are in `evidence`."""
    whole: list[str] = []
    """Documents in several parts that are cited as page 1, which means any part."""
    history: list[Turn] = []
    """The turns of the conversation before it."""
    conversation: str | None = None
    """The conversation's name, if the question file gives one."""
    own_document: str | None = None
    """A document that is the question itself."""
    absent: list[str] = []
    """Documents that are judged relevant, and that the corpus lacks."""
    documents: list[str] | None = None
    """If the question file gives a list of documents, the only ones that may be seen."""
    where: dict[str, Any] | None = None
    """What the metadata of the documents that may be seen must be."""

    @property
    def asked(self) -> str:
        """All that the user has said: the earlier questions, and this one."""
        return "\n".join([*(turn.content for turn in self.history if turn.role == "user"), self.question])

    def as_gold(self, pages: Iterable[Page]) -> list[Page]:
        """Return the distinct pages as `evidence` would name them, where a document cited whole is its page 1."""
        named = (Page(page.document, 1) if page.document in self.whole else page for page in pages)
        return list(dict.fromkeys(named))

    def is_gold(self, page: Page) -> bool:
        """Say whether a page is evidence, or is part of a document that is cited whole."""
        (named,) = self.as_gold([page])
        return named in (self.evidence or [])


class Judgment(Stored):
    """Whether an answer is correct: a line of `judgments/SYSTEM.jsonl`."""

    id: str
    verdict: Verdict
    by: str
    """The judge model's name, `rules`, or `harness` where there was nothing to judge."""
    reason: str
    status: Status = "ok"
    """How the judge's own call ended."""
    usage: Usage = Usage()
    repeat: int = 1
