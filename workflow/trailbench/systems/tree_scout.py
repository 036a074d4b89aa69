"""The tree, walked by a scoring rule and no language model."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.scout import Scout
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    return Scout(bench.library, bench.trees, lambda: bench.catalogue, bench.indexes[bm25.INDEX])


SYSTEM = Retriever(searcher, needs=lambda settings: {"trees", "bm25"})
