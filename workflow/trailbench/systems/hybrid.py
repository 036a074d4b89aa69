"""Dense and BM25 candidates, fused by rank and then reranked."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.fusion import Reranked
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems import dense
from trailbench.systems.base.chunk_search import table_aware
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> Searcher:
    """Return a searcher that fuses the dense and BM25 rankings, and reranks the best chunks."""
    pool = max(components.settings.search.rerank_pool, components.settings.search.top_k)
    first_stages: list[Searcher] = [dense.nearest(components), components.indexes[bm25.INDEX]]
    return table_aware(Reranked(first_stages, components.reranker, pool), components)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25", "vectors", "reranker"})
