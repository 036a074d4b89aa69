"""Any OpenAI-compatible endpoint, with each of its faults given a type."""

import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin

import httpx2
import msgspec
import openai
from msgspec import Struct

from trailbench.config.roles import ChatModel, Model
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.interface import Completion, Request, prompt_tokens
from trailbench.models.billing.prices import runs_here
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens

T = TypeVar("T")

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum model length|prompt is too long|input is too (long|large)"
    r"|exceeds the maximum number of tokens|max_tokens must be at least 1, got 0",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content[ _](filter|policy|management policy)|invalid_prompt|moderation", re.IGNORECASE)
_OLLAMA = "fp_ollama"


class Endpoint:
    def __init__(self, model: Model, base_url: str | None = None) -> None:
        self._model = model
        self.base_url = base_url or model.base_url
        self._key = os.environ.get(model.api_key_env, "").strip() if model.api_key_env else ""
        if model.api_key_env and not self._key:
            raise TrailbenchError(f"{model.name} needs its key in the environment variable {model.api_key_env}.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise TrailbenchError(f"{model.api_key_env} holds a character that no key has. Copy the key again.")
        # Given no key, the SDK would send OPENAI_API_KEY to whoever is at this address.
        self._client = openai.OpenAI(
            base_url=self.base_url,
            api_key=self._key or "none",
            timeout=model.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=not runs_here(model)),  # no proxy reaches our loopback
        )

    def post(self, path: str, body: dict[str, Any], kind: type[T]) -> T:
        """One attempt. The SDK's typed methods spend more CPU on checking the body than on all the rest."""
        try:
            response = _within(self._model.timeout, partial(self._fetch, path, body))
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError) as error:
            said = f"no reply within {self._model.timeout:g} s"
            raise Failure("timeout", said, may_be_billed=_arrived(error)) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            said = self._hide_key(str(error.__cause__ or error))
            raise Failure("connection_error", said, may_be_billed=_arrived(error)) from None
        except openai.APIStatusError as error:
            raise self._classify(error.status_code, error.response) from None
        try:
            content = msgspec.json.decode(self._hide_key(response.text), type=dict)
            if fault := content.get("error"):
                code = str(fault.get("code")) if isinstance(fault, dict) else ""
                problem = self._classify(int(code) if code.isdigit() else 500, response)
                if isinstance(problem, Failure):
                    problem.may_be_billed = bool(content.get("usage"))
                raise problem
            return msgspec.convert(content, kind)
        except msgspec.DecodeError as error:
            raise Failure("server_error", f"the reply is not in OpenAI's format: {error}", may_be_billed=True) from None

    def get(self, url: str, kind: type[T]) -> T | None:
        """None where the server does not offer it."""
        with suppress(openai.APIError, msgspec.DecodeError):
            return msgspec.json.decode(self._client.get(url, cast_to=httpx2.Response).content, type=kind)
        return None

    def _fetch(self, path: str, body: dict[str, Any], deadline: float) -> httpx2.Response:
        """Hangs up at the deadline, which lets the server stop too."""
        content = b""
        with closing(self._client.post(path, body=body, cast_to=httpx2.Response, stream=True)) as response:
            for part in response.iter_bytes():
                content += part
                if time.monotonic() > deadline:
                    raise TimeoutError
        kept = {name: value for name, value in response.headers.items() if name in ("content-type", "retry-after")}
        return httpx2.Response(response.status_code, headers=kept, content=content)

    def _classify(self, status: int, response: httpx2.Response) -> Exception:
        said = f"HTTP {status}: {' '.join(self._hide_key(response.text).split())[:400]}"
        if status == 401:
            variable = self._model.api_key_env
            advice = f"Check the key in {variable}." if variable else "Name its key's variable in `api_key_env`."
            return TrailbenchError(f"{self.base_url} refused the API key for {self._model.name}. {advice} ({said})")
        if status == 402 or "insufficient_quota" in said:
            return TrailbenchError(f"The account at {self.base_url} is out of credit. ({said})")
        if status == 429 and "request too large" in said.lower():
            advice = "No wait lets one request past the account's tokens a minute: set `context` below that limit."
            return Failure("rejected", f"{advice} {said}")
        if status in (400, 403) and _FILTERED.search(response.text):
            return Failure("filtered", said)
        if status == 429:
            return Failure("rate_limited", said, retry_after=_retry_after(response))
        if status < 500 and _OVERFLOW.search(said):
            return Failure("context_overflow", said)
        if status == 413:
            return Failure("rejected", f"The server, or a proxy before it, takes no request so large. {said}")
        if status >= 500 or status in (408, 409):
            return Failure("server_error", said, retry_after=_retry_after(response))
        return Failure("rejected", said)

    def _hide_key(self, text: str) -> str:
        # Local servers take placeholders such as "ollama", which may well be a word of the reply.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _within(seconds: float, fetch: Callable[[float], T]) -> T:
    """The client's own time-out is for each read, which a server that sends a byte now and then never passes."""
    deadline, outcome = time.monotonic() + seconds, Future[T]()

    def work() -> None:
        try:
            outcome.set_result(fetch(deadline))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    # A little longer, so that the client can say that it never connected, and so was never billed.
    return outcome.result(seconds + 0.1)


