"""The forest, walked by a scoring rule and no language model."""

from trailbench.search.searcher import Searcher
from trailbench.systems.forest import needs
from trailbench.systems.kit.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    from trailbench.forest.scout import ForestScout  # planning a run need not wait for bm25s

    return ForestScout(bench.forest, bench.locator)


SYSTEM = Retriever(searcher, needs=needs)
