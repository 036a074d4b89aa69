"""Chat completions from an OpenAI-compatible endpoint."""

import base64
from typing import Any
from urllib.parse import urljoin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.endpoint import Endpoint, TokenCounts
from trailbench.models.backends.interface import Completion, Image, Request, in_parts, prompt_tokens
from trailbench.records.usage import Usage
from trailbench.text.tokens import count_tokens

_OLLAMA_FINGERPRINT = "fp_ollama"


class _ReplyMessage(Struct):
    """The message that the model wrote."""

    content: str | None = None
    refusal: str | None = None
    tool_calls: list[dict[str, Any]] | None = None


class _ReplyChoice(Struct):
    """One of a reply's choices: a message, and why it ended."""

    message: _ReplyMessage = msgspec.field(default_factory=_ReplyMessage)
    finish_reason: str | None = None


class _ChatReply(Struct):
    """The fields of a chat completion that we use."""

    choices: list[_ReplyChoice]
    model: str | None = None
    usage: TokenCounts | None = None
    system_fingerprint: str | None = None


def complete_at(endpoint: Endpoint, model: ChatModel, request: Request) -> Completion:
    """Send one chat request to an endpoint, and return the first choice of its reply."""
    reply = endpoint.post("/chat/completions", _request_body(model, request), _ChatReply)
    if not reply.choices or reply.choices[0].finish_reason == "error":
        raise Failure("server_error", "the reply holds no finished choice", may_be_billed=True)
    choice = reply.choices[0]
    text = choice.message.content or choice.message.refusal or ""
    tool_calls = tuple(choice.message.tool_calls or ())
    # llama.cpp names its model by the file's whole path, which is no business of a published report.
    served = (reply.model or model.name).rsplit("/", 1)[-1]
    usage = _reported_usage(reply.usage, model.max_tokens) or _estimated_usage(request, text, tool_calls)
    return Completion(
        text,
        cut_off=choice.finish_reason == "length",
        usage=replace(usage, served=(served,)),
        tool_calls=tool_calls,
        fingerprint=reply.system_fingerprint or "",
        filtered=choice.finish_reason == "content_filter",
    )


def _request_body(model: ChatModel, request: Request) -> dict[str, Any]:
    """Return a request in OpenAI's format, with the model's sampling settings."""
    messages = in_parts(request.messages, _image_part)
    body: dict[str, Any] = {"model": model.name, "messages": messages, model.max_tokens_field: model.max_tokens}
    if model.temperature is not None:
        body["temperature"] = model.temperature
    if request.seed is not None:
        body["seed"] = request.seed
    if request.relayed:
        body |= request.relayed
    elif model.schemas == "enforced":
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body | model.extra_body


def _image_part(image: Image) -> dict[str, Any]:
    return {
        "type": "image_url",
        "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(image.jpeg).decode()}"},
    }


def _reported_usage(counts: TokenCounts | None, max_tokens: int) -> Usage | None:
    """Return a call's usage by the server's own counts, or None if it did not give them."""
    if not counts or not counts.prompt_tokens or counts.completion_tokens is None:
        return None
    details = counts.prompt_tokens_details
    cached = details.cached_tokens if details else None
    # Gemini bills thinking as output, and counts it only in the total.
    written = max(counts.completion_tokens, (counts.total_tokens or 0) - counts.prompt_tokens)
    return Usage(
        calls=1,
        prompt_tokens=counts.prompt_tokens,
        cached_tokens=cached or 0,
        cache_write_tokens=(details.cache_write_tokens or 0) if details else 0,
        completion_tokens=written,
        overrun_calls=1 if written > max_tokens else 0,
    )


def _estimated_usage(request: Request, text: str, tool_calls: tuple[dict[str, Any], ...]) -> Usage:
    """Return a call's usage by our own estimate of its tokens."""
    sent = count_tokens(str(request.relayed)) if request.relayed else prompt_tokens(request.messages)
    written = count_tokens(text + "".join(map(str, tool_calls)))
    return Usage(calls=1, prompt_tokens=sent, completion_tokens=written, estimated_calls=1)


class _OllamaModel(Struct):
    """A model that Ollama has loaded, and the context that it gave the model."""

    name: str
    context_length: int = 0


class _OllamaModels(Struct):
    """Ollama's reply to `/api/ps`."""

    models: list[_OllamaModel]


class EndpointChat:
    """The `endpoint` backend: a chat model on a server that somebody else runs."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._endpoint = Endpoint(model)

    def prepare(self) -> None:
        """Do nothing, since the endpoint is somebody else's to start."""

    def adapt_to(self, fingerprint: str) -> None:
        """If the server is Ollama, send the output limit in the field that it reads, and check its context.

        Ollama ignores `max_completion_tokens`, and drops from a prompt whatever its own context cannot hold.
        """
        if fingerprint != _OLLAMA_FINGERPRINT:
            return
        model = self._model.model_copy(update={"max_tokens_field": "max_tokens"})
        self._model = model
        url = urljoin(str(model.base_url).rstrip("/"), "api/ps")
        running = self._endpoint.get(url, _OllamaModels)
        if running is None:
            return
        for loaded in running.models:
            is_our_model = loaded.name in (model.name, f"{model.name}:latest")
            if is_our_model and 0 < loaded.context_length < model.context:
                raise TrailbenchError(
                    f"Ollama serves {model.name} with a context of {loaded.context_length} tokens, and would truncate "
                    f"longer prompts without a word. Start it with OLLAMA_CONTEXT_LENGTH={model.context}, or set this "
                    f"model's `context` to {loaded.context_length}."
                )

    def complete(self, request: Request) -> Completion:
        """Send the request once."""
        return complete_at(self._endpoint, self._model, request)

    def slots(self, tokens: int) -> int:
        """Return the configured concurrency, whatever the length of the conversations."""
        return self._model.concurrency
