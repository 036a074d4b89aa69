"""Embedding queries and reranking in ONNX Runtime, from files that were exported once. Nothing here imports torch."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from trailbench.models.backends.interface import Encoded
from trailbench.models.backends.onnx_sessions import feed, open_session
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage

# Scores in 8 bits are out by about this much, so any that close to the cut-off of the top few is worked out in full.
QUANTISATION_ERROR = 0.13
TOP_K = 8


class EncoderExport(Stored):
    """What an exported encoder needs beside its weights. It is written last, so it also says that they are whole."""

    revision: str
    most_tokens: int = 0
    """It is 0 if the model is of a kind that cannot be exported."""
    query_prefix: str = ""


class OnnxQueryEncoder:
    """Embeds queries, since a short text takes PyTorch longer to dispatch than to compute."""

    def __init__(self, folder: Path, export: EncoderExport) -> None:
        self._export = export
        self._tokenizer = _tokenizer(folder, export)
        self._session = open_session(folder / "exact.onnx", _cores())

    def encode(self, texts: list[str], prefix: str | None) -> Encoded:
        """Embed queries after a prefix, or with None after the one that the model ships with."""
        prefix = self._export.query_prefix if prefix is None else prefix
        encodings = [self._tokenizer.encode(prefix + text) for text in texts]
        vectors = np.concatenate([self._session.run(None, _inputs(encoding))[0] for encoding in encodings])
        usage = Usage(calls=1, prompt_tokens=sum(map(len, encodings)), served=(self._export.revision,))
        return Encoded(vectors, [bool(encoding.overflowing) for encoding in encodings], usage)


class OnnxReranker:
    """Scores pairs of a query and a text. Each runs alone, so that nothing is padded, and on a core of its own."""

    def __init__(self, folder: Path, export: EncoderExport) -> None:
        self._export = export
        self._tokenizer = _tokenizer(folder, export)
        self._threads = ThreadPoolExecutor(_cores())
        self._exact = open_session(folder / "exact.onnx", threads=1)
        self._quantised = open_session(folder / "quantised.onnx", threads=1)

    def score(self, query: str, texts: list[str]) -> tuple[list[float], Usage]:
        """Score all texts in 8 bits, and again exactly those that rounding could move into or out of the top few."""
        pairs = [self._tokenizer.encode(query, text) for text in texts]
        scores = np.array(self._run(self._quantised, pairs))
        if len(texts) > TOP_K:
            ascending = np.sort(scores)
            worst_inside = ascending[-TOP_K]
            best_outside = ascending[-TOP_K - 1]
            margin = 2 * QUANTISATION_ERROR
            doubtful = np.flatnonzero((scores > worst_inside - margin) & (scores < best_outside + margin))
            scores[doubtful] = self._run(self._exact, [pairs[index] for index in doubtful])
        usage = Usage(calls=1, prompt_tokens=sum(map(len, pairs)), served=(self._export.revision,))
        return [float(score) for score in scores], usage

    def exact_scores(self, query: str, texts: list[str]) -> list[float]:
        """Score the texts in 32 bits."""
        return self._run(self._exact, [self._tokenizer.encode(query, text) for text in texts])

    def _run(self, session: Any, pairs: list[Any]) -> list[float]:
        """Score tokenised pairs in parallel."""

        def score_pair(pair: Any) -> float:
            logits = session.run(None, _inputs(pair))[0]
            return float(logits[0, 0])

        return list(self._threads.map(score_pair, pairs))


def _tokenizer(folder: Path, export: EncoderExport) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(export.most_tokens)
    return tokenizer


def _inputs(encoding: Any) -> dict[str, Any]:
    return feed({"input_ids": encoding.ids, "token_type_ids": encoding.type_ids})


def _cores() -> int:
    """Return the number of threads to use. Snakemake gives a job its share in this variable."""
    return int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
