"""Settings of the model in each role."""

import re
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from trailbench.config.strict import Strict
from trailbench.errors import Failure

# The name of an option that holds a secret, such as `--api-key` or `hf_token`.
_SECRET = re.compile(r"api[-_]?key|(hf|access|auth)[-_]token|authorization|secret", re.IGNORECASE)
PLUMBING = {"base_url", "api_key_env", "concurrency", "timeout", "retries", "price", "batch_size"}
"""A role's keys that have no bearing on what its model says."""
IMAGE_KEYS = {"vision", "image_pixels", "image_tokens"}
"""A role's keys that bear only on calls with images."""

MIN_PROMPT_TOKENS = 1000


class TokenPrice(Strict):
    """A model's prices, in US dollars per million tokens."""

    input: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    output: NonNegativeFloat = 0.0
    date: str = "config"


class Model(Strict):
    """The settings that a model in any role has: which model it is, and how to reach it."""

    backend: str
    name: str = Field(min_length=1)
    revision: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: PositiveInt = 16
    timeout: PositiveFloat = 300.0
    retries: NonNegativeInt = 4
    price: TokenPrice | None = None

    @model_validator(mode="after")
    def _check_address(self) -> Self:
        """Check the settings that belong to an endpoint."""
        # These messages never repeat the value: it may be a key that was pasted in the wrong place.
        if self.backend != "endpoint":
            if self.base_url or self.api_key_env or self.price:
                raise ValueError("`base_url`, `api_key_env` and `price` belong to `backend: endpoint`")
            return self
        url = urlsplit(self.base_url or "")
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("`backend: endpoint` needs a `base_url` such as http://127.0.0.1:8000/v1")
        if url.username or url.password or url.query:
            raise ValueError("`base_url` must hold no credentials or query; name the key's variable in `api_key_env`")
        if self.api_key_env is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", self.api_key_env):
            raise ValueError("`api_key_env` takes the name of an environment variable, such as MY_KEY, not the key")
        return self


class ChatModel(Model):
    """A model that answers, summarises or judges, with its limits and sampling settings."""

    backend: Literal["vllm", "endpoint", "transformers", "reader"]
    context: PositiveInt = 16384
    max_tokens: PositiveInt = 1024
    max_chars: PositiveInt | None = None
    temperature: NonNegativeFloat | None = 0.0
    seed: int | None = 0
    schemas: Literal["enforced", "prompted"] = "enforced"
    max_tokens_field: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    extra_body: dict[str, Any] = Field(default_factory=dict)
    serve_args: list[str] = Field(default_factory=list)
    vision: bool = False
    image_pixels: int = Field(default=1024, ge=224, le=4096)
    image_tokens: PositiveInt = 1100

    @property
    def is_reader(self) -> bool:
        """Say whether the model only gives short answers from passages, and can neither call tools nor judge."""
        return self.backend == "reader"

    @model_validator(mode="before")
    @classmethod
    def _default_to_a_readers_limits(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("backend") == "reader":
            return {"context": 4096, "max_tokens": 48, **values}
        return values

    @model_validator(mode="after")
    def _check_limits_and_options(self) -> Self:
        if self.context - self.max_tokens < MIN_PROMPT_TOKENS:
            raise ValueError(
                f"`context` must exceed `max_tokens` by at least {MIN_PROMPT_TOKENS}, to leave room for a prompt"
            )
        if self.extra_body.keys() & {"max_tokens", "max_completion_tokens", "n"}:
            raise ValueError("`extra_body` must not change the length or number of replies; set `max_tokens`")
        option_names = [option.partition("=")[0] for option in (*self.extra_body, *self.serve_args)]
        if any(_SECRET.search(name) for name in option_names):
            raise ValueError("keys would reach the report from here; use `api_key_env`, or HF_TOKEN in the environment")
        if self.is_reader and self.vision:
            raise ValueError("`backend: reader` sees no images; give a vision model the backend transformers")
        if self.is_reader and self.temperature:
            raise ValueError("`backend: reader` does not sample, so it takes no `temperature`")
        return self


class EmbeddingModel(Model):
    """A model that turns texts into vectors, and the prefixes that it expects before them."""

    backend: Literal["endpoint", "transformers"]
    query_prefix: str | None = None
    document_prefix: str | None = None
    batch_size: PositiveInt = 32


class RerankerModel(Model):
    """A cross-encoder that scores passages for a query."""

    backend: Literal["transformers"]


class Roles(Strict):
    """The model that fills each role."""

    answer: ChatModel
    index: ChatModel
    judge: ChatModel
    embedding: EmbeddingModel
    reranker: RerankerModel
    verifier: ChatModel
    """With `backend: transformers` it is an entailment model, and with any other a chat model."""

    @model_validator(mode="after")
    def _keep_readers_to_answering(self) -> Self:
        if self.index.is_reader or self.judge.is_reader or self.verifier.is_reader:
            raise ValueError("`backend: reader` is for the `answer` role alone; `index` and `judge` need a chat model")
        return self


class VllmSettings(Strict):
    """How trailbench starts its own vLLM server."""

    executable: str | None = None
    memory_share: float = Field(default=0.90, gt=0, le=1)
    start_timeout: PositiveFloat = 3600.0


class Runtime(Strict):
    """What every job that calls a model needs to know of the run."""

    cache: str
    budget_usd: float | None = None
    vllm: VllmSettings = VllmSettings()
    ledger: str = "ledger.jsonl"
    cache_only: bool = False

    def allow_call(self) -> None:
        """Raise a `Failure` if calls may be answered only from the cache."""
        if self.cache_only:
            raise Failure("budget_exhausted", "the call is not in the cache")
