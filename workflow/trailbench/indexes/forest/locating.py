"""The three ways of finding entry nodes."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from trailbench.config.systems import LocateMode
from trailbench.errors import Failure
from trailbench.indexes.forest.catalogue import Forest, Weighting
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance
from trailbench.indexes.search.fusion import reciprocal_rank_fusion
from trailbench.layout import CorpusFiles
from trailbench.models.backends.interface import Vectors
from trailbench.models.billing.meter import Meter
from trailbench.models.embedder import Embedder
from trailbench.records.forests import Passport
from trailbench.records.indexes import IndexBuild
from trailbench.storage import read_json

POOL = 30
# What is left of the score of a node that only leads to others. Its short passport is all names, so BM25 overrates it.
SIGNPOST = 0.5


class Locator:
    def __init__(self, files: CorpusFiles, forest: Forest, mode: LocateMode, embedder: Callable[[], Embedder]) -> None:
        self._files, self._forest, self._mode, self._embedder = files, forest, mode, embedder
        forest.search_words("a")  # loads the stop words, or the first search would be timed with it

    def locate(
        self, text: str, scope: Passport, count: int, meter: Meter, guidance: Guidance = UNGUIDED
    ) -> list[tuple[Passport, float]]:
        """Nodes with their strength, from 1 for the best."""
        with meter.timing():
            weighting: Weighting = "flat" if self._mode == "flat" else "weighted"
            found = self._forest.match(text, scope, max(count, POOL), weighting)
            found = [(node, score * (SIGNPOST if self._forest.is_signpost(node) else 1)) for node, score in found]
            found.sort(key=lambda pair: -pair[1])
        if self._mode == "fused":
            fused = reciprocal_rank_fusion(
                [[node for node, _ in found], self._nearest(text, scope, max(count, POOL), meter)]
            )
            found = [(node, 1 / (1 + 0.15 * rank)) for rank, node in enumerate(fused)]
        found = sorted(((node, score * guidance.warmth(node)) for node, score in found), key=lambda pair: -pair[1])
        return [(self._forest.node(node), score / found[0][1]) for node, score in found[:count]]

    def _nearest(self, text: str, scope: Passport, count: int, meter: Meter) -> list[int]:
        vectors = self._vectors[scope.id : scope.last + 1]
        query = self._embedder().embed([text], "query")
        meter.add("embedding", query.usage)
        with meter.timing():
            return [scope.id + int(row) for row in np.argsort(-(vectors @ query.vectors[0]), kind="stable")[:count]]

    @cached_property
    def _vectors(self) -> Vectors:
        for kind, cause in read_json(self._files.index("passports"), IndexBuild).failed.values():
            raise Failure(kind, f"the passports could not be embedded: {cause}")
        vectors: Vectors = np.load(self._files.passport_vectors)
        return vectors
