"""The combined search: add up the evidence for each page, rerank the best, and follow where they lead."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.combined.bridges import Bridges
from trailbench.indexes.combined.hops import Hop, Hopping
from trailbench.indexes.combined.naming import Name, Years, distinct_names, named_pages, names_in
from trailbench.indexes.combined.numbering import CorpusNumbering, Numbers
from trailbench.indexes.combined.page_signals import PageSignals
from trailbench.indexes.combined.weights import HopWeights, PageWeights, softmax, weighed
from trailbench.indexes.combined.words import QuestionTerms
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.search.bm25 import Bm25
from trailbench.indexes.search.chunks import labelled
from trailbench.indexes.search.postings import Scores
from trailbench.indexes.search.signals import has_pointer, is_pointed_to
from trailbench.indexes.tree.store import Trees
from trailbench.models.billing.meter import Meter
from trailbench.models.reranker import Reranker
from trailbench.records.documents import Page, Passage, scored

if TYPE_CHECKING:
    from trailbench.indexes.search.dense import Dense

# This many pages are read for the costlier signals, and this many more for each document that is named.
CANDIDATES = 80
CANDIDATES_PER_NAME = 15
RERANKED = 16
# A cross-encoder's log odds count as far as they are above this. Below it, their order says little.
LEAST_RELEVANT = -2.0
# A page that the question points to is looked for in the documents of this many of the best pages.
POINTED_AMONG = 5
# The weights are fitted to find one right page. A question may need several, so the odds are evened out by this.
TEMPERATURE = 2.5
MOST_PARTS = 8
# A shorter question, such as "And why?", cannot be searched for by itself.
FEWEST_WORDS = 4
_WAYS = {
    "link": 'by the link to "{label}" in {start}',
    "backlink": 'by its own link to "{label}", which is {start}',
    "name": 'by the name "{label}", which it shares with {start}',
}


@dataclass(frozen=True)
class Found:
    """A page that the search returns."""

    page: Page
    chunk: Passage
    """The page's best chunk."""
    reached: str
    """The link or the name that led to the page, in words, if the page was not found directly."""
    chance: float = 0.0
    """How likely it is that the page is needed."""


@dataclass(frozen=True)
class Evidence:
    """All that is known of one question before the reranker is asked."""

    candidates: list[int]
    signals: dict[str, Scores]
    """Each signal's values for the candidates."""
    first_scores: Scores
    """For every page, the sum of the signals that need only the indexes."""
    chunk_scores: Scores
    names: list[Name]
    scope: range
    hopping: Hopping


