"""Turning a question's evidence into gold pages, once the documents have been read."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Page
from trailbench.records.gold import Question, Quotation
from trailbench.text.folding import fold
from trailbench.text.numbers import SUPERSCRIPTS

# A link's address, and whatever is neither letter, digit nor decimal mark.
_NOT_QUOTED = re.compile(r"\]\([^()\s]*\)|(?!(?<=\d)[.,](?!\d{3}(?!\d))\d)[\W_]")
# What a page's text has and a quotation may lack: footnote marks, struck words, a list's numbers, and a row's headers.
_ADDED = re.compile(rf"[{SUPERSCRIPTS}˒]|~~.*?~~|^ *\(?\w{{1,3}}[.)] |(?:^(?=.*; )|(?<=; ))[^:;\n]{{1,80}}: ", re.M)
_ELLIPSIS = re.compile(r"…|\.\.\.")
# The most letters and digits that an ellipsis in a quotation may stand for.
LONGEST_OMISSION = 300


class _Occurrence(NamedTuple):
    """The pages of a document over which a quotation runs."""

    document: str
    first_page: int
    last_page: int


class _QuotationFinder:
    """Finds quotations by their letters and digits alone, so that spacing, case and punctuation do not matter."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._texts: dict[tuple[str, bool], tuple[str, list[int]]] = {}

    def pages_of(self, quotation: Quotation, question: Question) -> list[Page]:
        """Return the pages that hold a quotation, which must occur exactly once."""
        if quotation.document and self._library.listed[quotation.document].error:
            return [Page(quotation.document, 1)]  # the report says that it could not be read
        occurrences = self._occurrences(quotation, without_additions=False)
        if not occurrences:
            occurrences = self._occurrences(quotation, without_additions=True)
        if len(occurrences) == 1:
            document, first_page, last_page = occurrences.pop()
            return [Page(document, page) for page in range(first_page, last_page + 1)]
        if occurrences:
            examples = ", ".join(f"{document} page {page}" for document, page, _ in sorted(occurrences)[:3])
            problem = f"in {len(occurrences)} places ({examples}). Quote more"
        else:
            problem = f"nowhere in {quotation.document or 'the corpus'}. Check its words"
        raise TrailbenchError(
            f"Question `{question.id}` quotes `{quotation.text[:80]}`, which stands {problem}, or give a page."
        )

    def _occurrences(self, quotation: Quotation, without_additions: bool) -> set[_Occurrence]:
        """Search the quotation's document, or else the whole corpus."""
        pieces = [_letters(piece) for piece in _ELLIPSIS.split(quotation.text)]
        omission = f".{{0,{LONGEST_OMISSION}}}?"
        pattern = omission.join(re.escape(piece) for piece in pieces if piece)
        if not pattern:
            return set()
        occurrences = set()
        for document in self._library.in_scope(quotation.document):
            text, page_starts = self._text(document, without_additions)
            for match in re.finditer(pattern, text):
                first_page = bisect_right(page_starts, match.start())
                last_page = bisect_right(page_starts, match.end() - 1)
                occurrences.add(_Occurrence(document, first_page, last_page))
        return occurrences

    def _text(self, document: str, without_additions: bool) -> tuple[str, list[int]]:
        """Return a document's letters and digits as one string, and the offset at which each page starts."""
        key = (document, without_additions)
        if key not in self._texts:
            pages = self._library.pages(document)
            letters = [_letters(_ADDED.sub("", page) if without_additions else page) for page in pages]
            page_starts = list(accumulate((len(page) for page in letters), initial=0))
            self._texts[key] = ("".join(letters), page_starts)
        return self._texts[key]


def settle_evidence(questions: list[Question], library: Library) -> list[Question]:
    """Add the pages of each quotation to its question's evidence, and note which documents are cited whole."""
    finder = _QuotationFinder(library)
    return [_settle(question, finder, library) for question in questions]


def _settle(question: Question, finder: _QuotationFinder, library: Library) -> Question:
    """Settle one question's evidence. A document in several parts is cited whole if it is cited only as page 1."""
    quoted = []
    for quotation in question.quotations:
        quoted += finder.pages_of(quotation, question)
    cited = question.evidence or []
    evidence = list(dict.fromkeys([*cited, *quoted]))
    if not evidence:
        return question
    cited_by_part = {page.document for page in evidence if page.page > 1 or page in quoted}
    others = [library.listed[page.document] for page in evidence if page.document not in cited_by_part]
    whole = [document.id for document in others if document.parts and document.pages > 1]
    return replace(question, evidence=evidence, whole=whole)


def every_gold_page(question: Question, library: Library) -> list[Page]:
    """Return a question's gold pages, with every part of a document that is cited whole."""
    pages = []
    for cited in question.evidence or []:
        if cited.document in question.whole:
            length = library.listed[cited.document].pages
            pages += [Page(cited.document, page) for page in range(1, length + 1)]
        else:
            pages.append(cited)
    return pages


def _letters(text: str) -> str:
    """Reduce a text to its folded letters, digits and decimal marks."""
    return _NOT_QUOTED.sub("", fold(unicodedata.normalize("NFKC", text)))
