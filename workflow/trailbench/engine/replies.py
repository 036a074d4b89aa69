"""An answer as a service shows it: each citation with its file, its place in the answer, and a quotation."""

from dataclasses import dataclass

from trailbench.documents.library import Library
from trailbench.records.answers import Answer, Query, Step
from trailbench.records.documents import Page
from trailbench.records.usage import Usage
from trailbench.systems.base.citing import citation_ends, only_document_read
from trailbench.text.follow_ups import content_terms
from trailbench.text.languages import Language
from trailbench.text.sentences import sentence_spans

LONGEST_QUOTATION = 500


class Citation(Page, frozen=True, eq=False, order=False):
    """A page that the model named as its support. It equals the plain `Page`."""

    file: str | None = None
    """The file that the document was read from. It is None if the model made the page up."""
    start: int = 0
    end: int = 0
    """The part of the answer that it supports is `text[start:end]`."""
    quotation: str = ""
    """The page's sentence that is most like that part. It is empty if the model was never shown the page."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Page) and (self.document, self.page) == (other.document, other.page)

    def __hash__(self) -> int:
        return hash(Page(self.document, self.page))


@dataclass(frozen=True)
class Reply:
    """An answer, with what it rests on and what it used."""

    text: str
    citations: list[Citation]
    read: list[Page]
    """The pages whose text the model was shown."""
    trace: list[Step]
    usage: Usage


def reply_of(answer: Answer, query: Query, library: Library) -> Reply:
    """Return a record of an answer as a reply."""
    in_scope = [query.document] if query.document else query.allowed
    documents = library.listed if in_scope is None else set(in_scope)
    as_written = answer.trace[-1].argument if answer.trace else ""
    ends = dict(reversed(citation_ends(as_written, query.document or only_document_read(answer), documents)))

    citations = []
    for page in answer.citations:
        start, end = _sentence_before(answer.answer, ends[page]) if page in ends else (0, len(answer.answer))
        exists = page.document in documents and 1 <= page.page <= library.listed[page.document].pages
        file = library.file_of(page.document) if exists else None
        quotation = ""
        if exists and page in answer.read:
            quotation = _quotation(library.passage(page).text, answer.answer[start:end], query.text, library.language)
        citations.append(Citation(page.document, page.page, str(file) if file else None, start, end, quotation))
    return Reply(answer.answer, citations, answer.read, answer.trace, answer.usage)


def _sentence_before(text: str, position: int) -> tuple[int, int]:
    """Return the start and end of the last sentence that begins before a position, or else of the whole text."""
    begun = [(start, end) for start, end in sentence_spans(text) if start < position]
    return begun[-1] if begun else (0, len(text))


def _quotation(page: str, claim: str, question: str, language: Language) -> str:
    """Return the sentence of a page with most of a claim's words, and of equals with most of the question's."""
    claimed = content_terms(claim, language)
    asked = content_terms(question, language)

    def likeness(sentence: str) -> tuple[int, int]:
        terms = content_terms(sentence, language)
        return len(terms & claimed), len(terms & asked)

    sentences = [page[start : min(end, start + LONGEST_QUOTATION)] for start, end in sentence_spans(page)]
    best = max(sentences, key=likeness, default="")
    return best if any(likeness(best)) else ""
