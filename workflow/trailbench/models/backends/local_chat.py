"""The `transformers` backend: constrained decoding, with the KV cache kept from one request to the next."""

import threading
from typing import Any

import llguidance
import llguidance.hf
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure
from trailbench.models.backends.interface import Completion, Request
from trailbench.models.backends.local import device, loaded_revision, loading
from trailbench.records.usage import Usage

# Free whitespace lets a weak model loop on it.
_LAYOUT: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class LocalChat:
    """A chat model that runs in this process, one request at a time."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._device = device()
        with loading(model):
            self._tokenizer = AutoTokenizer.from_pretrained(model.name, revision=model.revision)
            # Most CPUs only emulate 16-bit arithmetic.
            dtype = torch.float32 if self._device == "cpu" else "auto"
            network = AutoModelForCausalLM.from_pretrained(model.name, revision=model.revision, dtype=dtype)
        self._network = network.to(self._device).eval()
        self._revision = loaded_revision(model)
        config = network.config.get_text_config()
        self._context = min(model.context, getattr(config, "max_position_embeddings", model.context))
        self._vocabulary = llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=config.vocab_size)
        self._turn = threading.Lock()
        self._past: Any = None
        self._past_tokens: list[int] = []

    def prepare(self) -> None:
        """Do nothing, since the model is loaded already."""

    def slots(self, tokens: int) -> int:
        """Return one, so that an agent's next turn finds its last in the KV cache."""
        return 1

    def complete(self, request: Request) -> Completion:
        """Generate a reply that follows the request's schema."""
        with self._turn, torch.inference_mode():
            prompt = self._tokenizer.apply_chat_template(
                request.messages, add_generation_prompt=True, return_dict=False, enable_thinking=False
            )
            if len(prompt) + self._model.max_tokens > self._context:
                sizes = f"{len(prompt)} prompt and {self._model.max_tokens} output tokens"
                raise Failure("context_overflow", f"{sizes} exceed the context of {self._context}")
            cached = self._rewind(prompt)
            output, finished = self._generate(prompt[cached:], request)
            text = self._vocabulary.decode_str(output)
        usage = Usage(
            calls=1,
            prompt_tokens=len(prompt),
            cached_tokens=cached,
            completion_tokens=len(output),
            served=(self._revision,),
        )
        return Completion(text, cut_off=not finished, usage=usage)

    def _rewind(self, prompt: list[int]) -> int:
        """Cut the KV cache back to the start that it shares with the prompt, and return how many tokens that is."""
        shared = 0
        # The prompt's last token is always read again, since its logits are needed.
        for past_token, token in zip(self._past_tokens, prompt[:-1], strict=False):
            if past_token != token:
                break
            shared += 1
        # Sliding-window and recurrent layers have forgotten their past, and cannot be cut back.
        if not shared or not self._past.is_croppable or any(self._past.is_sliding):
            self._clear_kv_cache()
            return 0
        surplus = len(self._past_tokens) - shared
        if surplus:
            self._past.crop(-surplus)
        del self._past_tokens[shared:]
        return shared

    def _clear_kv_cache(self) -> None:
        self._past = None
        self._past_tokens = []

    def _generate(self, unread: list[int], request: Request) -> tuple[list[int], bool]:
        """Return the reply's tokens, and whether it is finished. `unread` is the prompt's uncached end."""
        grammar = llguidance.LLMatcher.grammar_from_json_schema(request.schema, overrides=_LAYOUT)
        matcher = llguidance.LLMatcher(self._vocabulary, grammar)
        randomness = torch.Generator().manual_seed(request.seed or 0)
        output: list[int] = []
        while not matcher.is_stopped() and len(output) < self._model.max_tokens:
            # What the grammar leaves no choice about, such as a field's name, needs no forward pass of its own.
            tokens = matcher.compute_ff_tokens()
            if not tokens:
                allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
                logits = self._read(unread)[: len(allowed)].masked_fill(allowed == 0, -torch.inf)
                tokens = [self._choose(logits, randomness)]
                unread = []
            matcher.consume_tokens(tokens)
            output += tokens
            unread = unread + tokens
        if matcher.is_error():
            raise Failure("invalid_reply", matcher.get_error())
        return output, matcher.is_stopped()

    def _read(self, tokens: list[int]) -> Any:
        """Feed tokens to the model, and return the logits of the next token."""
        past = self._past
        past_tokens = self._past_tokens
        self._clear_kv_cache()  # a pass that fails half-way leaves the cache unusable
        result = self._network(
            torch.tensor([tokens], device=self._device), cache=past, use_cache=True, logits_to_keep=1
        )
        self._past = result.cache
        self._past_tokens = past_tokens + tokens
        return result.logits[0, -1].float().cpu()

    def _choose(self, logits: Any, randomness: Any) -> int:
        """Return the likeliest token, or sample one if the model has a temperature."""
        if not self._model.temperature:
            return int(logits.argmax())
        probabilities = torch.softmax(logits / self._model.temperature, -1)
        return int(torch.multinomial(probabilities, 1, generator=randomness))
