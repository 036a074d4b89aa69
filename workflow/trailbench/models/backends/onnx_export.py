"""Exporting encoders of the BERT family to ONNX, in which a CPU runs them faster and with no torch.

sentence-transformers' own ONNX back end needs an older transformers than trailbench does.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from trailbench.models.backends.onnx_sessions import INPUTS

FAMILY = ("bert", "roberta", "xlm-roberta")
# ONNX keeps a graph of up to 2 GB in one piece.
MOST_PARAMETERS = 400_000_000


def is_supported(model: Any) -> bool:
    """Say whether a model is on the CPU, of the BERT family, and small enough to export."""
    if model.device.type != "cpu" or model.config.model_type not in FAMILY:
        return False
    return bool(model.num_parameters() < MOST_PARAMETERS)


def export_query_encoder(encoder: Any, scratch: Path) -> bytes:
    """Return a sentence-transformers model as ONNX that embeds one text."""

    def embed(ids: Any, types: Any) -> Any:
        transformer, *later_modules = encoder
        features = {
            "token_embeddings": _hidden_states(transformer.auto_model, ids, types),
            "attention_mask": torch.ones_like(ids),
        }
        for module in later_modules:
            features = module(features)
        return features["sentence_embedding"]

    with _exported(encoder, embed, scratch) as path:
        return path.read_bytes()


def export_pair_scorer(model: Any, scratch: Path) -> tuple[bytes, bytes]:
    """Return a cross-encoder as ONNX that scores one pair: in 32 bits, and in 8."""

    def score(ids: Any, types: Any) -> Any:
        first_token = _hidden_states(model.base_model, ids, types, only_first=True)
        if model.config.model_type == "bert":
            first_token = model.base_model.pooler(first_token)
        return model.classifier(first_token)

    with _exported(model, score, scratch) as path:
        return path.read_bytes(), _in_8_bits(path).read_bytes()


def export_span_scorer(model: Any, scratch: Path) -> bytes:
    """Return an extractive reader as ONNX in 8 bits. It scores each token as an answer's start and as its end."""
    if not is_supported(model):
        raise ValueError(f"an extractive reader must be a small model of one of these families: {', '.join(FAMILY)}")

    def score(ids: Any, types: Any) -> Any:
        # A model with one token type needs zeros. Multiplying keeps `types` among the exported graph's inputs.
        type_factor = 1 if model.config.type_vocab_size > 1 else 0
        return model.qa_outputs(_hidden_states(model.base_model, ids, types * type_factor))

    with _exported(model, score, scratch) as path:
        return _in_8_bits(path).read_bytes()


def _hidden_states(model: Any, ids: Any, types: Any, *, only_first: bool = False) -> Any:
    """Return the last layer's hidden states for one text.

    A classifier looks at the first token alone, so with `only_first` the last layer does not work out the others.
    """
    heads = model.config.num_attention_heads
    width = model.config.hidden_size
    head_width = width // heads

    def by_head(rows: Any) -> Any:
        return rows.reshape(-1, heads, head_width).transpose(0, 1)

    states = model.embeddings(input_ids=ids, token_type_ids=types)[0]
    for layer in model.encoder.layer:
        attention = layer.attention.self
        is_last_layer = layer is model.encoder.layer[-1]
        query_states = states[:1] if only_first and is_last_layer else states
        queries = by_head(attention.query(query_states)) * head_width**-0.5
        keys = by_head(attention.key(states))
        weights = (queries @ keys.transpose(1, 2)).softmax(-1)
        values = by_head(attention.value(states))
        attended = (weights @ values).transpose(0, 1).reshape(-1, width)
        states = layer.attention.output(attended, query_states)
        states = layer.output(layer.intermediate(states), states)
    return states[None]


@contextmanager
def _exported(owner: Any, forward: Any, scratch: Path) -> Iterator[Path]:
    """Export `forward`, which uses the weights of `owner`, to an ONNX file in `scratch`, and yield its path."""
    module = torch.nn.Module()
    module.owner = owner
    module.forward = forward
    # Any short text will do for tracing.
    example_ids = torch.full((1, 9), 5)
    example_types = torch.zeros((1, 9), dtype=torch.long)
    example = (example_ids, example_types)
    axes = {name: {1: "length"} for name in INPUTS}
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=scratch) as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "model.onnx")
        torch.onnx.export(module.eval(), example, path, input_names=list(INPUTS), dynamic_axes=axes, dynamo=False)
        yield path


def _in_8_bits(path: Path) -> Path:
    """Write a copy of an ONNX model with 8-bit weights beside it, and return the copy's path."""
    from onnxruntime.quantization import quantize_dynamic

    quantised = path.with_stem("rough")
    quiet = logging.NullHandler()
    logging.root.addHandler(quiet)  # or the quantiser sets up logging for the whole process
    try:
        # In the full range, a processor without VNNI overflows.
        options = {"per_channel": True, "reduce_range": True, "op_types_to_quantize": ["MatMul", "Gemm"]}
        quantize_dynamic(path, quantised, **options)
    finally:
        logging.root.removeHandler(quiet)
    return quantised
