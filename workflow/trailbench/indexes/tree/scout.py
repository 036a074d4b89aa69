"""Choose pages from a tree by a scoring rule. No word list and no language model is involved."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from trailbench.documents.library import Library
from trailbench.indexes.search.fields import WeightedField
from trailbench.indexes.search.fusion import reciprocal_rank_fusion
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import table_share
from trailbench.indexes.tree.catalogue import Catalogue
from trailbench.indexes.tree.store import Trees
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Page, Passage, scored
from trailbench.records.trees import Tree, walk
from trailbench.text.languages import Language
from trailbench.text.terms import terms

Scores = NDArray[np.float64]

DOCUMENTS_IN_MEMORY = 64
CHUNKS_FOR_DOCUMENTS = 50


@dataclass(frozen=True)
class TreeScoutWeights:
    """The weight of each signal, where the words on the page weigh 1. Each signal runs from 0 to 1."""

    titles: float = 0.5
    """The title of a section over the page matches: the more of the title, and the shorter the section, the better."""
    phrases: float = 0.4
    """Neighbouring words of the question are neighbours on the page."""
    tables: float = 0.8
    """The share of the page that is rows of figures. A table holds many facts in few words, so words underrate it."""


class DocumentScout:
    """A scorer of one document's pages, by their words and by the titles of the sections over them."""

    def __init__(self, tree: Tree, pages: list[str], language: Language = "english") -> None:
        self._language = language
        self._page_count = len(pages)
        self._nodes = [node for node in walk(tree.nodes) if not node.generated]
        self._titles = WeightedField([node.title for node in self._nodes], language)
        self._words = WeightedField(pages, language)
        self._phrases = [set(pairwise(words)) for words in self._words.terms]
        self._table_shares = np.array([table_share(page) for page in pages])

    def scores(self, text: str, weights: TreeScoutWeights) -> Scores:
        """Score each page against the text. A page that has nothing in common with the text scores 0."""
        asked = terms([text], self._language)[0]
        matches = (
            _scaled(self._words.scores(text))
            + weights.titles * _scaled(self._title_scores(text, set(asked)))
            + weights.phrases * _scaled(self._phrase_scores(asked))
        )
        return np.where(matches > 0, matches + weights.tables * self._table_shares, 0.0)

    def _title_scores(self, text: str, asked: set[str]) -> Scores:
        """Score each page by the best-matching title of the sections over it."""
        scores = np.zeros(self._page_count)
        for node, bm25, title_terms in zip(self._nodes, self._titles.scores(text), self._titles.terms, strict=True):
            if bm25:
                distinct = set(title_terms)
                score = bm25 * len(asked & distinct) / len(distinct) / math.sqrt(node.span)
                section_scores = scores[node.start - 1 : node.end]
                np.maximum(section_scores, score, out=section_scores)
        return scores

    def _phrase_scores(self, asked: list[str]) -> Scores:
        """Score each page by the pairs of neighbouring terms that it shares with the text, rarer pairs for more."""
        scores = np.zeros(self._page_count)
        for phrase in dict.fromkeys(pairwise(asked)):
            has_phrase = np.array([phrase in phrases for phrases in self._phrases])
            if has_phrase.any():
                scores[has_phrase] += math.log(1 + self._page_count / has_phrase.sum())
        return scores


def _scaled(scores: Scores) -> Scores:
    """Scale the scores so that the best is 1, unless all are 0."""
    return scores / scores.max() if scores.any() else scores


class Scout:
    """A search for whole pages, in one document or across a corpus."""

    def __init__(self, library: Library, trees: Trees, catalogue: Callable[[], Catalogue], chunks: Searcher) -> None:
        self.weights = TreeScoutWeights()
        self._library = library
        self._trees = trees
        self._catalogue = catalogue
        self._chunks = chunks
        self._scout_of = lru_cache(DOCUMENTS_IN_MEMORY)(self._make_scout)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the `count` best pages, each as one passage.

        With no document given, documents are ranked first, and a page counts for less the lower its document ranks.
        """
        documents = [document] if document else self._rank_documents(text, meter)[:count]
        ranked: list[tuple[float, Page]] = []
        for rank, name in enumerate(documents, 1):
            scout = self._scout_of(name)
            with meter.timing():
                scores = _scaled(scout.scores(text, self.weights)) / math.sqrt(rank)
                # The scores are negated so that sorting puts the best first, and breaks ties by page.
                ranked += [(-score, Page(name, number)) for number, score in enumerate(scores, 1) if score]
        return [scored(self._library.passage(page), -negated) for negated, page in sorted(ranked)[:count]]

    def _make_scout(self, document: str) -> DocumentScout:
        return DocumentScout(self._trees.of(document), self._library.pages(document), self._library.language)

    def _rank_documents(self, text: str, meter: Meter) -> list[str]:
        """Fuse the catalogue's ranking of the documents with their ranking by their best chunks."""
        catalogue = self._catalogue()
        chunk_documents = [chunk.document for chunk in self._chunks.search(text, None, CHUNKS_FOR_DOCUMENTS, meter)]
        with meter.timing():
            by_catalogue = list(catalogue.find(text))
            by_chunks = list(dict.fromkeys(chunk_documents))
            return reciprocal_rank_fusion([by_catalogue, by_chunks], k=1)
