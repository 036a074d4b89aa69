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
# Scores in 8 bits are out by about this much, so those so near the edge of the first few are worked out in full.
MARGIN, FIRST = 0.13, 8


def is_supported(model: Any) -> bool:
    return model.device.type == "cpu" and model.config.model_type in FAMILY and model.num_parameters() < MOST_PARAMETERS


class QueryEncoder:
    """A short text takes PyTorch longer to dispatch than to compute."""

    def __init__(self, encoder: Any) -> None:
        def embed(ids: Any, types: Any) -> Any:
            features = {
                "token_embeddings": _hidden(encoder[0].auto_model, ids, types),
                "attention_mask": torch.ones_like(ids),
            }
            for module in list(encoder)[1:]:
                features = module(features)
            return features["sentence_embedding"]

        self._encoder = encoder
        with _exported(encoder, embed) as path:
            self._session = open_session(path, torch.get_num_threads())

    def encode(self, text: str) -> Any:
        ids = self._encoder.tokenizer(text, truncation=True, max_length=self._encoder.max_seq_length)
        return self._session.run(None, feed(ids))[0]


class PairScorer:
    """Each pair goes alone, so nothing is padded, and to a core of its own."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        def score(ids: Any, types: Any) -> Any:
            first = _hidden(model.base_model, ids, types, only_first=True)
            return model.classifier(model.base_model.pooler(first) if model.config.model_type == "bert" else first)

        self._tokenizer, self._threads = tokenizer, ThreadPoolExecutor(torch.get_num_threads())
        with _exported(model, score) as path:
            self._exact, self._rough = open_session(path, 1), open_session(_in_8_bits(path), 1)

    def score(self, query: str, texts: list[str]) -> list[float]:
        feeds = [feed(self._tokenizer(query, text, truncation=True)) for text in texts]

        def run(session: Any, rows: Any) -> list[float]:
            return list(self._threads.map(lambda row: float(session.run(None, feeds[row])[0][0, 0]), rows))

        scores = np.array(run(self._rough, range(len(texts))))
        if len(texts) > FIRST:
            after, last = np.sort(scores)[-FIRST - 1 :][:2]
            doubtful = np.flatnonzero((scores > last - 2 * MARGIN) & (scores < after + 2 * MARGIN))
            scores[doubtful] = run(self._exact, doubtful)
        return list(map(float, scores))


def export_span_scorer(model: Any) -> bytes:
    """Return an extractive reader as ONNX in 8 bits. It scores each token as an answer's start and as its end."""
    if not is_supported(model):
        raise ValueError(f"an extractive reader must be a small model of one of these families: {', '.join(FAMILY)}")

    def score(ids: Any, types: Any) -> Any:
        has_types = model.config.type_vocab_size > 1
        return model.qa_outputs(_hidden(model.base_model, ids, types * int(has_types)))

    with _exported(model, score) as path:
        return _in_8_bits(path).read_bytes()


def _hidden(model: Any, ids: Any, types: Any, *, only_first: bool = False) -> Any:
    """Of one text. A classifier looks at the first token alone, so the last layer need not work out the others."""
    heads, width = model.config.num_attention_heads, model.config.hidden_size

    def by_head(rows: Any) -> Any:
        return rows.reshape(-1, heads, width // heads).transpose(0, 1)

    states = model.embeddings(input_ids=ids, token_type_ids=types)[0]
    for layer in model.encoder.layer:
        own, asking = layer.attention.self, states[:1] if only_first and layer is model.encoder.layer[-1] else states
        weights = by_head(own.query(asking)) * (width // heads) ** -0.5 @ by_head(own.key(states)).transpose(1, 2)
        mixed = (weights.softmax(-1) @ by_head(own.value(states))).transpose(0, 1).reshape(-1, width)
        states = layer.attention.output(mixed, asking)
        states = layer.output(layer.intermediate(states), states)
    return states[None]


@contextmanager
def _exported(owner: Any, forward: Any) -> Iterator[Path]:
    module = torch.nn.Module()
    module.owner, module.forward = owner, forward
    example = (torch.full((1, 9), 5), torch.zeros((1, 9), dtype=torch.long))
    axes = {name: {1: "length"} for name in INPUTS}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "model.onnx")
        torch.onnx.export(module.eval(), example, path, input_names=list(INPUTS), dynamic_axes=axes, dynamo=False)
        yield path


def _in_8_bits(path: Path) -> Path:
    from onnxruntime.quantization import quantize_dynamic

    logging.root.addHandler(quiet := logging.NullHandler())  # or it sets up logging for the whole process
    try:
        # In the full range, a processor without VNNI overflows.
        options = {"per_channel": True, "reduce_range": True, "op_types_to_quantize": ["MatMul", "Gemm"]}
        quantize_dynamic(path, rough := path.with_stem("rough"), **options)
    finally:
        logging.root.removeHandler(quiet)
    return rough
