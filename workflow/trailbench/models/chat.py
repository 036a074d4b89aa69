"""A chat model as the rest of trailbench sees it: messages and a schema in, a valid object or a `Failure` out."""

import sys
import threading
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, FailureKind, is_retryable
from trailbench.models.backends.interface import (
    TOKENS_PER_MESSAGE,
    ChatBackend,
    Completion,
    Message,
    Request,
    images_in,
)
from trailbench.models.billing.meter import Meter, SharedClock
from trailbench.models.billing.prices import with_cost
from trailbench.models.billing.wallet import Wallet
from trailbench.models.cache import Cache
from trailbench.models.interrupts import Interrupted, stop_if_interrupted
from trailbench.models.probe import probe_once_a_run
from trailbench.models.retrying import CircuitBreaker
from trailbench.models.schemas import Schema, limit_text, parse_reply
from trailbench.models.truncation import Messages, TruncationCheck
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.storage import digest

ATTEMPTS = 3
SHOWN_OF_A_REPLY = 200
# Each attempt takes the next seed, so those of two repeats lie this far apart.
SEEDS_A_REPEAT = 1000
# Tokens kept free for the chat template, the note that a second attempt adds, and the schema if it is prompted.
_MARGIN_TOKENS = {"enforced": 128, "prompted": 384}
# How much disk is reserved for each token of a reply.
_BYTES_PER_TOKEN = 16
# No role may have a smaller context.
_LEAST_CONTEXT = 1000
# A reply that ends within this many tokens of its limit has reached it. Gemini's stop a little short.
_OUTPUT_SLACK = 16
# What an image costs is not known until it is billed, so this many times `image_tokens` is set aside.
_IMAGE_ALLOWANCE = 4


class ChatResult(Struct):
    """A cache entry: how a request ended, and what all its attempts used."""

    usage: Usage
    reply: dict[str, Any] | None = None
    failure: FailureKind | None = None
    message: str = ""
    context: int = 0


@dataclass
class _Connection:
    """A chat model's backend, once it is open, and what its calls so far have shown."""

    max_output_tokens: int
    opening: threading.Lock = field(default_factory=threading.Lock)
    backend: ChatBackend | None = None
    open_error: Exception | None = None
    longest_call_tokens: int = 1
    fresh_calls: int = 0


