"""Choose the documents, then their pages, then search again from what the best of them reveal."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.combined.bridges import bridges
from trailbench.indexes.combined.documents import Documents
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.naming import named_documents, rarities
from trailbench.indexes.search.bm25 import Bm25
from trailbench.indexes.search.chunks import labelled
from trailbench.indexes.search.signals import is_contents, is_pointed_to
from trailbench.indexes.tree import scout as tree
from trailbench.indexes.tree.scout import DocumentScout, Scores, scaled
from trailbench.indexes.tree.store import Trees
from trailbench.models.billing.meter import Meter
from trailbench.models.reranker import Reranker
from trailbench.records.documents import Page, Passage
from trailbench.text.terms import terms

if TYPE_CHECKING:
    from trailbench.indexes.search.dense import Dense

# A document of more pages than this is searched within. A shorter one may be a step on the way to another.
SHORT = 3
CANDIDATES, LONG_CANDIDATES = 100, 3
RERANKED = 16
HOPS, BEAM = 2, 3
# What is left of a contents page's score.
CONTENTS = 0.5
# A title that the question has in full, beside the best subject.
NAMED = 0.8
# The second of two long documents is seldom needed, so its pages fall back by this power of its score.
SHARPNESS = 3
# The share that a passage passes on to one that has nothing of the question, and what each next bridge keeps.
FLOOR, DECAY = 0.7, 0.85

Ranking = dict[Page, float]


@dataclass(frozen=True)
class Weights:
    """Of each signal beside the words, which weigh 1. Each signal runs from 0 to 1."""

    vectors: float = 1.0
    titles: float = 0.5
    tables: float = 1.0
    pointers: float = 1.0
    """The question names the page, or a figure or table on it."""
    reranker: float = 0.5
    subject: float = 2.0
    """The question names the document, or what it is about."""
    period: float = 1.0
    """Among those of that subject, its year is the question's, and it is the longer."""
    bridges: float = 1.0
    """What a passage passes on to the best of those that it leads to."""


