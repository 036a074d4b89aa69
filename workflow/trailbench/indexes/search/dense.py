"""Exact nearest chunks by cosine, through FAISS."""

import threading
from functools import cache
from typing import Any

import numpy as np

from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.indexes.search.chunks import Chunks
from trailbench.models.backends.interface import Vectors
from trailbench.models.backends.vllm.state import card_is_free
from trailbench.models.billing.meter import Meter
from trailbench.models.embedder import Embedder
from trailbench.records.documents import Passage, scored
from trailbench.records.indexes import IndexBuild

# FAISS on a GPU takes one thread at a time.
_FAISS_TURN = threading.Lock()


class Dense:
    """A searcher that ranks chunks by the cosine between their vectors and the text's."""

    def __init__(self, library: Library, chunks: Chunks, vectors: Vectors, embedder: Embedder) -> None:
        self._chunks = chunks
        self._embedder = embedder
        self._ranges = chunks.ranges
        self._vectors = vectors
        failed = library.stored.record(library.files.index("vectors"), IndexBuild).failed
        self._failed = {name: why for name, why in failed.items() if name in library.listed}
        self._index = cache(self._build)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the chunks that are nearest to the text, nearest first."""
        rows = self._rows(document)
        if not rows:
            return []
        query = self._embed(text, meter)
        with _FAISS_TURN:
            index = self._index(rows)
            with meter.timing():
                cosines, nearest = index.search(query, min(count, len(rows)))
        return [scored(self._chunks[rows[row]], cosine) for row, cosine in zip(nearest[0], cosines[0], strict=True)]

    def cosines(self, text: str, document: str | None, meter: Meter) -> Vectors:
        """Return the cosine between the text and each chunk in scope."""
        rows = self._rows(document)
        if not rows:
            return np.zeros(0, np.float32)
        query = self._embed(text, meter)
        with meter.timing():
            return np.asarray(self._vectors[rows.start : rows.stop] @ query[0])

    def _rows(self, document: str | None) -> range | None:
        """Return the rows of the chunks in scope. Raise `Failure` if a document in scope could not be embedded."""
        for name, (kind, cause) in self._failed.items():
            if document in (name, None):
                raise Failure(kind, f"{name} could not be embedded: {cause}")
        return self._ranges.get(document)

    def _embed(self, text: str, meter: Meter) -> Vectors:
        query = self._embedder.embed([text], "query")
        meter.add("embedding", query.usage)
        return query.vectors

    def _build(self, rows: range) -> Any:
        """Return a FAISS index of these rows' vectors, on the GPU if one is free."""
        import faiss

        index: Any = faiss.IndexFlatIP(self._vectors.shape[1])
        if faiss.get_num_gpus() and card_is_free():
            index = faiss.index_cpu_to_gpu(_gpu_resources(), 0, index)
        index.add(np.ascontiguousarray(self._vectors[rows.start : rows.stop]))
        return index


@cache
def _gpu_resources() -> Any:
    import faiss

    return faiss.StandardGpuResources()
