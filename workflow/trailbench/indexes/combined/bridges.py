"""Where a page leads: along its links, and to the pages that share a rare name with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.combined.numbering import CorpusNumbering
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.search.postings import InvertedIndex
from trailbench.records.documents import Page
from trailbench.text.terms import terms

MOST_NAMES = 30
# The links to a page are not followed backwards if there are more than this.
MOST_BACKLINKS = 40
# A name on more pages than this joins none of them in particular.
MOST_SHARING = 40
CONTEXT_CHARACTERS = 60
PAGES_IN_MEMORY = 1024
# A run of capitalised words, such as "Wendy Green" or "Bank of England".
_NAME = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w'’-]+(?: (?:of |de |the )?[A-ZÀ-Þ][\w'’-]+)*")


@dataclass(frozen=True)
class Bridge:
    """A link or a shared name that leads from one page to a range of others."""

    kind: str
    """One of `link`, `backlink` or `name`."""
    label: str
    """The title that is linked to, or the name that is shared."""
    label_terms: frozenset[str]
    context: frozenset[str]
    """The terms around the link or the name."""
    pages: range
    fan_out: int
    """How many pages the same name, or links of the same direction, lead to."""


class Bridges:
    """The bridges of a corpus, which are found for each page when first needed."""

    def __init__(self, library: Library, forest: Forest, index: InvertedIndex, numbering: CorpusNumbering) -> None:
        self._library = library
        self._forest = forest
        self._index = index
        self._numbering = numbering
        self.of = lru_cache(PAGES_IN_MEMORY)(self._find)
        """Returns the bridges from the page of a number."""

    def _find(self, number: int) -> list[Bridge]:
        nodes = self._nodes_on(self._numbering.page(number))
        return [*self._links(nodes, inbound=False), *self._links(nodes, inbound=True), *self._shared_names(number)]

    def _nodes_on(self, page: Page) -> list[int]:
        """Return the forest's nodes whose links count as this page's."""
        nodes = set(self._forest.holding(page))
        if page.page == 1:  # a link to a document arrives at its first page
            nodes.add(self._forest.scope(page.document).id)
        return sorted(nodes)

    def _links(self, nodes: list[int], *, inbound: bool) -> Iterator[Bridge]:
        """Yield a bridge for each link from these nodes, or with `inbound` for each link to them."""
        forest = self._forest
        links = []
        for node in nodes:
            links += forest.links(forest.node(node), forest.node(0), inbound=inbound)
        if inbound and len(links) > MOST_BACKLINKS:
            return
        kind = "backlink" if inbound else "link"
        for link in links:
            far_end = forest.node(link.source if inbound else link.target)
            pages = self._numbering.pages_between(far_end.document, far_end.start, far_end.end)
            if pages:
                title = forest.node(link.target).title
                title_terms, context = terms([title, link.context], self._library.language)
                yield Bridge(kind, title, frozenset(title_terms), frozenset(context), pages, len(links))

    def _shared_names(self, number: int) -> Iterator[Bridge]:
        """Yield a bridge to each other page that has one of this page's rare names."""
        text = self._library.passage(self._numbering.page(number)).text
        last_mentions = {mention.group(): mention for mention in _NAME.finditer(text)}
        for name, mention in list(last_mentions.items())[:MOST_NAMES]:
            (name_terms,) = terms([name], self._library.language)
            other_pages = [page for page in self._pages_with(name_terms) if page != number]
            if not other_pages:
                continue
            around = text[max(0, mention.start() - CONTEXT_CHARACTERS) : mention.end() + CONTEXT_CHARACTERS]
            (context,) = terms([around], self._library.language)
            for page in other_pages:
                pages = range(page, page + 1)
                yield Bridge("name", name, frozenset(name_terms), frozenset(context), pages, len(other_pages))

    def _pages_with(self, asked: list[str]) -> list[int]:
        """Return the pages on which one chunk has all these terms, or none if there are too many."""
        if not asked:
            return []
        chunks, *commoner = sorted((self._index.rows_with(term) for term in asked), key=len)
        for term_chunks in commoner:
            chunks = chunks[np.isin(chunks, term_chunks, kind="table")]
        pages = self._numbering.page_of_chunk[chunks]
        if np.count_nonzero(np.diff(pages)) >= MOST_SHARING:
            return []
        return list(dict.fromkeys(pages.tolist()))
