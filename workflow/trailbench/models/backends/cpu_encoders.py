"""Encoders of the BERT family through ONNX Runtime, for the searches that an agent waits for while vLLM has the card.

sentence-transformers' own ONNX back end needs an older transformers than trailbench does.
"""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from trailbench.models.backends.onnx_sessions import INPUTS, feed, open_session

FAMILY = ("bert", "roberta", "xlm-roberta")
# ONNX keeps a graph of up to 2 GB in one piece.
MOST_PARAMETERS = 400_000_000
# Scores in 8 bits are out by about this much, so any that close to the cut-off of the top few is worked out in full.
QUANTISATION_ERROR = 0.13
TOP_K = 8


def is_supported(model: Any) -> bool:
    """Say whether a model is on the CPU, of the BERT family, and small enough to export."""
    if model.device.type != "cpu" or model.config.model_type not in FAMILY:
        return False
    return bool(model.num_parameters() < MOST_PARAMETERS)


class QueryEncoder:
    """Embeds queries in ONNX Runtime, since a short text takes PyTorch longer to dispatch than to compute."""

    def __init__(self, encoder: Any) -> None:
        def embed(ids: Any, types: Any) -> Any:
            transformer, *later_modules = encoder
            features = {
                "token_embeddings": _hidden_states(transformer.auto_model, ids, types),
                "attention_mask": torch.ones_like(ids),
            }
            for module in later_modules:
                features = module(features)
            return features["sentence_embedding"]

        self._encoder = encoder
        with _exported(encoder, embed) as path:
            self._session = open_session(path, torch.get_num_threads())

    def encode(self, text: str) -> Any:
        """Return the text's vector, as an array of one row."""
        tokens = self._encoder.tokenizer(text, truncation=True, max_length=self._encoder.max_seq_length)
        return self._session.run(None, feed(tokens))[0]


class PairScorer:
    """Scores pairs of a query and a text in ONNX Runtime.

    Each pair runs alone, so that nothing is padded, and on a core of its own.
    """

    def __init__(self, model: Any, tokenizer: Any) -> None:
        def score(ids: Any, types: Any) -> Any:
            first_token = _hidden_states(model.base_model, ids, types, only_first=True)
            if model.config.model_type == "bert":
                first_token = model.base_model.pooler(first_token)
            return model.classifier(first_token)

        self._tokenizer = tokenizer
        self._threads = ThreadPoolExecutor(torch.get_num_threads())
        with _exported(model, score) as path:
            self._exact = open_session(path, threads=1)
            self._quantised = open_session(_in_8_bits(path), threads=1)

    def score(self, query: str, texts: list[str]) -> list[float]:
        """Score all texts in 8 bits, and again exactly those that rounding could move into or out of the top few."""
        pairs = [feed(self._tokenizer(query, text, truncation=True)) for text in texts]
        scores = np.array(self._run(self._quantised, pairs))
        if len(texts) > TOP_K:
            ascending = np.sort(scores)
            worst_inside = ascending[-TOP_K]
            best_outside = ascending[-TOP_K - 1]
            margin = 2 * QUANTISATION_ERROR
            doubtful = np.flatnonzero((scores > worst_inside - margin) & (scores < best_outside + margin))
            scores[doubtful] = self._run(self._exact, [pairs[index] for index in doubtful])
        return [float(score) for score in scores]

    def _run(self, session: Any, pairs: list[dict[str, Any]]) -> list[float]:
        """Score tokenised pairs in parallel."""

        def score_pair(pair: dict[str, Any]) -> float:
            logits = session.run(None, pair)[0]
            return float(logits[0, 0])

        return list(self._threads.map(score_pair, pairs))


def export_span_scorer(model: Any) -> bytes:
    """Return an extractive reader as ONNX in 8 bits. It scores each token as an answer's start and as its end."""
    if not is_supported(model):
        raise ValueError(f"an extractive reader must be a small model of one of these families: {', '.join(FAMILY)}")

    def score(ids: Any, types: Any) -> Any:
        # A model with one token type needs zeros. Multiplying keeps `types` among the exported graph's inputs.
        type_factor = 1 if model.config.type_vocab_size > 1 else 0
        return model.qa_outputs(_hidden_states(model.base_model, ids, types * type_factor))

    with _exported(model, score) as path:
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
def _exported(owner: Any, forward: Any) -> Iterator[Path]:
    """Export `forward`, which uses the weights of `owner`, to a temporary ONNX file, and yield its path."""
    module = torch.nn.Module()
    module.owner = owner
    module.forward = forward
    # Any short text will do for tracing.
    example_ids = torch.full((1, 9), 5)
    example_types = torch.zeros((1, 9), dtype=torch.long)
    example = (example_ids, example_types)
    axes = {name: {1: "length"} for name in INPUTS}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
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
