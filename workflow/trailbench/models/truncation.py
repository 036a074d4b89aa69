"""Noticing, from its token counts, that an endpoint dropped part of a prompt and answered all the same."""

from collections.abc import Mapping, Sequence
from typing import Any

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure
from trailbench.records.usage import Usage

Messages = Sequence[Mapping[str, Any]]

# For a schema that counts in one turn's prompt and is shorter in the next.
SLACK = 64
# No context is smaller. A gateway that reports less has not counted.
LEAST_COUNTED = 128


def fewest_tokens(text: str) -> int:
    """A bound for any tokenizer: hardly a token spans two words. Very short words may share one."""
    return int(0.95 * min(len(text.split()), len(text) / 4))


class TruncationCheck:
    """A prompt has a token for each word. One that continues a conversation also has all that the last turn had."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._counted: dict[int, int] = {}

    def failure(self, messages: Messages, usage: Usage) -> Failure | None:
        """`usage` is of one or more attempts at these messages."""
        if self._model.backend != "endpoint" or usage.estimated_calls or not usage.calls:
            return None
        texts = tuple(text for message in messages if isinstance(text := message.get("content"), str))
        counted, least = usage.prompt_tokens // usage.calls, sum(map(fewest_tokens, texts))
        if before := self._counted.get(hash(texts[:-2])):
            least = max(least, before + sum(map(fewest_tokens, texts[-2:])))
        if LEAST_COUNTED <= counted < least - SLACK:
            return Failure(
                "prompt_truncated",
                f"the endpoint read {counted} tokens of a prompt of at least {least}, and dropped the rest. Lower "
                f"`context` ({self._model.context}) to what it serves, or give it a longer one",
            )
        if usage.calls == 1:
            self._counted[hash(texts)] = counted
        return None
