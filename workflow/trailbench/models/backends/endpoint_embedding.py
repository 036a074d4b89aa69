"""Embeddings from an OpenAI-compatible endpoint."""

import math

import numpy as np
from msgspec import Struct

from trailbench.config.roles import EmbeddingModel
from trailbench.errors import Failure, is_outage
from trailbench.models.backends.endpoint import Endpoint, TokenCounts
from trailbench.models.backends.interface import BatchRefusedError, Encoded, Side
from trailbench.models.truncation import SLACK, fewest_tokens
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens


class _Item(Struct):
    embedding: list[float]
    index: int = 0


class _Reply(Struct):
    data: list[_Item]
    usage: TokenCounts | None = None


class EndpointEmbedding:
    def __init__(self, model: EmbeddingModel) -> None:
        self._model = model
        self._endpoint = Endpoint(model)

    def encode(self, texts: list[str], side: Side) -> Encoded:
        prefix = (self._model.query_prefix if side == "query" else self._model.document_prefix) or ""
        body = {"model": self._model.name, "input": [prefix + text for text in texts], "encoding_format": "float"}
        try:
            reply = self._endpoint.post("/embeddings", body, _Reply)
        except Failure as failure:
            if is_outage(failure.kind) and failure.kind != "rejected":
                raise
            # Whatever its cause, a text with no vector says nothing of how well vectors would have found it.
            if len(texts) > 1:
                raise BatchRefusedError from failure
            raise Failure("rejected", f"{failure} If the text is too long, lower chunks.tokens.") from None
        if len(reply.data) != len(texts) or len({len(item.embedding) for item in reply.data}) != 1:
            raise Failure("server_error", f"{len(texts)} texts were sent, and {len(reply.data)} vectors came back")
        vectors = np.array([item.embedding for item in sorted(reply.data, key=lambda item: item.index)], np.float32)
        if (
            not np.isfinite(vectors).all()
            or not vectors[[any(map(str.isalnum, text)) for text in texts]].any(axis=1).all()
        ):
            raise Failure(
                "server_error", "a vector came back empty, or with a value that is not a number", may_be_billed=True
            )
        counted = reply.usage.prompt_tokens if reply.usage else None
        usage = Usage(1, counted or sum(map(count_tokens, texts)), estimated_calls=int(not counted))
        least = list(map(fewest_tokens, texts))
        # An endpoint may cut a text short without a word. Only the total shows it, and the longest are to blame.
        mean = counted / len(texts) if counted and counted < sum(least) - SLACK else math.inf
        return Encoded(vectors, [tokens > mean for tokens in least], usage)
