"""Choosing pages from a tree by a scoring rule. No word list and no language model is involved."""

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
from trailbench.records.documents import Page, Passage
from trailbench.records.trees import Tree, walk
from trailbench.text.languages import Language
from trailbench.text.terms import terms

Scores = NDArray[np.float64]

DOCUMENTS_IN_MEMORY = 64
CHUNKS_FOR_DOCUMENTS = 50


@dataclass(frozen=True)
class Weights:
    """Of each signal beside the words on the page, which weigh 1. Each signal runs from 0 to 1."""

    titles: float = 0.5
    """The title of a section over the page matches: the more of the title, and the shorter the section, the better."""
    phrases: float = 0.4
    """Neighbouring words of the question are neighbours on the page."""
    tables: float = 0.8
    """The share of the page that is rows of figures. A table holds many facts in few words, so words underrate it."""


class DocumentScout:
    def __init__(self, tree: Tree, pages: list[str], language: Language = "english") -> None:
        self._language = language
        self._nodes = [node for node in walk(tree.nodes) if not node.generated]
        self._titles = WeightedField([node.title for node in self._nodes], language)
        self._words = WeightedField(pages, language)
        self._phrases = [set(pairwise(words)) for words in self._words.terms]
        self.tables = np.array(list(map(table_share, pages)))

    def scores(self, text: str, weights: Weights) -> Scores:
        """Zero for a page that has nothing in common with the text."""
        asked = terms([text], self._language)[0]
        matches = (
            scaled(self._words.scores(text))
            + weights.titles * scaled(self._by_title(text, set(asked)))
            + weights.phrases * scaled(self._by_phrase(asked))
        )
        return np.where(matches > 0, matches + weights.tables * self.tables, 0.0)

    def _by_title(self, text: str, asked: set[str]) -> Scores:
        scores = np.zeros(len(self._phrases))
        for node, score, words in zip(self._nodes, self._titles.scores(text), self._titles.terms, strict=True):
            if score:
                pages = scores[node.start - 1 : node.end]
                np.maximum(pages, score * len(asked & set(words)) / len(set(words)) / math.sqrt(node.span), out=pages)
        return scores

    def _by_phrase(self, asked: list[str]) -> Scores:
        scores = np.zeros(len(self._phrases))
        for phrase in dict.fromkeys(pairwise(asked)):
            if (found := np.array([phrase in page for page in self._phrases])).any():
                scores += found * math.log(1 + len(found) / found.sum())
        return scores


def scaled(scores: Scores) -> Scores:
    return scores / scores.max() if scores.any() else scores


class Scout:
    def __init__(self, library: Library, trees: Trees, catalogue: Callable[[], Catalogue], chunks: Searcher) -> None:
        self.weights = Weights()
        self._library = library
        self._catalogue = catalogue
        self._chunks = chunks
        self._of = lru_cache(DOCUMENTS_IN_MEMORY)(
            lambda name: DocumentScout(trees.of(name), library.pages(name), library.language)
        )

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Whole pages. Of a corpus, it first chooses documents, and a page counts for less the lower its document."""
        scored: list[tuple[float, Page]] = []
        for rank, name in enumerate([document] if document else self._documents(text, meter)[:count], 1):
            scout = self._of(name)
            with meter.timing():
                scores = scout.scores(text, self.weights)
                scores = scaled(scores) / math.sqrt(rank)
                scored += [(-score, Page(name, number)) for number, score in enumerate(scores, 1) if score]
        return [self._library.passage(page) for _, page in sorted(scored)[:count]]

    def _documents(self, text: str, meter: Meter) -> list[str]:
        catalogue = self._catalogue()
        by_text = [chunk.document for chunk in self._chunks.search(text, None, CHUNKS_FOR_DOCUMENTS, meter)]
        with meter.timing():
            return reciprocal_rank_fusion([list(catalogue.find(text)), list(dict.fromkeys(by_text))], k=1)