class CombinedScout:
    """A searcher that ranks whole pages by words, vectors, the reranker, trees and links."""

    def __init__(
        self,
        library: Library,
        chunks: list[Passage],
        bm25: Bm25,
        dense: "Dense",
        reranker: Reranker,
        trees: Trees,
        forest: Forest,
    ) -> None:
        self.weights = PageWeights()
        self.hop_weights: HopWeights | None = HopWeights()
        self.numbering = CorpusNumbering(chunks)
        self._library = library
        self._index = bm25.index(None)
        self._dense = dense
        self._reranker = reranker
        self._years = Years(self._index, self.numbering)
        self._page_signals = PageSignals(library, trees, self.numbering)
        self._bridges = Bridges(library, forest, self._index, self.numbering)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the best pages, whole."""
        ranked = self.rank(text, document, count, meter)
        return [scored(self._library.passage(found.page), found.chance) for found in ranked]

    def rank(self, text: str, document: str | None, count: int, meter: Meter) -> list[Found]:
        """Return the best pages first. Asking for more never changes the first ones."""
        evidence = self.evidence(text, document, meter)
        if evidence is None:
            return []
        scores = weighed(evidence.signals, self.weights)
        if self.weights.reranker:
            scores = scores + self.weights.reranker * self.reranker_signal(text, evidence, scores, meter)
        for_parts = self._best_for_each_part(text, document, meter)
        with meter.timing():
            chances = self._chances(evidence, scores, for_parts)
            reached = evidence.hopping.follow(chances, self.hop_weights) if self.hop_weights else {}
            ranked = sorted(chances, key=lambda page: -chances[page])
            if count > len(ranked):
                further = _best(evidence.first_scores, np.array(evidence.scope), count)
                ranked = list(dict.fromkeys(ranked + further))
            return [
                Found(
                    self.numbering.page(page),
                    self._best_chunk(page, evidence),
                    self._way(reached.get(page)),
                    chances.get(page, 0.0),
                )
                for page in ranked[:count]
            ]

    def evidence(self, text: str, document: str | None, meter: Meter) -> Evidence | None:
        """Work out the signals of the pages in scope, or return None if it has no text."""
        cosines = self._dense.cosines(text, document, meter)
        if not len(cosines):
            return None
        with meter.timing():
            numbering = self.numbering
            language = self._library.language
            scope = numbering.pages_in(document)
            words = QuestionTerms(text, self._index, numbering, language)
            coverage = words.coverage() ** 2
            vectors = np.zeros(len(numbering.chunks))
            vectors[numbering.chunks_in(scope)] = (cosines - cosines.mean()) / (cosines.std() or 1)
            names = names_in(text, words, numbering, language) if document is None else []
            distinct = distinct_names(names)
            index_signals = {
                "words": words.on_pages(words.terms),
                "coverage": numbering.best_on_each_page(coverage),
                "vectors": numbering.best_on_each_page(vectors),
                "topic": words.topics()[numbering.document_of_page],
                "name": named_pages(names, words, numbering),
                "year": self._years.fit(text, distinct)[numbering.document_of_page],
            }
            first_scores = weighed(index_signals, self.weights)
            candidates = self._candidates(text, first_scores, scope, distinct)
            signals = {name: values[candidates] for name, values in index_signals.items()}
            signals |= self._page_signals.of(candidates, text, words)
            chunk_scores = weighed({"coverage": coverage, "vectors": vectors}, self.weights)
            hopping = Hopping(self._bridges, numbering, words, index_signals["vectors"], scope)
            return Evidence(candidates, signals, first_scores, chunk_scores, distinct, scope, hopping)

    def reranker_signal(self, text: str, evidence: Evidence, scores: Scores, meter: Meter) -> Scores:
        """Return how relevant the cross-encoder finds the best candidates' best chunks, and 0 for the others."""
        pool = np.argsort(-scores, kind="stable")[:RERANKED]
        chunks = [self._best_chunk(evidence.candidates[row], evidence) for row in pool]
        judged = np.array(self._reranker.score(text, [labelled(chunk) for chunk in chunks], meter))
        signal = np.zeros(len(scores))
        signal[pool] = np.logaddexp(0, judged - LEAST_RELEVANT)
        return signal

    def _chances(self, evidence: Evidence, scores: Scores, for_parts: list[int]) -> dict[int, float]:
        """Turn the candidates' scores into each page's chance of being needed."""
        ranked = [evidence.candidates[row] for row in np.argsort(-scores, kind="stable")]
        falling_scores = np.sort(scores)[::-1]
        chances = dict(zip(ranked, softmax(falling_scores / TEMPERATURE), strict=True))
        # Each name and each part asks for a page of its own, which is as surely needed as the best of all.
        for page in [*for_parts, *self._best_for_each_name(ranked, evidence.names)]:
            chances[page] = chances[ranked[0]]
        return chances

    def _candidates(self, text: str, scores: Scores, scope: range, names: list[Name]) -> list[int]:
        """Return the best pages, the best of each name's documents, and those that the question points to."""
        candidates = _best(scores, np.arange(scope.start, scope.stop), CANDIDATES)
        for name in names:
            pages = np.flatnonzero(name.documents[self.numbering.document_of_page])
            candidates += _best(scores, pages, CANDIDATES_PER_NAME)
        if has_pointer(text):
            best_documents = [self.numbering.page(page).document for page in candidates[:POINTED_AMONG]]
            for document in dict.fromkeys(best_documents):
                candidates += self._pages_pointed_to(text, document)
        return list(dict.fromkeys(candidates))

    def _pages_pointed_to(self, text: str, document: str) -> list[int]:
        """Return the document's pages that the question names, or that have a figure or table that it names."""
        pages: list[int] = []
        for number, page_text in enumerate(self._library.pages(document), 1):
            if is_pointed_to(text, number, page_text):
                pages += self.numbering.pages_between(document, number, number)
        return pages

    def _best_for_each_name(self, ranked: list[int], names: list[Name]) -> list[int]:
        """Return, for each name, the first of the ranked pages that is in one of its documents."""
        documents = self.numbering.document_of_page[ranked]
        return [ranked[int(np.argmax(name.documents[documents]))] for name in names]

    def _best_for_each_part(self, text: str, document: str | None, meter: Meter) -> list[int]:
        """If the text asks several questions, return the best page for each one by itself."""
        parts = [f"{part.strip()}?" for part in text.split("?")[:-1] if len(part.split()) >= FEWEST_WORDS]
        if len(parts) <= 1:
            return []
        best = []
        for part in parts[:MOST_PARTS]:
            evidence = self.evidence(part, document, meter)
            if evidence:
                scores = weighed(evidence.signals, self.weights)
                best.append(evidence.candidates[int(np.argmax(scores))])
        return best

    def _best_chunk(self, page: int, evidence: Evidence) -> Passage:
        chunks = self.numbering.chunks_in(range(page, page + 1))
        return self.numbering.chunks[int(chunks.start + np.argmax(evidence.chunk_scores[chunks]))]

    def _way(self, hop: Hop | None) -> str:
        """Say in words how a page was reached, or return "" if it was found directly."""
        if hop is None:
            return ""
        start = self.numbering.page(hop.start)
        return _WAYS[hop.bridge.kind].format(label=hop.bridge.label, start=f"{start.document}, page {start.page}")


def _best(scores: Scores, pages: Numbers, count: int) -> list[int]:
    """Return the `count` of these pages that score highest, best first, and of equals the earlier."""
    page_scores = scores[pages]
    if len(pages) > count:  # only the best need sorting
        high_enough = page_scores >= np.partition(page_scores, -count)[-count]
        pages = pages[high_enough]
        page_scores = page_scores[high_enough]
    order = np.argsort(-page_scores, kind="stable")[:count]
    return [int(page) for page in pages[order]]
