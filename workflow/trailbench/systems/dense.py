"""The top chunks by embedding."""

from trailbench.indexes.search import vectors
from trailbench.indexes.search.dense import Dense
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.chunk_search import table_aware
from trailbench.systems.base.system import Components, Retriever


def nearest(components: Components) -> Dense:
    """Return the nearest-neighbour search over the chunks' vectors."""
    return Dense(components.library, components.chunks, components.indexes[vectors.INDEX], components.embedder)


def searcher(components: Components) -> Searcher:
    """Return a searcher that ranks chunks by how near their vectors are to the query's."""
    return table_aware(nearest(components), components)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
