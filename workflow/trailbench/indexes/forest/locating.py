"""Finding entry nodes: by BM25 over passports with flat or weighted fields, or by that fused with vectors."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from trailbench.config.systems import LocateMode
from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.indexes.forest.catalogue import Forest, Weighting
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance
from trailbench.indexes.search.fusion import reciprocal_rank_fusion
from trailbench.models.backends.interface import Vectors
from trailbench.models.billing.meter import Meter
from trailbench.models.embedder import Embedder
from trailbench.records.forests import Passport
from trailbench.records.indexes import IndexBuild

POOL = 30
# What is left of the score of a node that only leads to others. Its short passport is all names, so BM25 overrates it.
LISTING_DISCOUNT = 0.5
# How fast a node's score falls with its rank in a fused ranking.
RANK_DECAY = 0.15


class Locator:
    """Finds the nodes at which to enter a forest."""

    def __init__(self, library: Library, forest: Forest, mode: LocateMode, embedder: Callable[[], Embedder]) -> None:
        self._library = library
        self._forest = forest
        self._mode = mode
        self._embedder = embedder
        forest.search_words("a")  # loads the stop words, or the first search would be timed with it

    def locate(
        self, text: str, scope: Passport, count: int, meter: Meter, guidance: Guidance = UNGUIDED
    ) -> list[tuple[Passport, float]]:
        """Return the best nodes first, each with its strength, scaled so that the best is 1."""
        pool = max(count, POOL)
        with meter.timing():
            scores = self._by_words(text, scope, pool)
            ranked = _best_first(scores)
        if self._mode == "fused":
            ranked = reciprocal_rank_fusion([ranked, self._nearest(text, scope, pool, meter)])
            scores = {node: 1 / (1 + RANK_DECAY * rank) for rank, node in enumerate(ranked)}
        strengths = {node: scores[node] * guidance.warmth(node) for node in ranked}
        best = _best_first(strengths)[:count]
        return [(self._forest.node(node), strengths[node] / strengths[best[0]]) for node in best]

    def _by_words(self, text: str, scope: Passport, count: int) -> dict[int, float]:
        """Score the nodes whose passports match best by BM25, with a discount for mere lists."""
        weighting: Weighting = "flat" if self._mode == "flat" else "weighted"
        scores = dict(self._forest.match(text, scope, count, weighting))
        for node in scores:
            if self._forest.is_listing(node):
                scores[node] *= LISTING_DISCOUNT
        return scores

    def _nearest(self, text: str, scope: Passport, count: int, meter: Meter) -> list[int]:
        """Return the nodes whose passports' vectors are nearest to the text's, nearest first."""
        vectors = self._vectors[scope.id : scope.last + 1]
        query = self._embedder().embed([text], "query")
        meter.add("embedding", query.usage)
        with meter.timing():
            cosines = vectors @ query.vectors[0]
            rows = np.argsort(-cosines, kind="stable")[:count]
            return [scope.id + int(row) for row in rows]

    @cached_property
    def _vectors(self) -> Vectors:
        """Load the passports' vectors, or raise the failure that kept them from being made."""
        files = self._library.files
        failed = self._library.stored.record(files.index("passports"), IndexBuild).failed
        if failed:
            kind, cause = next(iter(failed.values()))
            raise Failure(kind, f"the passports could not be embedded: {cause}")
        vectors: Vectors = self._library.stored.array(files.passport_vectors)
        numbers = self._forest.numbers_in_whole
        if numbers is None:
            return vectors
        # The vector of a folder was made from all that it holds.
        is_in_a_document = [bool(self._forest.node(node).document) for node in range(len(numbers))]
        return vectors[numbers] * np.array(is_in_a_document, np.float32)[:, None]


def _best_first(scores: dict[int, float]) -> list[int]:
    """Return the nodes by falling score. Ties keep their order."""
    return sorted(scores, key=lambda node: -scores[node])
