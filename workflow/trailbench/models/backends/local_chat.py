"""The `transformers` backend: constrained decoding, with the KV cache kept from one request to the next."""

import io
import threading
from typing import Any

import llguidance
import llguidance.hf
import PIL.Image
import torch
from transformers import (
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoProcessor,
    AutoTokenizer,
)

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.interface import Completion, Message, Request, images_in, in_parts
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
            sees = (
                type(AutoConfig.from_pretrained(model.name, revision=model.revision))
                in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
            )
            if model.vision and not sees:
                raise TrailbenchError(
                    f"{model.name} refuses images. Name a model that sees them, or remove `vision: true`."
                )
            kind = AutoModelForImageTextToText if sees else AutoModelForCausalLM
            network = kind.from_pretrained(model.name, revision=model.revision, dtype=dtype)
            self._processor = _processor(model) if sees else None
        self._network = network.to(self._device).eval()
        self._revision = loaded_revision(model)
        config = network.config.get_text_config()
        self._context = min(model.context, getattr(config, "max_position_embeddings", model.context))
        self._vocabulary = llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=config.vocab_size)
        self._turn = threading.Lock()
        self._image_inputs: dict[str, Any] = {}
        self._past_has_images = False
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
            prompt = self._tokenised(request.messages)
            if len(prompt) + self._model.max_tokens > self._context:
                sizes = f"{len(prompt)} prompt and {self._model.max_tokens} output tokens"
                raise Failure("context_overflow", f"{sizes} exceed the context of {self._context}")
            if self._image_inputs or self._past_has_images:  # an image's tokens do not say which image it is
                self._clear_kv_cache()
            self._past_has_images = bool(self._image_inputs)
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

    def _tokenised(self, messages: list[Message]) -> list[int]:
        """Return a prompt's tokens, and keep its images for the first pass."""
        options = {"add_generation_prompt": True, "enable_thinking": False}
        self._image_inputs = {}
        if self._processor is None:
            tokens: list[int] = self._tokenizer.apply_chat_template(messages, return_dict=False, **options)
            return tokens
        if "enable_thinking" not in str(self._processor.chat_template):
            del options["enable_thinking"]  # or the processor warns of it at every call
        text = self._processor.apply_chat_template(in_parts(messages, lambda image: {"type": "image"}), **options)
        images = [PIL.Image.open(io.BytesIO(image.jpeg)) for image in images_in(messages)]
        inputs = self._processor(text=text, images=images or None, add_special_tokens=False, return_tensors="pt")
        if images:
            self._image_inputs = dict(inputs.to(self._device, self._network.dtype))
            del self._image_inputs["input_ids"], self._image_inputs["attention_mask"]
        return list(inputs["input_ids"][0].tolist())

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
        if self._image_inputs:
            # The images go with just the prompt's tokens, before any that the grammar adds.
            self._read(unread[:-1], _without_last_token(self._image_inputs, len(unread)))
            unread = unread[-1:]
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

    def _read(self, tokens: list[int], images: dict[str, Any] | None = None) -> Any:
        """Feed tokens to the model, and return the logits of the next token."""
        past = self._past
        past_tokens = self._past_tokens
        self._clear_kv_cache()  # a pass that fails half-way leaves the cache unusable
        result = self._network(
            torch.tensor([tokens], device=self._device), cache=past, use_cache=True, logits_to_keep=1, **(images or {})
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


def _processor(model: ChatModel) -> Any:
    """Load what turns text and images into a model's input. It must not enlarge an image beyond `image_pixels`."""
    processor = AutoProcessor.from_pretrained(model.name, revision=model.revision)
    if getattr(processor.image_processor, "do_image_splitting", False):
        processor.image_processor.size = {"longest_edge": model.image_pixels}
    return processor


def _without_last_token(inputs: dict[str, Any], length: int) -> dict[str, Any]:
    """Shorten those of a prompt's further inputs that have a value for each token."""
    return {name: value[:, :-1] if value.shape == (1, length) else value for name, value in inputs.items()}
