"""Exact nearest chunks by cosine, through FAISS."""

import threading
from functools import cache
from typing import Any

import faiss
import numpy as np

from trailbench.errors import Failure
from trailbench.indexes.search.chunks import document_ranges
from trailbench.layout import CorpusFiles
from trailbench.models.backends.interface import Vectors
from trailbench.models.backends.vllm.state import card_is_free
from trailbench.models.billing.meter import Meter
from trailbench.models.embedder import Embedder
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.storage import read_json


class Dense:
    """A searcher that ranks chunks by the cosine between their vectors and the text's."""

    def __init__(self, files: CorpusFiles, chunks: list[Passage], vectors: Vectors, embedder: Embedder) -> None:
        self._chunks = chunks
        self._embedder = embedder
        self._ranges = document_ranges(chunks)
        self._vectors = vectors
        self._failed = read_json(files.index("vectors"), IndexBuild).failed
        self._gpu = faiss.StandardGpuResources() if faiss.get_num_gpus() and card_is_free() else None
        self._index = cache(self._build)
        self._lock = threading.Lock()  # FAISS on a GPU takes one thread at a time

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the chunks that are nearest to the text, nearest first."""
        rows = self._rows(document)
        if not rows:
            return []
        query = self._embed(text, meter)
        with self._lock:
            index = self._index(rows)
            with meter.timing():
                _, nearest = index.search(query, min(count, len(rows)))
        return [self._chunks[rows[row]] for row in nearest[0]]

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
        index: Any = faiss.IndexFlatIP(self._vectors.shape[1])
        if self._gpu:
            index = faiss.index_cpu_to_gpu(self._gpu, 0, index)
        index.add(np.ascontiguousarray(self._vectors[rows.start : rows.stop]))
        return index
