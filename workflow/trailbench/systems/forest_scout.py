"""The forest, walked by a scoring rule and no language model."""

from trailbench.indexes.forest.scout import ForestScout
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.system import Components, Retriever
from trailbench.systems.forest import needs


def searcher(components: Components) -> Searcher:
    """Return a searcher that walks the forest."""
    return ForestScout(components.forest, components.locator)


SYSTEM = Retriever(searcher, needs=needs)
