"""Words, vectors, the reranker, the tree and the links, in one search with no language model."""

from trailbench.indexes.combined.scout import CombinedScout
from trailbench.indexes.search import bm25
from trailbench.systems import dense
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> CombinedScout:
    """Return the combined search over the corpus's indexes."""
    words = components.indexes[bm25.INDEX]
    vectors = dense.nearest(components)
    return CombinedScout(
        components.library, components.chunks, words, vectors, components.reranker, components.trees, components.forest
    )


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25", "vectors", "reranker", "trees", "forest"})
