"""A chat model as the rest of trailbench sees it: messages and a schema in, a valid object or a `Failure` out."""

import threading
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, FailureKind, is_passing
from trailbench.models.backend import TOKENS_PER_MESSAGE, ChatBackend, Completion, Message, Request
from trailbench.models.cache import Cache
from trailbench.models.meter import Meter, SharedClock
from trailbench.models.probe import probe_once_a_run
from trailbench.models.retrying import with_retries
from trailbench.models.schemas import Schema, limit_text, parse_reply
from trailbench.models.wallet import Wallet
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.storage import digest

ATTEMPTS = 3
# For the chat template, the note that a second attempt adds, and the schema where it goes in the prompt.
_MARGIN = {"enforced": 128, "prompted": 384}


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
        return self.once(self.key(messages, schema), lambda: self._call(messages, schema), meter)

    def key(self, *request: object) -> str:
        """Names a request together with all of the model's settings that bear on the reply."""
        model = self.model
        sampling = [model.max_tokens, model.temperature, model.seed, model.schemas, model.extra_body, model.serve_args]
        return digest([model.name, model.revision, *request, sampling])

    def once(self, key: str, call: Callable[[], Outcome], meter: Meter) -> dict[str, Any]:
        """The reply from the cache, or else from `call`. It is metered either way."""
        outcome = self._recall(key)
        if outcome is None:
            with self._cache.claim(key):
                outcome = self._recall(key) or self._keep(key, call())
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
                except Failure:
                    raise
                except Exception as error:
                    self._refusal = error
                    raise
            return self._backend

    def _open(self) -> ChatBackend:
        backend = _open_backend(self.model, self._runtime)
        if self.model.backend != "transformers":
            probe_once_a_run(self.model, lambda *request: self._send(backend, *request))
        return backend

    def _recall(self, key: str) -> Outcome | None:
        outcome = self._cache.get(key)
        # What overflowed one context may fit another.
        stale = outcome and outcome.failure == "context_overflow" and outcome.context != self.model.context
        return None if stale else outcome

    def _call(self, messages: list[Message], schema: Schema) -> Outcome:
        outcome = Outcome(Usage(), context=self.model.context)
        sent = messages
        for attempt in range(ATTEMPTS):
            try:
                completion = self._send(self.connect(), sent, schema, attempt)
                outcome.usage += completion.usage
                outcome.reply, outcome.failure = parse_reply(completion.text, schema), None
                outcome.message = ""
                break
            except Failure as failure:
                outcome.failure, outcome.message = failure.kind, str(failure)
                break
            except ValueError as error:
                if completion.cut_off:
                    outcome.failure = "cut_off"
                    outcome.message = f"the reply was cut off at max_tokens ({self.model.max_tokens})"
                    sent = _with_note(messages, prompt("retry_cut_off"))
                else:
                    outcome.failure, outcome.message = "invalid_reply", f"the reply is not valid: {error}"
                    sent = _with_note(messages, prompt("retry_invalid"))
        return outcome

    def _keep(self, key: str, outcome: Outcome) -> Outcome:
        self._fresh += 1
        if not is_passing(outcome.failure or "ok"):
            self._cache.put(key, outcome)
        return outcome

    def _send(self, backend: ChatBackend, messages: list[Message], schema: Schema, attempt: int) -> Completion:
        if self.model.schemas == "prompted":
            messages = _with_note(messages, prompt("schema", schema=msgspec.json.encode(schema).decode()))
        request = Request(messages, schema, None if self.model.seed is None else self.model.seed + attempt)
        return self.send(backend, request)

    def send(self, backend: ChatBackend, request: Request) -> Completion:
        """One request, past the cache: paid for, timed, and tried again after a passing fault."""
        at_most = worst_usage(self.model, request.messages, request.relayed or request.schema)

        def timed() -> tuple[Completion, Usage]:
            backend.prepare()
            with self._clock.call() as span:
                completion = backend.complete(request)
            return completion, replace(completion.usage, seconds=span.seconds, busy_seconds=span.busy_seconds)

        completion, usage = with_retries(lambda: self._wallet.pay(self.model, at_most, timed), self.model.retries)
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
        from trailbench.models.local_chat import LocalChat

        return LocalChat(model)
    if model.backend == "vllm":
        from trailbench.models.vllm.chat import VllmChat

        return VllmChat(model, runtime)
    from trailbench.models.endpoint import EndpointChat

    return EndpointChat(model)
