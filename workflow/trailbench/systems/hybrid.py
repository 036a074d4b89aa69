"""Dense and BM25 candidates, fused by rank and then reranked."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.fusion import Reranked
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems import dense
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> Searcher:
    pool = max(components.settings.search.rerank_pool, components.settings.search.top_k)
    reranked = Reranked([dense.nearest(components), components.indexes[bm25.INDEX]], components.reranker, pool)
    chunks = preferring_tables(reranked, components.settings.search.prefer_tables)
    return WholeTables(chunks, components.library)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25", "vectors", "reranker"})
