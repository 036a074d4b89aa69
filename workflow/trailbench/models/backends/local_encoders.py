"""Embedding and reranking in this process. On the CPU, a search runs in ONNX Runtime if the models allow."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from trailbench.config.roles import EmbeddingModel, Model, RerankerModel
from trailbench.hardware import cuda_card
from trailbench.models.backends.interface import Encoded, Side
from trailbench.models.backends.onnx_encoders import EncoderExport, OnnxQueryEncoder, OnnxReranker
from trailbench.models.backends.vllm.state import card_is_free
from trailbench.records.usage import Usage
from trailbench.storage import digest, locked, read_json, write_json

if TYPE_CHECKING:
    from trailbench.models.backends.torch_encoders import TorchEmbedding, TorchReranker


class LocalEmbedding:
    """An embedding model. Documents go through PyTorch, which is imported only for them."""

    def __init__(self, model: EmbeddingModel, cache_folder: Path) -> None:
        self._model = model
        self._cache_folder = cache_folder
        self._opening = threading.RLock()
        self._in_torch = cache(self._open_torch)
        self._in_onnx = cache(self._open_onnx)

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """Embed one batch of queries or of documents."""
        with self._opening:
            encoder = (self._in_onnx() if side == "query" else None) or self._in_torch()
        if isinstance(encoder, OnnxQueryEncoder):
            return encoder.encode(texts, self._model.query_prefix)
        return encoder.encode(texts, side)

    def _open_torch(self) -> "TorchEmbedding":
        from trailbench.models.backends.torch_encoders import TorchEmbedding

        return TorchEmbedding(self._model)

    def _open_onnx(self) -> OnnxQueryEncoder | None:
        exported = _exported(self._model, self._cache_folder, lambda folder: self._in_torch().export(folder))
        return OnnxQueryEncoder(*exported) if exported else None


class LocalReranker:
    """A cross-encoder."""

    def __init__(self, model: RerankerModel, cache_folder: Path) -> None:
        @cache
        def in_torch() -> "TorchReranker":
            from trailbench.models.backends.torch_encoders import TorchReranker

            return TorchReranker(model)

        exported = _exported(model, cache_folder, lambda folder: in_torch().export(folder))
        self._scorer = OnnxReranker(*exported) if exported else in_torch()

    def score(self, query: str, texts: list[str]) -> tuple[list[float], Usage]:
        """Return each text's score for the query, and what scoring them used."""
        return self._scorer.score(query, texts)


def _exported(
    model: Model, cache_folder: Path, export: Callable[[Path], EncoderExport]
) -> tuple[Path, EncoderExport] | None:
    """Return the folder and the record of a model's export, made if need be. None means that PyTorch is to run it."""
    if card_is_free() and cuda_card():
        return None
    folder = cache_folder / "encoders" / digest([model.name, model.revision])[:16]
    record_file = folder / "export.json"
    if not record_file.exists():
        with locked(folder.with_suffix(".lock")):
            if not record_file.exists():
                write_json(record_file, export(folder))
    record = read_json(record_file, EncoderExport)
    return (folder, record) if record.most_tokens else None
