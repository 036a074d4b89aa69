"""Cross-encoder scores through the cache."""

import threading
from pathlib import Path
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


class _CachedScores(Struct):
    """A cache entry: the scores of some texts for one query, and what scoring them used."""

    scores: list[float]
    usage: Usage


class Reranker:
    """A cross-encoder whose calls are cached and metered."""

    def __init__(self, model: RerankerModel, runtime: Runtime) -> None:
        self._model = model
        self._runtime = runtime
        self._cache = Cache(runtime.cache, "reranking", _CachedScores)
        self._clock = SharedClock()
        self._opening = threading.Lock()
        self._backend: LocalReranker | None = None

    def score(self, query: str, texts: list[str], meter: Meter) -> list[float]:
        """Return each text's score for the query. A higher score is a better match."""
        key = digest([self._model.name, self._model.revision, query, texts])
        entry = self._cache.get(key)
        if entry is None:
            self._runtime.allow_call()
            backend = self._connect()
            with self._clock.call() as timing:
                scores, usage = backend.score(query, texts)
            entry = _CachedScores(scores, replace(usage, seconds=timing.seconds, busy_seconds=timing.busy_seconds))
            self._cache.put(key, entry)
        meter.add("reranker", entry.usage)
        return entry.scores

    def _connect(self) -> "LocalReranker":
        """Return the backend, which is imported and loaded at the first cache miss."""
        with self._opening:
            if self._backend is None:
                from trailbench.models.backends.local_encoders import LocalReranker

                self._backend = LocalReranker(self._model, Path(self._runtime.cache))
            return self._backend
