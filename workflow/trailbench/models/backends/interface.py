"""What a backend is asked, and what it must give."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypedDict

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from trailbench.errors import Failure
from trailbench.models.schemas import Schema
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens

TOKENS_PER_MESSAGE = 6


class Message(TypedDict):
    """One message of a conversation."""

    role: Literal["system", "user", "assistant"]
    content: str


def prompt_tokens(messages: list[Message]) -> int:
    """Estimate the tokens of a prompt, with those that the chat template adds to each message."""
    return sum(count_tokens(message["content"]) + TOKENS_PER_MESSAGE for message in messages)


class Request(Struct, frozen=True):
    """One request to a chat backend."""

    messages: list[Message]
    schema: Schema
    seed: int | None
    relayed: dict[str, Any] | None = None
    """Another program's messages and tools, in OpenAI's format. They take the place of `messages` and `schema`."""


class Completion(Struct, frozen=True):
    """A chat backend's reply, before it is parsed."""

    text: str
    cut_off: bool
    usage: Usage
    tool_calls: tuple[dict[str, Any], ...] = ()
    fingerprint: str = ""
    """What the server calls itself."""


class ChatBackend(Protocol):
    """What `Chat` needs of the thing that runs its model."""

    def prepare(self) -> None:
        """Load or start whatever the next request needs. This is not timed."""

    def complete(self, request: Request) -> Completion:
        """Make one attempt. Raise `Failure`, or `TrailbenchError` if no later request can succeed either."""

    def slots(self, tokens: int) -> int:
        """Return how many conversations of this many tokens to keep in flight."""


Side = Literal["query", "document"]
Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """The vectors of some texts, whether each text was too long to be read whole, and what embedding used."""

    vectors: Vectors
    overlong: list[bool]
    usage: Usage


class BatchRefusedError(Failure):
    """A server refused several texts at once, and may take fewer. It is no outage until a single text is refused."""

    def __init__(self) -> None:
        super().__init__("context_overflow", "the server refused a batch of texts")


class EmbeddingBackend(Protocol):
    """What `Embedder` needs of the thing that runs its model."""

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """Embed one batch of queries or of documents."""