class CombinedScout:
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
        self.weights = Weights()
        self._library, self._chunks, self._dense, self._reranker, self._forest = (
            library,
            chunks,
            dense,
            reranker,
            forest,
        )
        self._documents = Documents(chunks, bm25)
        self._pages = np.array([chunk.page for chunk in chunks], int)
        self._scout = lru_cache(tree.DOCUMENTS_IN_MEMORY)(
            lambda name: DocumentScout(trees.of(name), library.pages(name), library.language)
        )

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Whole pages."""
        return [self._library.passage(page) for page, _ in self.rank(text, document, meter)[:count]]

    def rank(self, text: str, document: str | None, meter: Meter) -> list[tuple[Page, Passage]]:
        """Pages, each with its best chunk."""
        if not len(found := self._dense.cosines(text, document, meter)):
            return []
        with meter.timing():
            rows = self._documents.rows[document] if document else range(len(self._chunks))
            cosines = np.zeros(len(self._chunks))
            cosines[rows.start : rows.stop] = scaled(np.maximum(found - np.median(found), 0))
            asked = list(dict.fromkeys(terms([text], self._library.language)[0]))
            matches = self._matches(asked, cosines, rows)
            chosen = {document: 1.0} if document else self._choose(text, asked, matches)
            ranking = {
                page: worth * score
                for name, worth in chosen.items()
                for page, score in self._within(name, text, cosines, matches).items()
            }
        self._rerank(text, ranking, matches, meter)
        with meter.timing():
            if not document:
                self._follow(text, asked, ranking, cosines)
            return [(page, self._best_chunk(page, matches)) for page in _best_first(ranking)]

    def _matches(self, asked: list[str], cosines: Scores, rows: range) -> Scores:
        """Of each chunk, by words and by vectors."""
        words = self._documents.by_words(asked)
        return words / (words[rows.start : rows.stop].max() or 1) + self.weights.vectors * cosines

    def _choose(self, text: str, asked: list[str], matches: Scores) -> dict[str, float]:
        documents, weights, forest = self._documents, self.weights, self._forest
        subject = scaled(documents.by_subject(asked) + documents.by_abbreviation(text))
        for number, worth in named_documents(forest, text, forest.node(0), rarities(forest, text)).items():
            if (place := documents.numbers.get(forest.node(number).document)) is not None:
                subject[place] = max(subject[place], NAMED * worth)
        period = documents.by_period(text) + scaled(np.log(documents.sizes))
        scores = scaled(documents.best(matches) + weights.subject * subject * (1 + weights.period * period))
        chosen, long = {}, 0
        for place in np.argsort(-scores, kind="stable")[:CANDIDATES]:
            long += (is_long := self._is_long(name := documents.names[place]))
            if scores[place] > 0 and not (is_long and long > LONG_CANDIDATES):
                chosen[name] = float(scores[place] ** (SHARPNESS if is_long else 1))
        return chosen

    def _within(self, name: str, text: str, cosines: Scores, matches: Scores) -> Ranking:
        """From 1 for its best page. Words count by how rare they are in this document."""
        weights, texts = self.weights, self._library.pages(name) if self._is_long(name) else []
        scores = self._by_page(name, matches)
        if texts:
            scout = self._scout(name)
            scores = scaled(scout.scores(text, tree.Weights(titles=weights.titles, tables=0)))
            scores = scores + weights.vectors * scaled(self._by_page(name, cosines))
            scores = scores + weights.tables * scout.tables * (scores > 0)
            for number in np.argsort(-scores)[:RERANKED]:
                scores[number] *= CONTENTS if is_contents(texts[number]) else 1
            pointed = np.array([is_pointed_to(text, number, page) for number, page in enumerate(texts, 1)])
            scores = scaled(scores) + weights.pointers * pointed
        return {Page(name, number): float(score) for number, score in enumerate(scaled(scores), 1) if score}

    def _rerank(self, text: str, ranking: Ranking, matches: Scores, meter: Meter) -> None:
        """It adds to the first few, and overrules nothing: it sees one chunk of a page, and judges tables badly."""
        if self.weights.reranker and (pool := _best_first(ranking)[:RERANKED]):
            scores = np.array(
                self._reranker.score(text, [labelled(self._best_chunk(page, matches)) for page in pool], meter)
            )
            for page, score in zip(pool, scaled(scores - scores.min()), strict=True):
                ranking[page] *= 1 + self.weights.reranker * float(score)

    def _follow(self, text: str, asked: list[str], ranking: Ranking, cosines: Scores) -> None:
        """A passage answers part of the question. Among those that it leads to, the rest of the question chooses."""
        documents, everything = self._documents, range(len(self._chunks))
        wanted, followed = dict[Page, list[str]](), set[Page]()
        for _ in range(HOPS if self.weights.bridges else 0):
            starts = [page for page in _best_first(ranking)[: BEAM + len(followed)] if page not in followed]
            for start in (page for page in starts if not self._is_long(page.document)):
                followed.add(start)
                passage = self._library.passage(start).text
                answered = set(terms([passage], self._library.language)[0])
                rest = [term for term in wanted.get(start, asked) if term not in answered]
                matches = self._matches(rest, cosines, everything)
                fits = documents.best(matches) / (1 + self.weights.vectors)
                ties = bridges(self._forest, start.document, passage, text)
                promise = {
                    name: tie * (FLOOR + (1 - FLOOR) * fits[documents.numbers[name]])
                    for name, tie in ties.items()
                    if name in documents.rows
                }
                for rank, name in enumerate(sorted(promise, key=lambda name: -promise[name])):
                    page = Page(name, 1 + int(np.argmax(self._by_page(name, matches))))
                    worth = self.weights.bridges * ranking[start] * promise[name] * DECAY**rank
                    if worth > ranking.get(page, 0.0):
                        ranking[page], wanted[page] = float(worth), rest

    def _is_long(self, name: str) -> bool:
        return self._library.listed[name].pages > SHORT

    def _by_page(self, name: str, of_chunks: Scores) -> Scores:
        rows, scores = self._documents.rows[name], np.zeros(self._library.listed[name].pages)
        np.maximum.at(scores, self._pages[rows.start : rows.stop] - 1, of_chunks[rows.start : rows.stop])
        return scores

    def _best_chunk(self, page: Page, matches: Scores) -> Passage:
        rows = self._documents.rows[page.document]
        first, end = rows.start + np.searchsorted(self._pages[rows.start : rows.stop], [page.page, page.page + 1])
        return self._chunks[first + int(np.argmax(matches[first:end]))] if end > first else self._library.passage(page)


def _best_first(ranking: Ranking) -> list[Page]:
    return sorted(ranking, key=lambda page: (-ranking[page], page))
