"""The forest, walked by a scoring rule and no language model."""

from trailbench.indexes.forest.scout import ForestScout
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.system import Bench, Retriever
from trailbench.systems.forest import needs


def searcher(bench: Bench) -> Searcher:
    return ForestScout(bench.forest, bench.locator)


SYSTEM = Retriever(searcher, needs=needs)
