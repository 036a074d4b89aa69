"""The tree, walked by a scoring rule and no language model."""

from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.scout import Scout
from trailbench.systems import bm25
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    return Scout(bench.library, bench.trees, lambda: bench.catalogue, bm25.searcher(bench))


SYSTEM = Retriever(searcher, needs=lambda settings: {"trees", "bm25"})
