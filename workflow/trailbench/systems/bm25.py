"""The top chunks by BM25."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    return preferring_tables(bench.indexes[bm25.INDEX], bench.settings.search.prefer_tables)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
