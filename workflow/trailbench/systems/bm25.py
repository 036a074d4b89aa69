"""The top chunks by BM25."""

from trailbench.search.searcher import Searcher
from trailbench.systems.kit.system import Bench, Retriever


def searcher(bench: Bench) -> Searcher:
    from trailbench.search.bm25 import Bm25  # planning a run imports every system, and need not wait for bm25s

    return Bm25(bench.library.files, bench.chunks, bench.library.language)


SYSTEM = Retriever(searcher, needs=lambda settings: {"bm25"})
