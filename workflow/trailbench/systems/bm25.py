"""The top chunks by BM25."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    return bench.indexes[bm25.INDEX]


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