def _arrived(error: Exception) -> bool:
    return not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)


def _retry_after(response: httpx2.Response) -> float | None:
    asked = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return None


class _PromptDetails(Struct):
    cached_tokens: int | None = None


class TokenCounts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[dict[str, Any]] | None = None


class _Choice(Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None


class _ChatReply(Struct):
    choices: list[_Choice]
    model: str | None = None
    usage: TokenCounts | None = None
    system_fingerprint: str | None = None


def complete_at(endpoint: Endpoint, model: ChatModel, request: Request) -> Completion:
    body: dict[str, Any] = {"model": model.name, "messages": request.messages, model.max_tokens_field: model.max_tokens}
    if model.temperature is not None:
        body["temperature"] = model.temperature
    if request.seed is not None:
        body["seed"] = request.seed
    if request.relayed:
        body |= request.relayed
    elif model.schemas == "enforced":
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    reply = endpoint.post("/chat/completions", body | model.extra_body, _ChatReply)
    if not reply.choices or reply.choices[0].finish_reason == "error":
        raise Failure("server_error", "the reply holds no finished choice", may_be_billed=True)
    first = reply.choices[0]
    text = first.message.content or first.message.refusal or ""
    calls = tuple(first.message.tool_calls or ())
    # llama.cpp names its model by the file's whole path, which is no business of a published report.
    served = (reply.model or model.name).rsplit("/", 1)[-1]
    counts = reply.usage
    if counts and counts.prompt_tokens and counts.completion_tokens is not None:
        cached = (counts.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
        # Gemini bills thinking as output, and counts it only in the total.
        written = max(counts.completion_tokens, (counts.total_tokens or 0) - counts.prompt_tokens)
        overrun = int(written > model.max_tokens)
        usage = Usage(1, counts.prompt_tokens, cached, written, served=(served,), overrun_calls=overrun)
    else:
        sent = count_tokens(str(request.relayed)) if request.relayed else prompt_tokens(request.messages)
        written = count_tokens(text + "".join(map(str, calls)))
        usage = Usage(1, sent, 0, written, estimated_calls=1, served=(served,))
    return Completion(text, first.finish_reason == "length", usage, calls, reply.system_fingerprint or "")


class _Loaded(Struct):
    name: str
    context_length: int = 0


class _OllamaModels(Struct):
    models: list[_Loaded]


class EndpointChat:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._endpoint = Endpoint(model)

    def prepare(self) -> None:
        """The endpoint is somebody else's to start."""

    def adapt_to(self, fingerprint: str) -> None:
        """Ollama ignores `max_completion_tokens`, and drops from a prompt whatever its own context cannot hold."""
        if fingerprint != _OLLAMA:
            return
        self._model = model = self._model.model_copy(update={"max_tokens_field": "max_tokens"})
        running = self._endpoint.get(urljoin(f"{model.base_url}".rstrip("/"), "api/ps"), _OllamaModels)
        for loaded in running.models if running else ():
            if loaded.name in (model.name, f"{model.name}:latest") and 0 < loaded.context_length < model.context:
                raise TrailbenchError(
                    f"Ollama serves {model.name} with a context of {loaded.context_length} tokens, and would truncate "
                    f"longer prompts without a word. Start it with OLLAMA_CONTEXT_LENGTH={model.context}, or set this "
                    f"model's `context` to {loaded.context_length}."
                )

    def complete(self, request: Request) -> Completion:
        return complete_at(self._endpoint, self._model, request)

    def slots(self, tokens: int) -> int:
        return self._model.concurrency
