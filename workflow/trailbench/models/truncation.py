"""Noticing, from its token counts, that an endpoint dropped part of a prompt and answered all the same."""

from collections.abc import Mapping, Sequence
from typing import Any

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure
from trailbench.records.usage import Usage

Messages = Sequence[Mapping[str, Any]]

# A count may be this many tokens short, to allow for a schema that counts in one turn's prompt and is shorter
# in the next.
SLACK = 64
# No context is smaller. A gateway that reports less has not counted.
LEAST_COUNTED = 128


def fewest_tokens(text: str) -> int:
    """Return a lower bound on a text's tokens under any tokenizer.

    Hardly a token spans two words, though very short words may share one.
    """
    return int(0.95 * min(len(text.split()), len(text) / 4))


class TruncationCheck:
    """Compares the prompt tokens that an endpoint reports with the fewest that the prompt can have.

    A prompt has a token for each word. One that continues a conversation also has all that the last turn had.
    """

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._tokens_by_prompt: dict[int, int] = {}

    def failure(self, messages: Messages, usage: Usage) -> Failure | None:
        """Return a `Failure` if the endpoint read too few tokens. `usage` covers one or more attempts."""
        if self._model.backend != "endpoint" or usage.estimated_calls or not usage.calls:
            return None
        texts = tuple(message["content"] for message in messages if isinstance(message.get("content"), str))
        counted = usage.prompt_tokens // usage.calls
        least = sum(map(fewest_tokens, texts))
        # A turn adds two messages to the prompt before it: the model's reply, and the answer to that.
        previous_turn_tokens = self._tokens_by_prompt.get(hash(texts[:-2]))
        if previous_turn_tokens:
            added_tokens = sum(map(fewest_tokens, texts[-2:]))
            least = max(least, previous_turn_tokens + added_tokens)
        if LEAST_COUNTED <= counted < least - SLACK:
            return Failure(
                "prompt_truncated",
                f"the endpoint read {counted} tokens of a prompt of at least {least}, and dropped the rest. Lower "
                f"`context` ({self._model.context}) to what it serves, or give it a longer one",
            )
        if usage.calls == 1:
            self._tokens_by_prompt[hash(texts)] = counted
        return None