class Chat:
    """The chat model of one role. Its calls are cached, metered, paid for, checked and retried."""

    def __init__(self, role: str, model: ChatModel, runtime: Runtime, wallet: Wallet) -> None:
        self.role = role
        self.model = model
        self.room = model.context - model.max_tokens - _MARGIN_TOKENS[model.schemas]
        """The most tokens that a prompt may have."""
        self._runtime = runtime
        self._wallet = wallet
        self._cache = Cache(runtime.cache, "chat", ChatResult)
        self._bad_attempts = Cache(runtime.cache, "attempts", ChatResult)
        self._breaker = CircuitBreaker(model.name, model.base_url, model.retries)
        self._truncation = TruncationCheck(model)
        self._clock = SharedClock()
        self._connection = _Connection(max_output_tokens=model.max_tokens)
        self._repeat = 1

    def for_repeat(self, repeat: int) -> Self:
        """Return this model for another asking of the same questions, with other seeds and the same connection."""
        chat = copy(self)
        chat._repeat = repeat
        return chat

    @property
    def seed(self) -> int | None:
        """The seed of a request's first attempt, if the model is sent one."""
        if self.model.seed is None:
            return None
        return self.model.seed + SEEDS_A_REPEAT * (self._repeat - 1)

    def ask(self, messages: list[Message], schema: Schema, meter: Meter) -> dict[str, Any]:
        """Return the model's reply as an object that fits the schema, or raise a `Failure`."""
        model = self.model
        if model.max_chars:
            schema = limit_text(schema, model.max_chars)
        key = self.key(messages, schema)
        return self.once(key, messages, lambda: self._call(key, messages, schema), meter)

    def key(self, *request: object) -> str:
        """Return a request's cache key, which also covers all of the model's settings that bear on the reply."""
        model = self.model
        sampling: list[object] = [
            model.max_tokens,
            model.temperature,
            model.seed,
            model.schemas,
            model.extra_body,
            model.serve_args,
        ]
        if model.is_reader:  # its backend words the prompt
            sampling += [prompt("short_answer", passages="", question=""), prompt("short_answer_unaided", question="")]
        if self._repeat > 1:
            sampling.append({"repeat": self._repeat})
        return digest([model.name, model.revision, *request, sampling])

    def once(self, key: str, messages: Messages, call: Callable[[], ChatResult], meter: Meter) -> dict[str, Any]:
        """Return the reply from the cache, or else from `call`. Its usage is metered either way."""
        result = self._cached_result(key, messages)
        if result is None:
            self._runtime.allow_call()
            with self._cache.claim(key):
                result = self._cached_result(key, messages) or self._call_and_cache(key, call)
        meter.add(self.role, result.usage)
        if result.reply is None:
            raise Failure(result.failure or "invalid_reply", result.message)
        return result.reply

    def slots(self) -> int:
        """Return how many questions to keep in flight just now. That is one until the backend has been heard from."""
        if self._connection.backend and self._connection.fresh_calls:
            return self._connection.backend.slots(self._connection.longest_call_tokens)
        return 1

    @property
    def fresh_calls(self) -> int:
        """Return how many requests the cache could not answer."""
        return self._connection.fresh_calls

    def connect(self) -> ChatBackend:
        """Return the backend, which is opened and probed at the first cache miss. So a cached run needs no model."""
        with self._connection.opening:
            if self._connection.open_error:
                raise self._connection.open_error
            if self._connection.backend is None:
                try:
                    self._connection.backend = self._open()
                except Failure as failure:
                    self._breaker.open(failure)
                    raise
                except Interrupted:
                    raise
                except Exception as error:
                    self._connection.open_error = error
                    raise
            return self._connection.backend

    def _open(self) -> ChatBackend:
        """Open the backend. If it is a server, probe it, and let the backend adapt to the kind of server."""
        backend = _open_backend(self.model, self._runtime)
        if self.model.backend in ("endpoint", "vllm"):
            fingerprint = probe_once_a_run(self.model, partial(self._send, backend))
            adapt_to = getattr(backend, "adapt_to", None)
            if adapt_to:
                adapt_to(fingerprint)
        return backend

    def _cached_result(self, key: str, messages: Messages) -> ChatResult | None:
        """Return the cached result, or None if there is none that still holds."""
        result = self._cache.get(key)
        if result is None:
            return None
        if result.failure == "context_overflow":  # what overflowed one context may fit another
            return result if result.context == self.model.context else None
        # An earlier release cached replies to prompts that had been truncated.
        return None if self._truncation.failure(messages, result.usage) else result

    def _call(self, key: str, messages: list[Message], schema: Schema) -> ChatResult:
        """Ask until a reply is valid, up to `ATTEMPTS` times. Attempts that an earlier run paid for count too."""
        result = self._bad_attempts.get(key) or ChatResult(Usage())
        result.context = self.model.context
        for attempt in range(result.usage.calls, ATTEMPTS):
            note = prompt("retry_cut_off") if result.failure == "cut_off" else prompt("retry_invalid")
            # At temperature 0 a new seed changes nothing, so each attempt has one more reminder.
            sent = _with_note(messages, " ".join([note] * attempt)) if attempt else messages
            try:
                completion = self._send(self.connect(), sent, schema, attempt)
                result.usage += completion.usage
                self.check_prompt(sent, completion)
                return ChatResult(result.usage, self._parse(completion, schema), context=result.context)
            except Failure as failure:
                result.failure, result.message = failure.kind, str(failure)
                if failure.kind not in ("cut_off", "invalid_reply"):
                    return result
            if attempt < ATTEMPTS - 1:
                self._bad_attempts.put(key, result)
        self._bad_attempts.remove(key)
        return result

    def _parse(self, completion: Completion, schema: Schema) -> dict[str, Any]:
        """Return the object in a completion, or raise a `Failure` that says why there is none."""
        if completion.filtered:
            raise Failure("filtered", "a content filter ended the reply")
        try:
            return parse_reply(completion.text, schema)
        except ValueError as error:
            self.check_output_room(completion)
            if completion.cut_off:
                raise Failure("cut_off", f"the reply was cut off at max_tokens ({self.model.max_tokens})") from None
            start = completion.text[:SHOWN_OF_A_REPLY]
            raise Failure("invalid_reply", f"the reply is not valid: {error}. It began: {start!r}") from None

    def check_prompt(self, messages: Messages, completion: Completion) -> None:
        """Raise a `Failure` if the model read less of the prompt than was sent."""
        used = completion.usage
        failure = self._truncation.failure(messages, used)
        if failure:
            raise failure
        if used.prompt_tokens == self.model.context and not used.estimated_calls:
            raise Failure("context_overflow", f"the prompt was cut to the context of {self.model.context} tokens")

    def check_output_room(self, completion: Completion) -> None:
        """Raise a `Failure` if the reply was cut off because the context was full.

        Where the prompt fits and the reply does not, servers lower `max_tokens` and report no error.
        """
        used = completion.usage
        if not completion.cut_off or used.estimated_calls:
            return
        stopped_early = used.completion_tokens < self.model.max_tokens - _OUTPUT_SLACK
        could_fill_context = used.prompt_tokens + used.completion_tokens >= _LEAST_CONTEXT
        if stopped_early and could_fill_context:
            raise Failure("context_overflow", f"a prompt of {used.prompt_tokens} tokens left no room for the reply")

    def _call_and_cache(self, key: str, call: Callable[[], ChatResult]) -> ChatResult:
        """Make the call, and cache its result unless a later run should try again."""
        with self._cache.reserved(key, self._connection.max_output_tokens * _BYTES_PER_TOKEN) as put:
            result = call()
            self._connection.fresh_calls += 1
            if not is_retryable(result.failure or "ok"):
                put(result)
        return result

    def _send(self, backend: ChatBackend, messages: list[Message], schema: Schema, attempt: int) -> Completion:
        """Send one attempt with a seed of its own, and with the schema in the prompt if the model needs that."""
        if self.model.schemas == "prompted":
            messages = _with_note(messages, prompt("schema", schema=msgspec.json.encode(schema).decode()))
        seed = None if self.seed is None else self.seed + attempt
        return self.send(backend, Request(messages, schema, seed))

    def send(self, backend: ChatBackend, request: Request) -> Completion:
        """Send one request without the cache. It is paid for, timed, and tried again after a transient fault."""
        at_most = worst_usage(self.model, request.messages, request.relayed or request.schema)
        at_most = replace(at_most, completion_tokens=self._connection.max_output_tokens)

        def timed() -> tuple[Completion, Usage]:
            stop_if_interrupted()
            backend.prepare()
            with self._clock.call() as timing:
                completion = backend.complete(request)
            usage = replace(completion.usage, seconds=timing.seconds, busy_seconds=timing.busy_seconds)
            return completion, with_cost(self.model, usage)

        completion, usage = self._breaker.call(lambda: self._wallet.pay(self.model, at_most, timed))
        if usage.overrun_calls:
            self._allow_for_overrun(usage.completion_tokens)
        self._connection.longest_call_tokens = max(
            self._connection.longest_call_tokens, usage.prompt_tokens + usage.completion_tokens
        )
        return replace(completion, usage=usage)

    def _allow_for_overrun(self, written: int) -> None:
        """Make later calls set more money aside, after a reply that passed `max_tokens`. Warn the first time."""
        if self._connection.max_output_tokens == self.model.max_tokens:
            sizes = f"{written} tokens, where max_tokens is {self.model.max_tokens}"
            print(f"trailbench: {self.model.name} ignores the output limit: it wrote {sizes}.", file=sys.stderr)
        self._connection.max_output_tokens = max(self._connection.max_output_tokens, 2 * written)


