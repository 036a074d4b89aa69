"""The top chunks by embedding."""

from typing import TYPE_CHECKING

from trailbench.indexes.search import vectors
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems.base.system import Components, Retriever

if TYPE_CHECKING:
    from trailbench.indexes.search.dense import Dense


def nearest(components: Components) -> "Dense":
    from trailbench.indexes.search.dense import (
        Dense,
    )  # planning a run imports every system, and need not wait for FAISS

    return Dense(components.library.files, components.chunks, components.indexes[vectors.INDEX], components.embedder)


def searcher(components: Components) -> Searcher:
    chunks = preferring_tables(nearest(components), components.settings.search.prefer_tables)
    return WholeTables(chunks, components.library)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
