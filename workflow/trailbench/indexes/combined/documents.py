"""Choosing among a corpus's documents: by what each says of itself, and by its best chunk."""

import math
import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from trailbench.indexes.search.bm25 import Bm25
from trailbench.indexes.search.chunks import document_ranges
from trailbench.indexes.tree.scout import Scores
from trailbench.records.documents import Passage

# The chunks in which a document says what it is.
COVER = 4
# About what one word of a name is worth to `by_subject`.
ABBREVIATED = 8.0
SMALL_SHARE = 0.005
YEARS = range(1950, 2060)
_YEAR = re.compile(r"(?<![\d.,])(?:(?:19|20)\d\d|(?<=FY)\d\d|(?<=FY )\d\d)(?!\d|[.,]\d)")
_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z]{1,3}[A-Z]\b")
# A report also gives the figures of the year before its own, and a forecast for the year after.
_BY_YEARS_AFTER = {0: 1.0, 1: 0.5, 2: 0.25, -1: 0.4}


class Documents:
    """Those that have text, by their place in the list of chunks. All that it knows is in the BM25 index."""

    def __init__(self, chunks: list[Passage], bm25: Bm25) -> None:
        self._bm25 = bm25
        self.rows = {name: rows for name, rows in document_ranges(chunks).items() if name}
        self.names = list(self.rows)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.sizes = np.array(list(map(len, self.rows.values())), int)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self._owners = np.repeat(np.arange(len(self.names)), self.sizes)

    def best(self, of_chunks: Scores) -> Scores:
        return np.maximum.reduceat(of_chunks, self._starts)

    def by_words(self, asked: Iterable[str]) -> Scores:
        """BM25, of each chunk."""
        scores = np.zeros(len(self._owners))
        for rows, weights in map(self._bm25.index(None).postings, asked):
            scores[rows] += weights
        return scores

    def by_subject(self, asked: Iterable[str]) -> Scores:
        """A long document is about a word that stands on its cover and runs through it, as its author's name does."""
        scores = np.zeros(len(self.names))
        for term in (term for term in asked if not term.isdigit()):
            rows = self._bm25.index(None).postings(term)[0]
            on_cover = np.unique(self._owners[rows[rows - self._starts[self._owners[rows]] < COVER]])
            shares = self._shares(term)
            if len(on_cover):
                lift = shares[on_cover] / (shares.mean() + SMALL_SHARE)
                scores[on_cover] += np.log(np.maximum(lift, 1)) * math.log(len(self.names) / len(on_cover))
        return scores * (self.sizes > COVER)

    def by_abbreviation(self, text: str) -> Scores:
        """A long document's name begins as an abbreviation does, and has its letters in order."""
        scores = np.zeros(len(self.names))
        for short in _ABBREVIATION.findall(text):
            letters = re.compile("[^/]*?".join(short.lower()))
            for place in np.flatnonzero(self.sizes > COVER):
                scores[place] = scores[place] or bool(letters.match(self.names[place].rpartition("/")[2].lower()))
        return ABBREVIATED * scores

    def by_period(self, text: str) -> Scores:
        """A document's year is the one that it names most. A question's is the last that it names."""
        if not (years := [int(year) + 2000 * (len(year) == 2) for year in _YEAR.findall(text)]):
            return np.zeros(len(self.names))
        fits = (share * (self._years == max(years) + after) for after, share in _BY_YEARS_AFTER.items())
        return sum(fits, np.zeros(len(self.names))) * (self.sizes > COVER)

    @cached_property
    def _years(self) -> Scores:
        years, most = np.zeros(len(self.names)), np.zeros(len(self.names))
        for year in YEARS:
            shares = self._shares(str(year))
            years[shares > most] = year
            most = np.maximum(most, shares)
        return years

    def _shares(self, term: str) -> Scores:
        """Of each document's chunks. A word of its name is in all of them."""
        counts = np.bincount(self._owners[self._bm25.index(None).postings(term)[0]], minlength=len(self.names))
        return np.asarray(counts / self.sizes)
