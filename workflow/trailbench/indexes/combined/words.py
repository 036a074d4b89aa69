"""What a question's words say of each page, all read from the corpus's BM25 index."""

import math
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache

import numpy as np

from trailbench.indexes.combined.numbering import CorpusNumbering, Numbers
from trailbench.indexes.search import postings
from trailbench.indexes.search.postings import InvertedIndex, Rows, Scores
from trailbench.text.languages import Language
from trailbench.text.terms import stopwords, terms

# A term's rate in a document is estimated as if the document had this many more chunks, like those of the corpus.
PRIOR_CHUNKS = 10


@dataclass(frozen=True)
class Term:
    """A term of the question that the corpus has. A rarity is minus the log of the share of chunks that have it."""

    chunks: Rows
    pages: Numbers
    frequencies: Scores
    """For each of `pages`, BM25's weight for how often the term occurs there, from 0 to 1."""
    counts: Numbers
    """For each document, how many of its chunks have the term."""
    rarity: float
    rarity_within: Scores
    """For each document, the term's rarity there. In a document of one chunk it is about that in the corpus."""


class QuestionTerms:
    """A question's terms, each with where the corpus has it and how rare it is."""

    def __init__(self, text: str, index: InvertedIndex, numbering: CorpusNumbering, language: Language) -> None:
        self._numbering = numbering
        self.in_order = terms([text], language)[0]
        common = _common_terms(language)
        telling = [term for term in self.in_order if term not in common] or self.in_order
        self.terms: dict[str, Term] = {}
        for term in dict.fromkeys(telling):
            entry = _look_up(term, index, numbering)
            if entry:
                self.terms[term] = entry
        self.total_rarity = sum(term.rarity for term in self.terms.values()) or 1.0
        self.scale = math.sqrt(self.total_rarity)
        """Chance matches add up with the root of a question's length, so sums over its terms are divided by this."""

    def rarity_of(self, some: Set[str]) -> float:
        """Return the summed rarity of the question's terms that are among these."""
        return sum(entry.rarity for term, entry in self.terms.items() if term in some)

    def on_pages(self, asked: Iterable[str]) -> Scores:
        """Return each page's BM25 score for these terms, each weighed by its rarity in the page's own document."""
        scores = np.zeros(len(self._numbering.document_of_page))
        for term in asked:
            entry = self.terms[term]
            documents = self._numbering.document_of_page[entry.pages]
            scores[entry.pages] += entry.frequencies * entry.rarity_within[documents]
        return scores / self.scale

    def coverage(self) -> Scores:
        """Return the share of the question, by rarity, that each chunk has."""
        covered = np.zeros(len(self._numbering.chunks))
        for term in self.terms.values():
            covered[term.chunks] += term.rarity / self.total_rarity
        return covered

    def topics(self) -> Scores:
        """Return, for each document, how much commoner the question's terms are in it than in the corpus."""
        scores = np.zeros(len(self._numbering.documents))
        for term in self.terms.values():
            scores += np.maximum(term.rarity - term.rarity_within, 0)
        return scores / self.scale


def _look_up(term: str, index: InvertedIndex, numbering: CorpusNumbering) -> Term | None:
    """Return where the corpus has a term and how rare it is, or None if no chunk has it."""
    chunks, weights = index.postings(term)
    if not len(chunks):
        return None
    rarity = postings.rarity(len(chunks), index.size)
    pages = numbering.page_of_chunk[chunks]
    page_starts = np.flatnonzero(np.diff(pages, prepend=-1))
    best_weights = np.maximum.reduceat(weights, page_starts)
    frequencies = np.minimum(best_weights / rarity, 1.0)

    # One chunk is left out of the count, so that a page's own use of a term does not make the term look common.
    counts = numbering.count_by_document(chunks)
    smoothed_counts = np.maximum(counts - 1, 0) + PRIOR_CHUNKS * len(chunks) / index.size
    rates = smoothed_counts / (numbering.chunk_counts + PRIOR_CHUNKS)
    rarity_within = np.minimum(-np.log(rates), rarity + 1)
    return Term(chunks, pages[page_starts], frequencies, counts, rarity, rarity_within)


@cache
def _common_terms(language: Language) -> frozenset[str]:
    """Return the terms of words such as "what", which are rare in documents and yet do not locate an answer."""
    text = " ".join(stopwords(language, many=True))
    return frozenset(terms([text], language)[0])
