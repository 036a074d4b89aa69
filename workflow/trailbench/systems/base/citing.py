"""The pages that an answer names as its support, in the form that heads each passage: [report, page 5]."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from trailbench.documents.names import resolve_name
from trailbench.records.answers import Answer
from trailbench.records.documents import Page

LONGEST_RANGE = 50
# Text in square brackets on one line, with the space before it: " [report, page 5; notes, p. 2]".
_BRACKETS = re.compile(r" ?\[([^\[\]\n]{1,600})\]")
# A document's name, which may be missing, and then its pages: "report, pages 5-7 and 12".
_CITATION = re.compile(
    r"(.*?)[,:]? ?\b(?:pages?|pp?\.) ?(\d{1,6}(?: ?(?:[-–,]|and) ?(?:pages? )?\d{1,6})*)", re.IGNORECASE
)
_RANGE = re.compile(r"(\d+)(?: ?[-–] ?(\d+))?")


def take_citations(answer: Answer, scope: str | None, documents: Collection[str]) -> None:
    """Set `answer.citations` to the pages that the answer's text and its last step's thought cite.

    The citations are removed from the text, which the judge reads, unless that would leave nothing.
    """
    cited: list[Page] = []
    default_document = scope or only_document_read(answer)

    def take(brackets: re.Match[str]) -> str:
        """Record the citations in a pair of brackets, and return the text to leave in their place."""
        citations = _citations_in(brackets)
        for citation in citations:
            cited.extend(_cited_pages(citation, default_document, documents))
        return "" if citations else brackets[0]

    if answer.trace:
        for brackets in _BRACKETS.finditer(answer.trace[-1].thought):
            take(brackets)
    answer.answer = _BRACKETS.sub(take, answer.answer).strip() or answer.answer
    answer.citations = list(dict.fromkeys(cited))


def citation_ends(text: str, scope: str, documents: Collection[str]) -> list[tuple[Page, int]]:
    """Return each page that a text cites, with where the citation stood in what `take_citations` leaves of it."""
    ends = []
    removed = len(text) - len(text.lstrip())
    for brackets in _BRACKETS.finditer(text):
        citations = _citations_in(brackets)
        for citation in citations:
            ends += [(page, max(0, brackets.start() - removed)) for page in _cited_pages(citation, scope, documents)]
        if citations:
            removed += len(brackets[0])
    return ends


def _citations_in(brackets: re.Match[str]) -> list[re.Match[str]]:
    """Return the citations in a pair of brackets, or none if they hold anything else."""
    parts = [_CITATION.fullmatch(part.strip()) for part in brackets[1].split(";")]
    citations = [part for part in parts if part]
    return citations if len(citations) == len(parts) else []


def only_document_read(answer: Answer) -> str:
    """Return the document that was read, or "" if there were several or none."""
    documents = {page.document for page in answer.read}
    return documents.pop() if len(documents) == 1 else ""


def _cited_pages(citation: re.Match[str], default_document: str, documents: Collection[str]) -> Iterator[Page]:
    """Yield the pages that one citation names."""
    name, ranges = citation.groups()
    document = name.strip() or default_document
    with suppress(ValueError):  # a document that does not exist is cited all the same, and was never read
        document = resolve_name(document, documents)
    for first, last in _RANGE.findall(ranges):
        numbers = range(int(first), int(last or first) + 1)
        for number in numbers[:LONGEST_RANGE]:
            yield Page(document, number)
