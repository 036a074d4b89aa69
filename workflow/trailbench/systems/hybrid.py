"""Dense and BM25 candidates, fused by rank and then reranked."""

from trailbench.indexes.search.fusion import Reranked
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems import bm25, dense
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    pool = max(bench.settings.search.rerank_pool, bench.settings.search.top_k)
    return Reranked([dense.searcher(bench), bm25.searcher(bench)], bench.reranker, pool)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25", "vectors", "reranker"})
