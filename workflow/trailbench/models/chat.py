"""A chat model as the rest of trailbench sees it: messages and a schema in, a valid object or a `Failure` out."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, FailureKind, is_retryable
from trailbench.models.backends.interface import TOKENS_PER_MESSAGE, ChatBackend, Completion, Message, Request
from trailbench.models.billing.meter import Meter, SharedClock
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
# For the chat template, the note that a second attempt adds, and the schema where it goes in the prompt.
_MARGIN = {"enforced": 128, "prompted": 384}
# Set aside on the disk for a reply.
_BYTES_A_TOKEN = 16
# No role may have a smaller context.
_LEAST_CONTEXT = 1000


class Outcome(Struct):
    """A cache entry: how a request ended, and what all its attempts used."""

    usage: Usage
    reply: dict[str, Any] | None = None
    failure: FailureKind | None = None
    message: str = ""
    context: int = 0


class Chat:
    def __init__(self, role: str, model: ChatModel, runtime: Runtime, wallet: Wallet) -> None:
        self.role = role
        self.model = model
        self.room = model.context - model.max_tokens - _MARGIN[model.schemas]
        """The most tokens that a prompt may have."""
        self._runtime = runtime
        self._wallet = wallet
        self._cache = Cache(runtime.cache, "chat", Outcome)
        self._bad_attempts = Cache(runtime.cache, "attempts", Outcome)
        self._breaker = CircuitBreaker(model)
        self._truncation = TruncationCheck(model)
        self._most_output = model.max_tokens
        self._clock = SharedClock()
        self._opening = threading.Lock()
        self._backend: ChatBackend | None = None
        self._refusal: Exception | None = None
        self._longest = 1
        self._fresh = 0

    def ask(self, messages: list[Message], schema: Schema, meter: Meter) -> dict[str, Any]:
        model = self.model
        if model.max_chars:
            schema = limit_text(schema, model.max_chars)
        key = self.key(messages, schema)
        return self.once(key, messages, lambda: self._call(key, messages, schema), meter)

    def key(self, *request: object) -> str:
        """Names a request together with all of the model's settings that bear on the reply."""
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
        return digest([model.name, model.revision, *request, sampling])

    def once(self, key: str, messages: Messages, call: Callable[[], Outcome], meter: Meter) -> dict[str, Any]:
        """The reply from the cache, or else from `call`. It is metered either way."""
        outcome = self._recall(key, messages)
        if outcome is None:
            self._runtime.allow_call()
            with self._cache.claim(key):
                outcome = self._recall(key, messages) or self._keep(key, call)
        meter.add(self.role, outcome.usage)
        if outcome.reply is None:
            raise Failure(outcome.failure or "invalid_reply", outcome.message)
        return outcome.reply

    def slots(self) -> int:
        """How many questions to keep in flight just now. It is one until the backend has been heard from."""
        return self._backend.slots(self._longest) if self._backend and self._fresh else 1

    @property
    def fresh_calls(self) -> int:
        """How many requests the cache could not answer."""
        return self._fresh

    def connect(self) -> ChatBackend:
        """Opens and probes the backend. That waits for the first cache miss, so a cached run needs no model."""
        with self._opening:
            if self._refusal:
                raise self._refusal
            if self._backend is None:
                try:
                    self._backend = self._open()
                except Failure as failure:
                    self._breaker.open(failure)
                    raise
                except Interrupted:
                    raise
                except Exception as error:
                    self._refusal = error
                    raise
            return self._backend

    def _open(self) -> ChatBackend:
        backend = _open_backend(self.model, self._runtime)
        if self.model.backend in ("endpoint", "vllm"):
            fingerprint = probe_once_a_run(self.model, lambda *request: self._send(backend, *request))
            if adapt_to := getattr(backend, "adapt_to", None):
                adapt_to(fingerprint)
        return backend

    def _recall(self, key: str, messages: Messages) -> Outcome | None:
        if (outcome := self._cache.get(key)) is None:
            return None
        if outcome.failure == "context_overflow":  # what overflowed one context may fit another
            return outcome if outcome.context == self.model.context else None
        # An earlier release cached replies to prompts that had been truncated.
        return None if self._truncation.failure(messages, outcome.usage) else outcome

    def _call(self, key: str, messages: list[Message], schema: Schema) -> Outcome:
        """Goes on from any attempts that an earlier run paid for."""
        outcome = self._bad_attempts.get(key) or Outcome(Usage())
        outcome.context = self.model.context
        for attempt in range(outcome.usage.calls, ATTEMPTS):
            note = prompt("retry_cut_off") if outcome.failure == "cut_off" else prompt("retry_invalid")
            # At temperature 0 a new seed changes nothing, so each attempt has one more reminder.
            sent = _with_note(messages, " ".join([note] * attempt)) if attempt else messages
            try:
                completion = self._send(self.connect(), sent, schema, attempt)
                outcome.usage += completion.usage
                self.check_prompt(sent, completion)
                return Outcome(outcome.usage, self._parse(completion, schema), context=outcome.context)
            except Failure as failure:
                outcome.failure, outcome.message = failure.kind, str(failure)
                if failure.kind not in ("cut_off", "invalid_reply"):
                    return outcome
            if attempt < ATTEMPTS - 1:
                self._bad_attempts.put(key, outcome)
        self._bad_attempts.remove(key)
        return outcome

    def _parse(self, completion: Completion, schema: Schema) -> dict[str, Any]:
        try:
            return parse_reply(completion.text, schema)
        except ValueError as error:
            self.check_output_room(completion)
            if completion.cut_off:
                raise Failure("cut_off", f"the reply was cut off at max_tokens ({self.model.max_tokens})") from None
            raise Failure("invalid_reply", f"the reply is not valid: {error}") from None

    def check_prompt(self, messages: Messages, completion: Completion) -> None:
        """Fails a reply to less than was sent."""
        used = completion.usage
        if failure := self._truncation.failure(messages, used):
            raise failure
        if used.prompt_tokens == self.model.context and not used.estimated_calls:
            raise Failure("context_overflow", f"the prompt was cut to the context of {self.model.context} tokens")

    def check_output_room(self, completion: Completion) -> None:
        """Where the prompt fits and the reply does not, servers lower `max_tokens` and report no error."""
        used = completion.usage
        stopped_early = (
            completion.cut_off and not used.estimated_calls and used.completion_tokens < self.model.max_tokens
        )
        if stopped_early and used.prompt_tokens + used.completion_tokens >= _LEAST_CONTEXT:
            raise Failure("context_overflow", f"a prompt of {used.prompt_tokens} tokens left no room for the reply")

    def _keep(self, key: str, call: Callable[[], Outcome]) -> Outcome:
        with self._cache.reserved(key, self._most_output * _BYTES_A_TOKEN) as put:
            outcome = call()
            self._fresh += 1
            if not is_retryable(outcome.failure or "ok"):
                put(outcome)
        return outcome

    def _send(self, backend: ChatBackend, messages: list[Message], schema: Schema, attempt: int) -> Completion:
        if self.model.schemas == "prompted":
            messages = _with_note(messages, prompt("schema", schema=msgspec.json.encode(schema).decode()))
        request = Request(messages, schema, None if self.model.seed is None else self.model.seed + attempt)
        return self.send(backend, request)

    def send(self, backend: ChatBackend, request: Request) -> Completion:
        """One request, past the cache: paid for, timed, and tried again after a passing fault."""
        at_most = worst_usage(self.model, request.messages, request.relayed or request.schema)
        at_most = replace(at_most, completion_tokens=self._most_output)

        def timed() -> tuple[Completion, Usage]:
            stop_if_interrupted()
            backend.prepare()
            with self._clock.call() as span:
                completion = backend.complete(request)
            return completion, replace(completion.usage, seconds=span.seconds, busy_seconds=span.busy_seconds)

        completion, usage = self._breaker.call(lambda: self._wallet.pay(self.model, at_most, timed))
        if usage.overrun_calls:
            if self._most_output == self.model.max_tokens:
                said = f"{usage.completion_tokens} tokens, where max_tokens is {self.model.max_tokens}"
                print(f"trailbench: {self.model.name} ignores the output limit: it wrote {said}.", file=sys.stderr)
            self._most_output = max(self._most_output, 2 * usage.completion_tokens)  # later calls set more money aside
        self._longest = max(self._longest, usage.prompt_tokens + usage.completion_tokens)
        return replace(completion, usage=usage)


def worst_usage(model: ChatModel, messages: list[Message], schema: Schema) -> Usage:
    """The most that a request can use. No tokenizer makes more than one token of a byte."""
    size = sum(len(message["content"].encode()) + TOKENS_PER_MESSAGE for message in messages)
    return Usage(1, size + len(msgspec.json.encode(schema)), 0, model.max_tokens)


def _with_note(messages: list[Message], note: str) -> list[Message]:
    """The note goes at the very end, where it leaves the cached prefix alone."""
    *earlier, last = messages
    return [*earlier, {"role": last["role"], "content": f"{last['content']}\n\n{note}"}]


def _open_backend(model: ChatModel, runtime: Runtime) -> ChatBackend:
    # Imported here because torch takes seconds to import, and the SDK about one.
    if model.backend == "transformers":
        from trailbench.models.backends.local_chat import LocalChat

        return LocalChat(model)
    if model.is_reader:
        from trailbench.models.backends.reader.backend import Reader

        return Reader(model, Path(runtime.cache))
    if model.backend == "vllm":
        from trailbench.models.backends.vllm.chat import VllmChat

        return VllmChat(model, runtime)
    from trailbench.models.backends.endpoint import EndpointChat

    return EndpointChat(model)
