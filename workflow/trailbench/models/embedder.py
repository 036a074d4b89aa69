"""Embeddings through the cache: no text is embedded twice."""

import threading
from contextlib import ExitStack
from pathlib import Path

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

# How much disk is reserved for a vector that is paid for: 4,096 dimensions, in base64.
_ENTRY_BYTES = 23_000
# A tokenizer may add one token before a text and one after it.
_SPECIAL_TOKENS = 2


class _CachedEmbedding(Struct):
    """A cache entry: one text's vector, whether the text was cut short, and its share of the usage."""

    vector: bytes
    """Little-endian 32-bit floats, of unit length."""
    overlong: bool
    usage: Usage


class Embedder:
    """An embedding model whose calls are batched, cached text by text, paid for and retried."""

    def __init__(self, model: EmbeddingModel, runtime: Runtime, wallet: Wallet) -> None:
        self.model = model
        self._runtime = runtime
        self._wallet = wallet
        self._breaker = CircuitBreaker(model.name, model.base_url, model.retries)
        self._cache = Cache(runtime.cache, "embeddings", _CachedEmbedding)
        self._clock = SharedClock()
        self._opening = threading.Lock()
        self._backend: EmbeddingBackend | None = None
        self._batch_size = model.batch_size
        """The most texts in a request. It is halved whenever the server refuses one."""

    def slots(self) -> int:
        """Return how many requests to keep in flight. Only an endpoint that has been opened gets more than one."""
        if self.model.backend == "endpoint" and self._backend:
            return self.model.concurrency
        return 1

    def embed(self, texts: list[str], side: Side) -> Encoded:
        """Return a unit vector for each text, from the cache where possible. There must be at least one text."""
        prefix = self.model.query_prefix if side == "query" else self.model.document_prefix
        keys = {text: digest([self.model.name, self.model.revision, side, prefix, text]) for text in texts}
        entries = {}
        for text, key in keys.items():
            entry = self._cache.get(key)
            if entry:
                entries[text] = entry
        # Texts of like length waste little padding.
        missing = sorted((text for text in keys if text not in entries), key=len)
        while missing:
            batch = missing[: self._batch_size]
            try:
                entries |= self._fetch({text: keys[text] for text in batch}, side)
            except BatchRefusedError:
                self._batch_size = min(self._batch_size, len(batch) // 2)
            else:
                del missing[: len(batch)]
        vectors = np.stack([np.frombuffer(entries[text].vector, "<f4") for text in texts])
        overlong = [entries[text].overlong for text in texts]
        usage = sum((entries[text].usage for text in keys), Usage())  # a repeated text counts once
        return Encoded(vectors, overlong, usage)

    def _fetch(self, keys: dict[str, str], side: Side) -> dict[str, _CachedEmbedding]:
        """Embed one batch of texts, and keep each in the cache under its key."""
        self._runtime.allow_call()
        texts = list(keys)
        size = _ENTRY_BYTES if self.model.backend == "endpoint" else 0
        with ExitStack() as reservations:
            puts = [reservations.enter_context(self._cache.reserved(key, size)) for key in keys.values()]
            entries = _entries_of(self.encode(texts, side), texts)
            for put, entry in zip(puts, entries, strict=True):
                put(entry)
        return dict(zip(texts, entries, strict=True))

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """Embed the texts in one request, without the cache."""
        backend = self._connect()

        def timed() -> tuple[Encoded, Usage]:
            stop_if_interrupted()
            with self._clock.call() as timing:
                encoded = backend.encode(texts, side)
            return encoded, replace(encoded.usage, seconds=timing.seconds, busy_seconds=timing.busy_seconds)

        # No tokenizer makes more than one token of a byte.
        prefixes = (self.model.query_prefix or "") + (self.model.document_prefix or "")
        added_tokens = len(prefixes.encode()) + _SPECIAL_TOKENS
        at_most = Usage(calls=1, prompt_tokens=sum(len(text.encode()) + added_tokens for text in texts))
        encoded, usage = self._breaker.call(lambda: self._wallet.pay(self.model, at_most, timed))
        return Encoded(encoded.vectors, encoded.overlong, usage)

    def _connect(self) -> EmbeddingBackend:
        """Return the backend, which is imported and opened at the first cache miss."""
        with self._opening:
            if self._backend is None and self.model.backend == "endpoint":
                from trailbench.models.backends.endpoint_embedding import EndpointEmbedding

                self._backend = EndpointEmbedding(self.model)
            elif self._backend is None:
                from trailbench.models.backends.local_encoders import LocalEmbedding

                self._backend = LocalEmbedding(self.model, Path(self._runtime.cache))
            return self._backend


def _entries_of(encoded: Encoded, texts: list[str]) -> list[_CachedEmbedding]:
    """Return a cache entry for each text of a batch.

    Each entry takes a share of the batch's usage by its text's length, and the shares add up exactly.
    """
    batch_usage = encoded.usage
    cumulative_lengths = np.cumsum([len(text) + 1 for text in texts])
    total_length = cumulative_lengths[-1]
    shares = np.diff(cumulative_lengths, prepend=0) / total_length
    # Rounding the running total, and not each share, loses no token.
    cumulative_tokens = cumulative_lengths * batch_usage.prompt_tokens // total_length
    tokens = np.diff(cumulative_tokens, prepend=0)
    norms = np.linalg.norm(encoded.vectors, axis=1, keepdims=True)
    unit_vectors = encoded.vectors / np.maximum(norms, 1e-12)

    entries = []
    for index, (vector, overlong) in enumerate(zip(unit_vectors, encoded.overlong, strict=True)):
        is_first = index == 0  # the first text is charged with the call itself
        share = float(shares[index])
        usage = replace(
            batch_usage,
            calls=1 if is_first else 0,
            estimated_calls=batch_usage.estimated_calls if is_first else 0,
            prompt_tokens=int(tokens[index]),
            seconds=batch_usage.seconds * share,
            busy_seconds=batch_usage.busy_seconds * share,
        )
        entries.append(_CachedEmbedding(vector.astype("<f4").tobytes(), overlong, usage))
    return entries
