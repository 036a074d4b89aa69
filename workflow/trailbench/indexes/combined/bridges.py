"""Where a page leads: along its links, and to the pages that share a rare name with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.combined.numbering import Numbering
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.search.postings import InvertedIndex
from trailbench.text.terms import terms

MOST_NAMES = 30
MOST_LINKS = 40
# A name on more pages than this joins none of them in particular.
MOST_SHARING = 40
CONTEXT_CHARACTERS = 60
PAGES_IN_MEMORY = 1024
_NAME = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w'’-]+(?: (?:of |de |the )?[A-ZÀ-Þ][\w'’-]+)*")


@dataclass(frozen=True)
class Bridge:
    """A way from one page to one of some others."""

    kind: str
    """It is `link`, `backlink` or `name`."""
    label: str
    """The title that is linked to, or the name that is shared."""
    label_terms: frozenset[str]
    context: frozenset[str]
    """The terms around the link or the name."""
    pages: range
    rivals: int
    """How many pages the same name, or links of the same direction, lead to."""


class Bridges:
    def __init__(self, library: Library, forest: Forest, index: InvertedIndex, numbering: Numbering) -> None:
        self._library = library
        self._forest = forest
        self._index = index
        self._numbering = numbering
        self.of = lru_cache(PAGES_IN_MEMORY)(self._find)
        """Returns the bridges from the page of a number."""

    def _find(self, number: int) -> list[Bridge]:
        return [*self._links(number), *self._shared_names(number)]

    def _links(self, number: int) -> Iterator[Bridge]:
        forest, page = self._forest, self._numbering.page(number)
        root = forest.node(0)
        # A link to a document arrives at its first page.
        own = {*forest.holding(page), *([forest.scope(page.document).id] if page.page == 1 else [])}
        for kind in ("link", "backlink"):
            links = [
                link for node in sorted(own) for link in forest.links(forest.node(node), root, inbound=kind != "link")
            ]
            for link in links if kind == "link" or len(links) <= MOST_LINKS else ():
                far = forest.node(link.target if kind == "link" else link.source)
                title, context = terms([forest.node(link.target).title, link.context], self._library.language)
                if pages := self._numbering.pages_between(far.document, far.start, far.end):
                    label = forest.node(link.target).title
                    yield Bridge(kind, label, frozenset(title), frozenset(context), pages, len(links))

    def _shared_names(self, number: int) -> Iterator[Bridge]:
        text = self._library.passage(self._numbering.page(number)).text
        places = {found[0]: found for found in _NAME.finditer(text)}
        for name, place in list(places.items())[:MOST_NAMES]:
            (of_name,) = terms([name], self._library.language)
            others = [page for page in self._pages_with(of_name) if page != number]
            if not others:
                continue
            around = text[max(0, place.start() - CONTEXT_CHARACTERS) : place.end() + CONTEXT_CHARACTERS]
            (context,) = terms([around], self._library.language)
            for page in others:
                yield Bridge("name", name, frozenset(of_name), frozenset(context), range(page, page + 1), len(others))

    def _pages_with(self, asked: list[str]) -> list[int]:
        """Return the pages on which one chunk has all these terms, or none if there are too many."""
        postings = sorted((self._index.postings(term)[0] for term in asked), key=len)
        if not postings:
            return []
        chunks = postings[0]
        for others in postings[1:]:
            chunks = chunks[np.isin(chunks, others, kind="table")]
        pages = self._numbering.page_of_chunk[chunks]
        if np.count_nonzero(np.diff(pages)) >= MOST_SHARING:
            return []
        return list(dict.fromkeys(pages.tolist()))