def worst_usage(model: ChatModel, messages: list[Message], schema: Schema) -> Usage:
    """Return the most that a request can use. No tokenizer makes more than one token of a byte."""
    message_tokens = sum(len(message["content"].encode()) + TOKENS_PER_MESSAGE for message in messages)
    image_tokens = sum(_IMAGE_ALLOWANCE * image.tokens + len(image.label) for image in images_in(messages))
    schema_tokens = len(msgspec.json.encode(schema))
    return Usage(
        calls=1, prompt_tokens=message_tokens + schema_tokens + image_tokens, completion_tokens=model.max_tokens
    )


def _with_note(messages: list[Message], note: str) -> list[Message]:
    """Add a note to the end of the last message, where it leaves the cached prefix alone."""
    *earlier, last = messages
    return [*earlier, {**last, "content": f"{last['content']}\n\n{note}"}]


def _open_backend(model: ChatModel, runtime: Runtime) -> ChatBackend:
    """Create the backend that the model's settings name."""
    # Imported here because torch takes seconds to import, and the SDK about one.
    if model.backend == "transformers":
        from trailbench.models.backends.local_chat import LocalChat

        return LocalChat(model)
    if model.is_reader:
        from trailbench.models.backends.reader.backend import ReaderChat

        return ReaderChat(model, Path(runtime.cache))
    if model.backend == "vllm":
        from trailbench.models.backends.vllm.chat import VllmChat

        return VllmChat(model, runtime)
    from trailbench.models.backends.endpoint_chat import EndpointChat

    return EndpointChat(model)
