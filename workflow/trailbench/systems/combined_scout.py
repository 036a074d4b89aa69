"""Words, vectors, the reranker, the tree and the links, in one search with no language model."""

from trailbench.indexes.combined.scout import CombinedScout
from trailbench.indexes.search import bm25
from trailbench.systems import dense
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> CombinedScout:
    words, vectors = bench.indexes[bm25.INDEX], dense.nearest(bench)
    return CombinedScout(bench.library, bench.chunks, words, vectors, bench.reranker, bench.trees, bench.forest)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25", "vectors", "reranker", "trees", "forest"})
