"""Fusing several rankings into one, and reranking its best passages with a cross-encoder."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from trailbench.indexes.search.chunks import labelled
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.models.reranker import Reranker
from trailbench.records.documents import Passage, scored, unscored

T = TypeVar("T", bound=Hashable)


def reciprocal_rank_fusion(rankings: Iterable[Sequence[T]], k: int = 60) -> list[T]:
    """Merge rankings as in Cormack, Clarke and Büttcher (2009). Ties keep the order of first appearance."""
    scores: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, 1):
            scores[item] += 1 / (k + rank)
    return sorted(scores, key=lambda item: -scores[item])


@dataclass(frozen=True)
class Reranked:
    """A searcher that fuses the rankings of other searchers, and reranks the first `pool` passages."""

    searchers: Sequence[Searcher]
    reranker: Reranker
    pool: int

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the best passages first.

        Past the pool, passages keep their fused order, so asking for more never changes the first ones.
        """
        depth = max(self.pool, count)
        rankings = [searcher.search(text, document, depth, meter) for searcher in self.searchers]
        heads = [ranking[: self.pool] for ranking in rankings]
        pool = reciprocal_rank_fusion(heads)[: self.pool]
        if not pool:
            return []
        scores = self.reranker.score(text, [labelled(chunk) for chunk in pool], meter)
        best_rows = sorted(range(len(pool)), key=lambda row: -scores[row])
        reranked = [scored(pool[row], scores[row]) for row in best_rows]
        fused = reciprocal_rank_fusion(rankings)
        return list(dict.fromkeys([*reranked, *map(unscored, fused)]))[:count]
