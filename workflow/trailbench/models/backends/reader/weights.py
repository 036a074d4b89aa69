"""Converting a reader's weights to 8 bits, once, into the cache. Only that imports torch, which takes seconds."""

from pathlib import Path
from typing import Any, Literal

from trailbench.config.roles import ChatModel
from trailbench.records.stored import Stored
from trailbench.storage import digest, locked, read_json, write_bytes, write_json

Kind = Literal["extractive", "encoder-decoder", "decoder"]
_PLACEHOLDER = "<<the user's message>>"


class Conversion(Stored):
    """What a reader needs beside its weights. It is written last, so it also says that they are whole."""

    revision: str
    kind: Kind
    template: tuple[str, str]
    """What the model's chat template puts before and after a message. Both are empty if it has none."""


def converted(model: ChatModel, cache: Path) -> tuple[Path, Conversion]:
    """Return the folder of the model's converted weights and what they are, and make them if need be."""
    folder = cache / "readers" / digest([model.name, model.revision])[:16]
    record = folder / "conversion.json"
    if not record.exists():
        with locked(folder.with_suffix(".lock")):
            if not record.exists():
                write_json(record, _convert(model, folder))
    return folder, read_json(record, Conversion)


def _convert(model: ChatModel, folder: Path) -> Conversion:
    """Write the model's converted weights and its tokenizer into the folder, and return what they are."""
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer

    from trailbench.models.backends.local import loaded_revision, loading
    from trailbench.models.backends.onnx_export import export_span_scorer

    name = model.name
    revision = model.revision
    with loading(model):
        kind = _kind(AutoConfig.from_pretrained(name, revision=revision))
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        if kind == "extractive":
            network = AutoModelForQuestionAnswering.from_pretrained(name, revision=revision, dtype="float32")
            write_bytes(folder / "model.onnx", export_span_scorer(network, folder))
        else:
            TransformersConverter(name, revision=revision).convert(str(folder), quantization="int8", force=True)
    write_bytes(folder / "tokenizer.json", tokenizer.backend_tokenizer.to_str().encode())
    return Conversion(loaded_revision(model), kind, _template(tokenizer))


def _kind(config: Any) -> Kind:
    """Tell from a model's Hugging Face config which kind of reader it is."""
    architecture = "".join(config.architectures or [])
    if "QuestionAnswering" in architecture:
        return "extractive"
    if config.is_encoder_decoder:
        return "encoder-decoder"
    if "CausalLM" in architecture or "LMHead" in architecture:
        return "decoder"
    raise ValueError("a reader must be a model that writes text, or one trained to mark answers")


def _template(tokenizer: Any) -> tuple[str, str]:
    """Return the text that the tokenizer's chat template puts before and after a user's message."""
    if not tokenizer.chat_template:
        return "", ""
    messages = [{"role": "user", "content": _PLACEHOLDER}]
    text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False, enable_thinking=False)
    before, after = text.split(_PLACEHOLDER)
    return before, after
