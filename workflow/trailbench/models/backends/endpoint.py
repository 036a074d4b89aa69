"""Sending requests to any OpenAI-compatible endpoint, and giving each of its faults a type."""

import os
import re
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any, TypeVar

import httpx2
import msgspec
import openai
from msgspec import Struct

from trailbench.config.roles import Model
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.http import retry_after, within
from trailbench.models.billing.prices import runs_here

T = TypeVar("T")

# How servers say that a prompt is too long, as in "This model's maximum context length is 8192 tokens".
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum model length|prompt is too long|input is too (long|large)"
    r"|exceeds the maximum number of tokens|max_tokens must be at least 1, got 0",
    re.IGNORECASE,
)
# How servers say that a content filter refused a request, as in `"code": "content_filter"`.
_FILTERED = re.compile(r"content[ _](filter|policy|management policy)|invalid_prompt|moderation", re.IGNORECASE)
# Faults that no wait mends, whatever their status, each with what to do.
_LASTING_FAULTS = {
    "physical batch size": "Start llama.cpp with a larger --ubatch-size and --batch-size.",
    "no endpoints found.{0,60}(parameter|support)(?!.{0,12}image)": (
        "No provider takes a parameter that was sent: set `temperature` or `seed` to null, or `schemas: prompted`."
    ),
    "image input is not supported|support image input|not a multimodal model|missing data required for image": (
        "The model takes no images."
    ),
}
# Local servers take placeholder keys such as "ollama", which may well be a word of the reply.
_SHORTEST_REAL_KEY = 8


class Endpoint:
    """An HTTP client for one model's server. It turns faults into our errors, and keeps the key out of them."""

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
        """Post a request once, and return its reply as a `kind`.

        The SDK's typed methods are not used: they spend more CPU on checking the body than on all the rest.
        """
        try:
            response = within(self._model.timeout, partial(self._fetch, path, body))
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError) as error:
            message = f"no reply within {self._model.timeout:g} s"
            raise Failure("timeout", message, may_be_billed=_may_have_arrived(error)) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            message = self._hide_key(str(error.__cause__ or error))
            raise Failure("connection_error", message, may_be_billed=_may_have_arrived(error)) from None
        except openai.APIStatusError as error:
            raise self._classify(error.status_code, error.response) from None
        try:
            content = msgspec.json.decode(self._hide_key(response.text), type=dict)
            if content.get("error"):
                raise self._classify_error_in_body(content, response)
            return msgspec.convert(content, kind)
        except msgspec.DecodeError as error:
            raise Failure("server_error", f"the reply is not in OpenAI's format: {error}", may_be_billed=True) from None

    def get(self, url: str, kind: type[T]) -> T | None:
        """Fetch a URL as a `kind`, or return None if the server does not offer it."""
        with suppress(openai.APIError, msgspec.DecodeError):
            return msgspec.json.decode(self._client.get(url, cast_to=httpx2.Response).content, type=kind)
        return None

    def _fetch(self, path: str, body: dict[str, Any], deadline: float) -> httpx2.Response:
        """Post a request and read the whole response. Hang up at the deadline, which lets the server stop too."""
        content = b""
        with closing(self._client.post(path, body=body, cast_to=httpx2.Response, stream=True)) as response:
            for part in response.iter_bytes():
                content += part
                if time.monotonic() > deadline:
                    raise TimeoutError
        kept = {name: value for name, value in response.headers.items() if name in ("content-type", "retry-after")}
        return httpx2.Response(response.status_code, headers=kept, content=content)

    def _classify_error_in_body(self, content: dict[str, Any], response: httpx2.Response) -> Exception:
        """Return the exception for an error that came in the body of a response with a successful status."""
        reported = content["error"]
        code = str(reported.get("code")) if isinstance(reported, dict) else ""
        status = int(code) if code.isdigit() else 500
        error = self._classify(status, response)
        if isinstance(error, Failure):
            error.may_be_billed = bool(content.get("usage"))
        return error

    def _classify(self, status: int, response: httpx2.Response) -> Exception:
        """Return a `Failure` for an HTTP error, or a `TrailbenchError` if no later request can succeed."""
        one_line = " ".join(self._hide_key(response.text).split())
        message = f"HTTP {status}: {one_line[:400]}"
        if status == 401:
            variable = self._model.api_key_env
            advice = f"Check the key in {variable}." if variable else "Name its key's variable in `api_key_env`."
            return TrailbenchError(f"{self.base_url} refused the API key for {self._model.name}. {advice} ({message})")
        if status == 402 or "insufficient_quota" in message or "credit balance is too low" in message:
            return TrailbenchError(f"The account at {self.base_url} is out of credit. ({message})")
        if status == 429 and "request too large" in message.lower():
            advice = "No wait lets one request past the account's tokens a minute: set `context` below that limit."
            return Failure("rejected", f"{advice} {message}")
        if "max_tokens or model output limit was reached" in message:
            return Failure("cut_off", f"the reply was cut off at max_tokens. {message}", may_be_billed=True)
        for pattern, advice in _LASTING_FAULTS.items():
            if re.search(pattern, message, re.IGNORECASE):
                return Failure("rejected", f"{advice} {message}")
        if status in (400, 403) and _FILTERED.search(response.text):
            return Failure("filtered", message)
        if status == 429:
            return Failure("rate_limited", message, retry_after=retry_after(response))
        if status < 500 and _OVERFLOW.search(message):
            return Failure("context_overflow", message)
        if status == 413:
            return Failure("rejected", f"The server, or a proxy before it, takes no request so large. {message}")
        if status >= 500 or status in (408, 409):
            return Failure("server_error", message, retry_after=retry_after(response))
        return Failure("rejected", message)

    def _hide_key(self, text: str) -> str:
        if len(self._key) < _SHORTEST_REAL_KEY:
            return text
        return text.replace(self._key, "[key]")


def _may_have_arrived(error: Exception) -> bool:
    """Say whether a failed request may have reached the server."""
    return not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)


class _PromptDetails(Struct):
    """The `prompt_tokens_details` of a reply's usage."""

    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class TokenCounts(Struct):
    """The `usage` of a reply. A server may leave out any part of it."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None
