"""Embedding and reranking in this process, through sentence-transformers."""

import threading

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from trailbench.config.roles import EmbeddingModel, RerankerModel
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

    def encode(self, texts: list[str], side: Side) -> Encoded:
        # With no prefix in the config, these two methods use the one that the model ships with.
        encode = self._encoder.encode_query if side == "query" else self._encoder.encode_document
        prefix = self._model.query_prefix if side == "query" else self._model.document_prefix
        limit = self._encoder.max_seq_length
        with self._turn:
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

    def score(self, query: str, texts: list[str]) -> tuple[list[float], Usage]:
        with self._turn:
            scores = self._encoder.predict(
                [(query, text) for text in texts],
                batch_size=_BATCH,
                activation_fn=torch.nn.Identity(),  # a sigmoid would round the best scores to one tie
                show_progress_bar=False,
            )
            pairs = self._encoder.tokenizer([query] * len(texts), texts, truncation=True)["input_ids"]
        return [float(score) for score in scores], Usage(1, sum(map(len, pairs)), served=(self._revision,))
