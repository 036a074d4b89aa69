"""Records that hold or depend on gold data. Import-linter keeps every system from importing this module."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from trailbench.records.answers import Status
from trailbench.records.documents import Page
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage

Verdict = Literal["correct", "incorrect", "refused", "unjudged"]


class Quotation(Struct):
    text: str
    document: str | None = None


class Question(Stored):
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

    def as_gold(self, pages: Iterable[Page]) -> list[Page]:
        """The distinct pages, named as `evidence` names them."""
        return list(dict.fromkeys(Page(each.document, 1) if each.document in self.whole else each for each in pages))


class Judgment(Stored):
    id: str
    verdict: Verdict
    by: str
    """The judge model's name, `rules`, or `harness` where there was nothing to judge."""
    reason: str
    status: Status = "ok"
    """How the judge's own call ended."""
    usage: Usage = Usage()
