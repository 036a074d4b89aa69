"""Embedding and reranking in this process, through sentence-transformers."""

import threading
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from trailbench.config.roles import EmbeddingModel, RerankerModel
from trailbench.models.backends.cpu_encoders import PairScorer, QueryEncoder, is_supported
from trailbench.models.backends.interface import Encoded, Side
from trailbench.models.backends.local import device, loaded_revision, loading
from trailbench.records.usage import Usage

_BATCH = 16


def _placement() -> dict[str, object]:
    place = device()
    return {"device": place, "model_kwargs": {"dtype": torch.float32 if place == "cpu" else "auto"}}


class LocalEmbedding:
    def __init__(self, model: EmbeddingModel) -> None:
        self._model = model
        with loading(model):
            self._encoder = SentenceTransformer(model.name, revision=model.revision, **_placement())
        self._revision = loaded_revision(model)
        self._turn = threading.Lock()
        pooled = all(getattr(module, "include_prompt", True) for module in self._encoder)
        is_quick = pooled and hasattr(first := self._encoder[0], "auto_model") and is_supported(first.auto_model)
        self._quick = QueryEncoder(self._encoder) if is_quick else None

    def encode(self, texts: list[str], side: Side) -> Encoded:
        # With no prefix in the config, these two methods use the one that the model ships with.
        encode = self._encoder.encode_query if side == "query" else self._encoder.encode_document
        prefix = self._model.query_prefix if side == "query" else self._model.document_prefix
        limit = self._encoder.max_seq_length
        with self._turn:
            if self._quick and side == "query":
                prefix = self._encoder.prompts.get("query") or "" if prefix is None else prefix
                vectors = np.concatenate([self._quick.encode(prefix + text) for text in texts])
            else:
                vectors = encode(texts, prompt=prefix, batch_size=_BATCH, show_progress_bar=False)
            lengths = [len(ids) for ids in self._encoder.tokenizer(texts, verbose=False)["input_ids"]]
        usage = Usage(1, sum(min(length, limit) for length in lengths), served=(self._revision,))
        return Encoded(np.asarray(vectors, np.float32), [length > limit for length in lengths], usage)


class LocalReranker:
    def __init__(self, model: RerankerModel) -> None:
        with loading(model):
            self._encoder = CrossEncoder(model.name, revision=model.revision, **_placement())
        self._revision = loaded_revision(model)
        self._turn = threading.Lock()
        inner = self._encoder.model
        self._quick = PairScorer(inner, self._encoder.tokenizer) if is_supported(inner) else None

    def score(self, query: str, texts: list[str]) -> tuple[list[float], Usage]:
        with self._turn:
            scores = self._quick.score(query, texts) if self._quick else self.exact_scores(query, texts)
            pairs = self._encoder.tokenizer([query] * len(texts), texts, truncation=True)["input_ids"]
        return [float(score) for score in scores], Usage(1, sum(map(len, pairs)), served=(self._revision,))

    def exact_scores(self, query: str, texts: list[str]) -> Any:
        return self._encoder.predict(
            [(query, text) for text in texts],
            batch_size=_BATCH,
            activation_fn=torch.nn.Identity(),  # a sigmoid would round the best scores to one tie
            show_progress_bar=False,
        )
