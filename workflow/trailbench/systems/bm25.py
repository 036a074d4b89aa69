"""The top chunks by BM25."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.chunk_search import table_aware
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> Searcher:
    """Return a searcher that ranks chunks by BM25."""
    return table_aware(components.indexes[bm25.INDEX], components)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
