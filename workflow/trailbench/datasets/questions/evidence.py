"""What a question's evidence comes to, once the documents have been read."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from itertools import accumulate

from msgspec.structs import astuple, replace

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
LONGEST_OMISSION = 300


def settle_evidence(questions: list[Question], library: Library) -> list[Question]:
    """Finds each quotation, and the documents in several parts that are cited whole."""

    @cache
    def letters(document: str, bare: bool) -> tuple[str, list[int]]:
        pages = [_letters(_ADDED.sub("", page) if bare else page) for page in library.pages(document)]
        return "".join(pages), list(accumulate(map(len, pages), initial=0))

    def places_of(quotation: Quotation, bare: bool) -> set[tuple[str, int, int]]:
        pieces = filter(None, map(_letters, _ELLIPSIS.split(quotation.text)))
        wanted, places = f".{{0,{LONGEST_OMISSION}}}?".join(map(re.escape, pieces)), set()
        for document in library.in_scope(quotation.document) if wanted else ():
            text, starts = letters(document, bare)
            for found in re.finditer(wanted, text):
                places.add((document, bisect_right(starts, found.start()), bisect_right(starts, found.end() - 1)))
        return places

    def find(quotation: Quotation, question: Question) -> list[Page]:
        if quotation.document and library.listed[quotation.document].error:
            return [Page(quotation.document, 1)]  # the report says that it could not be read
        places = places_of(quotation, bare=False) or places_of(quotation, bare=True)
        if len(places) != 1:
            where = ", ".join(f"{document} page {first}" for document, first, _ in sorted(places)[:3])
            nowhere = f"nowhere in {quotation.document or 'the corpus'}. Check its words"
            cause = f"in {len(places)} places ({where}). Quote more" if places else nowhere
            raise TrailbenchError(
                f"Question `{question.id}` quotes `{quotation.text[:80]}`, which stands {cause}, or give a page."
            )
        document, first, last = places.pop()
        return [Page(document, page) for page in range(first, last + 1)]

    def settled(question: Question) -> Question:
        quoted = [page for quotation in question.quotations for page in find(quotation, question)]
        if not (evidence := list(dict.fromkeys([*(question.evidence or []), *quoted]))):
            return question
        in_parts = {page.document for page in evidence if page.page > 1 or page in quoted}
        cited = (library.listed[page.document] for page in evidence if page.document not in in_parts)
        return replace(question, evidence=evidence, whole=[each.id for each in cited if each.parts and each.pages > 1])

    return list(map(settled, questions))


def every_gold_page(question: Question, library: Library) -> list[Page]:
    """With all the parts of a document that is cited whole."""
    return [
        Page(document, page)
        for document, cited in map(astuple, question.evidence or [])
        for page in (range(1, library.listed[document].pages + 1) if document in question.whole else [cited])
    ]


def _letters(text: str) -> str:
    return _NOT_QUOTED.sub("", fold(unicodedata.normalize("NFKC", text)))
