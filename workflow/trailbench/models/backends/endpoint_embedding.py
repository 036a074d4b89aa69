"""Embeddings from an OpenAI-compatible endpoint."""

import numpy as np
from msgspec import Struct

from trailbench.config.roles import EmbeddingModel
from trailbench.errors import Failure, is_outage
from trailbench.models.backends.endpoint import Endpoint, TokenCounts
from trailbench.models.backends.interface import BatchRefusedError, Encoded, Side, Vectors
from trailbench.models.truncation import SLACK, fewest_tokens
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens


class _ReplyEmbedding(Struct):
    """One vector of a reply, with the index of its text in the request."""

    embedding: list[float]
    index: int = 0


class _EmbeddingsReply(Struct):
    """The fields of an embeddings reply that we use."""

    data: list[_ReplyEmbedding]
    usage: TokenCounts | None = None


class EndpointEmbedding:
    """The `endpoint` backend of an embedding model."""

    def __init__(self, model: EmbeddingModel) -> None:
        self._model = model
        self._endpoint = Endpoint(model)

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """Embed the texts in one request. Raise `BatchRefusedError` if the server refuses several at once."""
        reply = self._post(texts, side)
        vectors = _checked_vectors(reply, texts)
        counted = reply.usage.prompt_tokens if reply.usage else None
        if not counted:
            estimate = Usage(calls=1, prompt_tokens=sum(map(count_tokens, texts)), estimated_calls=1)
            return Encoded(vectors, [False] * len(texts), estimate)
        return Encoded(vectors, _overlong(texts, counted), Usage(calls=1, prompt_tokens=counted))

    def _post(self, texts: list[str], side: Side) -> _EmbeddingsReply:
        """Send the texts, each after its side's prefix."""
        prefix = self._model.query_prefix if side == "query" else self._model.document_prefix
        inputs = [(prefix or "") + text for text in texts]
        body = {"model": self._model.name, "input": inputs, "encoding_format": "float"}
        try:
            return self._endpoint.post("/embeddings", body, _EmbeddingsReply)
        except Failure as failure:
            if is_outage(failure.kind) and failure.kind != "rejected":
                raise
            # Whatever its cause, a text with no vector says nothing of how well vectors would have found it.
            if len(texts) > 1:
                raise BatchRefusedError from failure
            raise Failure("rejected", f"{failure} If the text is too long, lower chunks.tokens.") from None


def _checked_vectors(reply: _EmbeddingsReply, texts: list[str]) -> Vectors:
    """Return a reply's vectors in the order of the texts, or raise a `Failure` if any is missing or unusable."""
    dimensions = {len(item.embedding) for item in reply.data}
    if len(reply.data) != len(texts) or len(dimensions) != 1:
        raise Failure("server_error", f"{len(texts)} texts were sent, and {len(reply.data)} vectors came back")
    in_order = sorted(reply.data, key=lambda item: item.index)
    vectors = np.array([item.embedding for item in in_order], np.float32)
    # Only a text with no letter or digit may have a vector of zeros.
    has_words = [any(map(str.isalnum, text)) for text in texts]
    is_nonzero = vectors[has_words].any(axis=1)
    if not np.isfinite(vectors).all() or not is_nonzero.all():
        raise Failure(
            "server_error", "a vector came back empty, or with a value that is not a number", may_be_billed=True
        )
    return vectors


def _overlong(texts: list[str], counted_tokens: int) -> list[bool]:
    """Say of each text whether the endpoint probably cut it short.

    An endpoint may do so without a word. Only the total of tokens shows it, and the longest texts are to blame.
    """
    lower_bounds = [fewest_tokens(text) for text in texts]
    if counted_tokens >= sum(lower_bounds) - SLACK:
        return [False] * len(texts)
    mean = counted_tokens / len(texts)
    return [bound > mean for bound in lower_bounds]
