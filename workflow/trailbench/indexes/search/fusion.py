"""Several rankings made one, and a cross-encoder over the best of it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from trailbench.indexes.search.chunks import labelled
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.models.reranker import Reranker
from trailbench.records.documents import Passage

T = TypeVar("T", bound=Hashable)


def reciprocal_rank_fusion(rankings: Iterable[Sequence[T]], k: int = 60) -> list[T]:
    """Cormack, Clarke and Büttcher (2009). Ties keep the order of first appearance."""
    scores: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, 1):
            scores[item] += 1 / (k + rank)
    return sorted(scores, key=lambda item: -scores[item])


@dataclass(frozen=True)
class Reranked:
    searchers: Sequence[Searcher]
    reranker: Reranker
    pool: int

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Past the pool, passages keep their fused order, so asking for more never changes the first ones."""
        rankings = [each.search(text, document, max(self.pool, count), meter) for each in self.searchers]
        if not (pool := reciprocal_rank_fusion(ranking[: self.pool] for ranking in rankings)[: self.pool]):
            return []
        scores = self.reranker.score(text, [labelled(chunk) for chunk in pool], meter)
        best = [pool[row] for row in sorted(range(len(pool)), key=lambda row: -scores[row])]
        return list(dict.fromkeys([*best, *reciprocal_rank_fusion(rankings)]))[:count]
