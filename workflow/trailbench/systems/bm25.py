"""The top chunks by BM25."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    chunks = preferring_tables(bench.indexes[bm25.INDEX], bench.settings.search.prefer_tables)
    return WholeTables(chunks, bench.library)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
