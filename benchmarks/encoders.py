"""A search's embedding and reranking on the CPU, through ONNX Runtime and through PyTorch.

usage: python benchmarks/encoders.py WORK_FOLDER

WORK_FOLDER is that of benchmarks/scouts.py.
"""

import contextlib
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from harness import open_components, verdict
from trailbench.indexes.search.chunks import labelled
from trailbench.indexes.search.fusion import reciprocal_rank_fusion
from trailbench.models.backends.interface import Side
from trailbench.models.backends.local_encoders import LocalEmbedding, LocalReranker
from trailbench.models.backends.torch_encoders import TorchReranker
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.storage import read_lines
from trailbench.systems import bm25, dense

POOL, FIRST, EVERY = 30, 8, 3


def main() -> None:
    seconds: Counter[str] = Counter()
    same, in_order, apart = [], [], 0.0

    def timed(name: str, work: Callable[[], Any]) -> Any:
        start, result = time.perf_counter(), work()
        seconds[name] += time.perf_counter() - start  # type: ignore[assignment]
        return result

    for corpus in ("filings", "mixed", "musique"):
        components = open_components(corpus, "hybrid")
        assert components.settings.embedding and components.settings.reranker
        cache = Path(components.models.runtime.cache)
        embedder = LocalEmbedding(components.settings.embedding, cache)
        reranker = LocalReranker(components.settings.reranker, cache)
        embedder.encode(["loaded"], "query")
        embedder.encode(["loaded"], "document")
        searchers = (dense.searcher(components), bm25.searcher(components))
        pools = []
        for query in read_lines(components.library.files.queries, Query)[::EVERY]:
            pool = reciprocal_rank_fusion(each.search(query.text, query.document, POOL, Meter()) for each in searchers)
            pools.append((query.text, list(map(labelled, pool[:POOL]))))
        # Each has a pass of its own, as in a real run, so that neither waits on the other's idle threads.
        # The preset's model has no prefixes, so a document takes PyTorch the work that a query would.
        ways: list[tuple[Side, str, Any]] = [
            ("query", "quick", reranker.score),
            ("document", "exact", TorchReranker(components.settings.reranker).score),
        ]
        passes = [
            [
                (timed(side, partial(embedder.encode, [text], side)).vectors, timed(name, partial(rerank, text, texts)))
                for text, texts in pools
            ]
            for side, name, rerank in ways
        ]
        for (vector, (quick, _)), (exact_vector, (exact, _)) in zip(*passes, strict=True):
            apart = max(apart, float(np.abs(vector - exact_vector).max()))
            one, other = (np.argsort(scores)[-FIRST:].tolist() for scores in (quick, exact))
            same.append(set(one) == set(other))
            in_order.append(one == other)
    embedding, reranking = seconds["document"] / seconds["query"], seconds["exact"] / seconds["quick"]
    verdict("Embedding a query", f"{embedding:.1f}x as fast, within {apart:.0e}", "2x", embedding >= 2)
    verdict("Reranking", f"{reranking:.2f}x as fast", "2x", reranking >= 2)
    verdict(
        "The same first 8",
        f"{sum(same)} of {len(same)}; in order {sum(in_order)}",
        "95%",
        sum(same) >= 0.95 * len(same),
    )


if __name__ == "__main__":
    with contextlib.chdir(sys.argv[1]):
        main()
