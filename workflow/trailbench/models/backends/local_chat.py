"""The `transformers` backend: constrained decoding, with the KV cache kept from one request to the next."""

import threading
from itertools import takewhile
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
        """The model is loaded already."""

    def slots(self, tokens: int) -> int:
        """One, so that an agent's next turn finds its last in the KV cache."""
        return 1

    def complete(self, request: Request) -> Completion:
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
        return Completion(text, not finished, Usage(1, len(prompt), cached, len(output), served=(self._revision,)))

    def _rewind(self, prompt: list[int]) -> int:
        """Cuts the KV cache back to what it shares with the prompt, and says how many tokens that is."""
        shared = sum(takewhile(bool, map(int.__eq__, self._past_tokens, prompt[:-1])))
        # Sliding-window and recurrent layers have forgotten their past, and cannot be cut back.
        if not shared or not self._past.is_croppable or any(self._past.is_sliding):
            self._past, self._past_tokens = None, []
            return 0
        if surplus := len(self._past_tokens) - shared:
            self._past.crop(-surplus)
        del self._past_tokens[shared:]
        return shared

    def _generate(self, unread: list[int], request: Request) -> tuple[list[int], bool]:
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
                tokens, unread = [self._choose(logits, randomness)], []
            matcher.consume_tokens(tokens)
            output += tokens
            unread = unread + tokens
        if matcher.is_error():
            raise Failure("invalid_reply", matcher.get_error())
        return output, matcher.is_stopped()

    def _read(self, tokens: list[int]) -> Any:
        """Feeds the tokens, and returns the logits of the next."""
        past, known = self._past, self._past_tokens
        self._past, self._past_tokens = None, []  # a pass that fails half-way leaves the cache unusable
        result = self._network(
            torch.tensor([tokens], device=self._device), cache=past, use_cache=True, logits_to_keep=1
        )
        self._past, self._past_tokens = result.cache, known + tokens
        return result.logits[0, -1].float().cpu()

    def _choose(self, logits: Any, randomness: Any) -> int:
        if not self._model.temperature:
            return int(logits.argmax())
        return int(torch.multinomial(torch.softmax(logits / self._model.temperature, -1), 1, generator=randomness))
