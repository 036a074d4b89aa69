"""The tree, walked by a scoring rule and no language model."""

from trailbench.indexes.search import bm25
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.scout import Scout
from trailbench.systems.base.system import Components, Retriever


def searcher(components: Components) -> Searcher:
    """Return a searcher that walks the documents' trees."""
    return Scout(components.library, components.trees, lambda: components.catalogue, components.indexes[bm25.INDEX])


SYSTEM = Retriever(searcher, needs=lambda settings: {"trees", "bm25"})
