"""Cross-encoder scores through the cache."""

import threading
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import RerankerModel, Runtime
from trailbench.models.billing.meter import Meter, SharedClock
from trailbench.models.cache import Cache
from trailbench.records.usage import Usage
from trailbench.storage import digest

if TYPE_CHECKING:
    from trailbench.models.backends.local_encoders import LocalReranker


class _Entry(Struct):
    scores: list[float]
    usage: Usage


class Reranker:
    def __init__(self, model: RerankerModel, runtime: Runtime) -> None:
        self._model, self._runtime = model, runtime
        self._cache = Cache(runtime.cache, "reranking", _Entry)
        self._clock = SharedClock()
        self._opening = threading.Lock()
        self._backend: LocalReranker | None = None

    def score(self, query: str, texts: list[str], meter: Meter) -> list[float]:
        key = digest([self._model.name, self._model.revision, query, texts])
        entry = self._cache.get(key)
        if entry is None:
            self._runtime.allow_call()
            backend = self._connect()
            with self._clock.call() as span:
                scores, usage = backend.score(query, texts)
            entry = _Entry(scores, replace(usage, seconds=span.seconds, busy_seconds=span.busy_seconds))
            self._cache.put(key, entry)
        meter.add("reranker", entry.usage)
        return entry.scores

    def _connect(self) -> "LocalReranker":
        with self._opening:
            if self._backend is None:
                from trailbench.models.backends.local_encoders import LocalReranker

                self._backend = LocalReranker(self._model)
            return self._backend
