"""The tree, walked by a scoring rule and no language model."""

from trailbench.search.searcher import Searcher
from trailbench.systems import bm25
from trailbench.systems.kit.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    from trailbench.tree.scout import Scout  # planning a run imports every system, and need not wait for bm25s

    return Scout(bench.library, bench.trees, lambda: bench.catalogue, bm25.searcher(bench))


SYSTEM = Retriever(searcher, needs=lambda settings: {"trees", "bm25"})
