"""What a backend is asked, and what it must give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from trailbench.errors import Failure
from trailbench.models.schemas import Schema
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens

TOKENS_PER_MESSAGE = 6


class Image(Struct, frozen=True):
    """An image for a model, with the line that comes before it and the tokens that it is taken to cost."""

    label: str
    jpeg: bytes
    tokens: int


class Message(TypedDict):
    """One message of a conversation."""

    role: Literal["system", "user", "assistant"]
    content: str
    images: NotRequired[list[Image]]
    """They come before the text."""


def prompt_tokens(messages: list[Message]) -> int:
    """Estimate the tokens of a prompt, with those that the chat template adds to each message."""
    text_tokens = sum(count_tokens(message["content"]) + TOKENS_PER_MESSAGE for message in messages)
    return text_tokens + sum(image.tokens + count_tokens(image.label) for image in images_in(messages))


def images_in(messages: list[Message]) -> list[Image]:
    """Return the images of all the messages, in order."""
    return [image for message in messages for image in message.get("images", [])]


def user_message(text: str, images: Sequence[Image] = ()) -> Message:
    """Return a message from the user. One without images has no such key, so its place in the cache stays."""
    message: Message = {"role": "user", "content": text}
    if images:
        message["images"] = list(images)
    return message


def in_parts(messages: list[Message], image_part: Callable[[Image], dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the messages as chat templates take them: where one has images, its content is a list of parts."""
    converted = []
    for message in messages:
        parts = []
        for image in message.get("images", []):
            if image.label:
                parts.append({"type": "text", "text": image.label})
            parts.append(image_part(image))
        content = [*parts, {"type": "text", "text": message["content"]}] if parts else message["content"]
        converted.append({"role": message["role"], "content": content})
    return converted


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
    filtered: bool = False
    """Whether a content filter ended it."""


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
