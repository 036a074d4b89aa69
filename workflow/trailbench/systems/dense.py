"""The top chunks by embedding."""

from trailbench.indexes.search import vectors
from trailbench.indexes.search.searcher import Searcher
from trailbench.systems.base.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    from trailbench.indexes.search.dense import (
        Dense,  # planning a run imports every system, and need not wait for FAISS
    )

    return Dense(bench.library.files, bench.chunks, bench.indexes[vectors.INDEX], bench.embedder)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
