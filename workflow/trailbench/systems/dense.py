"""The top chunks by embedding."""

from trailbench.search.searcher import Searcher
from trailbench.systems.kit.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    from trailbench.search.dense import Dense  # planning a run imports every system, and need not wait for FAISS

    return Dense(bench.library.files, bench.chunks, bench.embedder)


SYSTEM = Retriever(searcher, needs=lambda settings: {"vectors"})
