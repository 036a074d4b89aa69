"""Embeddings through the cache: no text is embedded twice."""

import threading
from contextlib import ExitStack

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import EmbeddingModel, Runtime
from trailbench.models.backends.interface import BatchRefusedError, EmbeddingBackend, Encoded, Side
from trailbench.models.billing.meter import SharedClock
from trailbench.models.billing.wallet import Wallet
from trailbench.models.cache import Cache
from trailbench.models.interrupts import stop_if_interrupted
from trailbench.models.retrying import CircuitBreaker
from trailbench.records.usage import Usage
from trailbench.storage import digest

BATCH = 64
# Set aside on the disk for a vector that is paid for: 4,096 dimensions, in base64.
_ENTRY_BYTES = 23_000


class _Entry(Struct):
    vector: bytes
    """Little-endian 32-bit floats, of unit length."""
    overlong: bool
    usage: Usage


class Embedder:
    def __init__(self, model: EmbeddingModel, runtime: Runtime, wallet: Wallet) -> None:
        self.model = model
        self._runtime, self._wallet = runtime, wallet
        self._breaker = CircuitBreaker(model)
        self._cache = Cache(runtime.cache, "embeddings", _Entry)
        self._clock = SharedClock()
        self._opening = threading.Lock()
        self._backend: EmbeddingBackend | None = None
        self._batch = BATCH
        """The most texts in a request. It is halved whenever the server refuses one."""

    def slots(self) -> int:
        return self.model.concurrency if self.model.backend == "endpoint" and self._backend else 1

    def embed(self, texts: list[str], side: Side) -> Encoded:
        """Unit vectors for at least one text."""
        prefix = self.model.query_prefix if side == "query" else self.model.document_prefix
        keys = {text: digest([self.model.name, self.model.revision, side, prefix, text]) for text in texts}
        entries = {text: entry for text, key in keys.items() if (entry := self._cache.get(key))}
        # Texts of like length waste little padding.
        missing = sorted((text for text in keys if text not in entries), key=len)
        while missing:
            batch = missing[: self._batch]
            try:
                entries |= self._fetch({text: keys[text] for text in batch}, side)
            except BatchRefusedError:
                self._batch = min(self._batch, len(batch) // 2)
            else:
                del missing[: len(batch)]
        return Encoded(
            np.stack([np.frombuffer(entries[text].vector, "<f4") for text in texts]),
            [entries[text].overlong for text in texts],
            sum((entry.usage for entry in map(entries.__getitem__, keys)), Usage()),
        )

    def _fetch(self, keys: dict[str, str], side: Side) -> dict[str, _Entry]:
        """Embed one batch of texts, and keep each in the cache under its key."""
        self._runtime.allow_call()
        texts = list(keys)
        size = _ENTRY_BYTES if self.model.backend == "endpoint" else 0
        with ExitStack() as room:
            puts = [room.enter_context(self._cache.reserved(key, size)) for key in keys.values()]
            entries = _split(self.encode(texts, side), texts)
            for put, entry in zip(puts, entries, strict=True):
                put(entry)
        return dict(zip(texts, entries, strict=True))

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """One request, past the cache."""
        backend = self._connect()

        def timed() -> tuple[Encoded, Usage]:
            stop_if_interrupted()
            with self._clock.call() as span:
                encoded = backend.encode(texts, side)
            return encoded, replace(encoded.usage, seconds=span.seconds, busy_seconds=span.busy_seconds)

        prefixes = len((self.model.query_prefix or "").encode()) + len((self.model.document_prefix or "").encode())
        at_most = Usage(1, sum(len(text.encode()) + prefixes + 2 for text in texts))
        encoded, usage = self._breaker.call(lambda: self._wallet.pay(self.model, at_most, timed))
        return Encoded(encoded.vectors, encoded.overlong, usage)

    def _connect(self) -> EmbeddingBackend:
        with self._opening:
            if self._backend is None and self.model.backend == "endpoint":
                from trailbench.models.backends.endpoint_embedding import EndpointEmbedding

                self._backend = EndpointEmbedding(self.model)
            elif self._backend is None:
                from trailbench.models.backends.local_encoders import LocalEmbedding

                self._backend = LocalEmbedding(self.model)
            return self._backend


def _split(encoded: Encoded, texts: list[str]) -> list[_Entry]:
    """One entry a text. Each takes a share of the batch's usage by its length, and the shares add up exactly."""
    whole = encoded.usage
    ends = np.cumsum([len(text) + 1 for text in texts])
    shares = np.diff(ends, prepend=0) / ends[-1]
    tokens = np.diff(ends * whole.prompt_tokens // ends[-1], prepend=0)
    vectors = encoded.vectors / np.maximum(np.linalg.norm(encoded.vectors, axis=1, keepdims=True), 1e-12)
    return [
        _Entry(
            vector.astype("<f4").tobytes(),
            overlong,
            replace(
                whole,
                calls=int(number == 0),
                estimated_calls=whole.estimated_calls * (number == 0),
                prompt_tokens=int(tokens[number]),
                seconds=whole.seconds * float(shares[number]),
                busy_seconds=whole.busy_seconds * float(shares[number]),
            ),
        )
        for number, (vector, overlong) in enumerate(zip(vectors, encoded.overlong, strict=True))
    ]
