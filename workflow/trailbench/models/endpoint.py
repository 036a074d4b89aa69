"""Any OpenAI-compatible endpoint, with each of its faults given a type."""

import os
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx2
import msgspec
import openai
from msgspec import Struct

from trailbench.config.roles import ChatModel, Model
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backend import Completion, Request, prompt_tokens
from trailbench.models.prices import runs_here
from trailbench.records.usage import Usage
from trailbench.tokens import count_tokens

T = TypeVar("T")

_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long|input is too (long|large)", re.IGNORECASE)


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
            response = self._client.post(path, body=body, cast_to=httpx2.Response)
        except openai.APITimeoutError as error:
            said = f"no reply within {self._model.timeout:g} s"
            raise Failure("timeout", said, may_be_billed=_arrived(error)) from None
        except openai.APIConnectionError as error:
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

    def _classify(self, status: int, response: httpx2.Response) -> Exception:
        said = f"HTTP {status}: {' '.join(self._hide_key(response.text).split())[:400]}"
        if status == 401:
            variable = self._model.api_key_env
            advice = f"Check the key in {variable}." if variable else "Name its key's variable in `api_key_env`."
            return TrailbenchError(f"{self.base_url} refused the API key for {self._model.name}. {advice} ({said})")
        if status == 402 or "insufficient_quota" in said:
            return TrailbenchError(f"The account at {self.base_url} is out of credit. ({said})")
        if status == 429:
            return Failure("rate_limited", said, retry_after=_retry_after(response))
        if status == 413 or (status < 500 and _OVERFLOW.search(said)):
            return Failure("context_overflow", said)
        if status >= 500 or status in (408, 409):
            return Failure("server_error", said, retry_after=_retry_after(response))
        return Failure("rejected", said)

    def _hide_key(self, text: str) -> str:
        # Local servers take placeholders such as "ollama", which may well be a word of the reply.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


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
        usage = Usage(1, counts.prompt_tokens, cached, counts.completion_tokens, served=(served,))
    else:
        sent = count_tokens(str(request.relayed)) if request.relayed else prompt_tokens(request.messages)
        written = count_tokens(text + "".join(map(str, calls)))
        usage = Usage(1, sent, 0, written, estimated_calls=1, served=(served,))
    return Completion(text, first.finish_reason == "length", usage, calls)


class EndpointChat:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._endpoint = Endpoint(model)

    def prepare(self) -> None:
        """The endpoint is somebody else's to start."""

    def complete(self, request: Request) -> Completion:
        return complete_at(self._endpoint, self._model, request)

    def slots(self, tokens: int) -> int:
        return self._model.concurrency
