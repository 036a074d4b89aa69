"""Chunks, pages and documents as positions in arrays, so that a signal can score all of them at once."""

import numpy as np
from numpy.typing import NDArray

from trailbench.indexes.search.postings import Scores
from trailbench.records.documents import Page, Passage

Numbers = NDArray[np.intp]


class CorpusNumbering:
    """Consecutive numbers for the pages and documents that have text, in the order of their chunks."""

    def __init__(self, chunks: list[Passage]) -> None:
        self.chunks = chunks
        self.documents = list(dict.fromkeys(chunk.document for chunk in chunks))
        self.document_numbers = {name: number for number, name in enumerate(self.documents)}
        self.document_of_chunk = np.array([self.document_numbers[chunk.document] for chunk in chunks], np.intp)
        page_in_file = np.array([chunk.page for chunk in chunks], np.intp)

        starts_document = np.diff(self.document_of_chunk, prepend=-1) != 0
        starts_page = starts_document | (np.diff(page_in_file, prepend=-1) != 0)
        self.page_of_chunk = np.cumsum(starts_page) - 1
        self.document_of_page = self.document_of_chunk[starts_page]
        self._page_in_file = page_in_file[starts_page]

        # Each of these has one entry more than it has items, at which the last item ends.
        self.first_chunk_of_page = np.append(np.flatnonzero(starts_page), len(chunks))
        self.first_chunk_of_document = np.append(np.flatnonzero(starts_document), len(chunks))
        self._first_page_of_document = np.searchsorted(self.document_of_page, np.arange(len(self.documents) + 1))
        self.chunk_counts = np.diff(self.first_chunk_of_document)

    def page(self, number: int) -> Page:
        """Return the document and page that a number stands for."""
        return Page(self.documents[self.document_of_page[number]], int(self._page_in_file[number]))

    def pages_in(self, document: str | None) -> range:
        """Return the numbers of a document's pages, or for None of all pages."""
        if document is None:
            return range(len(self.document_of_page))
        if document not in self.document_numbers:
            return range(0)
        number = self.document_numbers[document]
        return range(self._first_page_of_document[number], self._first_page_of_document[number + 1])

    def pages_between(self, document: str, first: int, last: int) -> range:
        """Return the numbers of a document's pages `first` to `last`, as its file counts them."""
        pages = self.pages_in(document)
        start, stop = np.searchsorted(self._page_in_file[pages.start : pages.stop], [first, last + 1])
        return pages[start:stop]

    def chunks_in(self, pages: range) -> slice:
        """Return the numbers of the chunks on these pages."""
        return slice(self.first_chunk_of_page[pages.start], self.first_chunk_of_page[pages.stop])

    def best_on_each_page(self, chunk_scores: Scores) -> Scores:
        """Return, for each page, the highest score of its chunks."""
        return np.maximum.reduceat(chunk_scores, self.first_chunk_of_page[:-1])

    def count_by_document(self, chunks: NDArray[np.integer]) -> Numbers:
        """Count how many of these chunks, which must be in order, each document has."""
        boundaries = self.first_chunk_of_document.astype(chunks.dtype)
        return np.diff(np.searchsorted(chunks, boundaries))
