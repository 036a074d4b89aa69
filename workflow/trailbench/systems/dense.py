"""The top chunks by embedding."""

from typing import TYPE_CHECKING

from trailbench.indexes.search import vectors
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems.base.system import Bench, Retriever

if TYPE_CHECKING:
    from trailbench.indexes.search.dense import Dense


def nearest(bench: Bench) -> "Dense":
    from trailbench.indexes.search.dense import (
        Dense,
    )  # planning a run imports every system, and need not wait for FAISS

    return Dense(bench.library.files, bench.chunks, bench.indexes[vectors.INDEX], bench.embedder)


def searcher(bench: Bench) -> Searcher:
    chunks = preferring_tables(nearest(bench), bench.settings.search.prefer_tables)
    return WholeTables(chunks, bench.library)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
