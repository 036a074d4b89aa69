"""The top chunks by BM25."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> Searcher:
    chunks = preferring_tables(components.indexes[bm25.INDEX], components.settings.search.prefer_tables)
    return WholeTables(chunks, components.library)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
