"""The top chunks by embedding."""

from typing import TYPE_CHECKING

from trailbench.indexes.search import vectors
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.chunk_search import table_aware
from trailbench.systems.base.system import Components, Retriever

if TYPE_CHECKING:
    from trailbench.indexes.search.dense import Dense


def nearest(components: Components) -> "Dense":
    """Return the nearest-neighbour search over the chunks' vectors."""
    # Imported here, since planning a run imports every system and need not wait for FAISS.
    from trailbench.indexes.search.dense import Dense

    return Dense(components.library.files, components.chunks, components.indexes[vectors.INDEX], components.embedder)


def searcher(components: Components) -> Searcher:
    """Return a searcher that ranks chunks by how near their vectors are to the query's."""
    return table_aware(nearest(components), components)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
