"""Embedding and reranking in this process, through sentence-transformers."""

import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from trailbench.config.roles import EmbeddingModel, RerankerModel
from trailbench.errors import StorageError
from trailbench.models.backends.interface import Encoded, Side
from trailbench.models.backends.local import device, loaded_revision, loading
from trailbench.models.backends.onnx_encoders import EncoderExport, OnnxQueryEncoder, OnnxReranker
from trailbench.models.backends.onnx_export import export_pair_scorer, export_query_encoder, is_supported
from trailbench.records.usage import Usage
from trailbench.storage import write_bytes

_BATCH = 16
# An export must give what the model gives on these. The long one shows where the model cuts a text.
_PROBES = ["What does the Crane lift, in Zürich?", " ".join(f"tide {number}" for number in range(600))]
_TOLERANCE = 1e-3


def _device_arguments() -> dict[str, object]:
    """Return the arguments that choose a model's device and precision."""
    device_name = device()
    dtype = torch.float32 if device_name == "cpu" else "auto"
    return {"device": device_name, "model_kwargs": {"dtype": dtype}}


def _agrees(export: Callable[[], bool]) -> bool:
    """Run an export, which says whether its outputs equal sentence-transformers'. One that fails does not."""
    try:
        return export()
    except StorageError:
        raise
    except Exception:  # models are put together in ways without number, and PyTorch can run any of them
        return False


class TorchEmbedding:
    """An embedding model in PyTorch."""

    def __init__(self, model: EmbeddingModel) -> None:
        self._model = model
        with loading(model):
            self._encoder = SentenceTransformer(model.name, revision=model.revision, **_device_arguments())
        self._revision = loaded_revision(model)
        self._turn = threading.Lock()

    def encode(self, texts: list[str], side: Side) -> Encoded:
        """Embed one batch of queries or of documents."""
        # With no prefix in the config, these two methods use the one that the model ships with.
        encode = self._encoder.encode_query if side == "query" else self._encoder.encode_document
        prefix = self._model.query_prefix if side == "query" else self._model.document_prefix
        prompts = self._encoder.prompts
        if side == "document" and prefix is None and not prompts.get("document"):
            prefix = prompts.get("passage") or prompts.get("corpus") or None  # the library's empty default hides these
        limit = self._encoder.max_seq_length
        with self._turn:
            vectors = encode(texts, prompt=prefix, batch_size=_BATCH, show_progress_bar=False)
            lengths = [len(ids) for ids in self._encoder.tokenizer(texts, verbose=False)["input_ids"]]

        tokens_read = sum(min(length, limit) for length in lengths)
        overlong = [length > limit for length in lengths]
        usage = Usage(calls=1, prompt_tokens=tokens_read, served=(self._revision,))
        return Encoded(np.asarray(vectors, np.float32), overlong, usage)

    def export(self, folder: Path) -> EncoderExport:
        """Write the model as ONNX, if it is of a kind that can be, and return what was written."""
        encoder = self._encoder
        record = EncoderExport(self._revision, encoder.max_seq_length or 0, encoder.prompts.get("query") or "")

        def export() -> bool:
            if not is_supported(encoder[0].auto_model):
                return False
            write_bytes(folder / "exact.onnx", export_query_encoder(encoder, folder))
            write_bytes(folder / "tokenizer.json", encoder.tokenizer.backend_tokenizer.to_str().encode())
            # The export serves any prefix, so it is tried with the model's own and with another.
            exported = OnnxQueryEncoder(folder, record)
            for prefix in (None, "query: "):
                wanted = encoder.encode_query(_PROBES, prompt=prefix, show_progress_bar=False)
                given = exported.encode(_PROBES, prefix).vectors
                if given.shape != wanted.shape or not np.allclose(given, wanted, atol=_TOLERANCE):
                    return False
            return True

        return record if _agrees(export) else EncoderExport(self._revision)


class TorchReranker:
    """A cross-encoder in PyTorch."""

    def __init__(self, model: RerankerModel) -> None:
        with loading(model):
            self._encoder = CrossEncoder(model.name, revision=model.revision, **_device_arguments())
        self._revision = loaded_revision(model)
        self._turn = threading.Lock()

    def score(self, query: str, texts: list[str]) -> tuple[list[float], Usage]:
        """Return each text's score for the query, and what scoring them used."""
        with self._turn:
            scores = self._encoder.predict(
                [(query, text) for text in texts],
                batch_size=_BATCH,
                activation_fn=torch.nn.Identity(),  # a sigmoid would round the best scores to one tie
                show_progress_bar=False,
            )
            pairs = self._encoder.tokenizer([query] * len(texts), texts, truncation=True)["input_ids"]
        if scores.ndim > 1:  # the last label is "relevant", and these are its log odds
            scores = scores[:, -1] - np.logaddexp.reduce(scores[:, :-1], axis=1)
        usage = Usage(calls=1, prompt_tokens=sum(map(len, pairs)), served=(self._revision,))
        return [float(score) for score in scores], usage

    def export(self, folder: Path) -> EncoderExport:
        """Write the model as ONNX, if it is of a kind that can be, and return what was written."""
        tokenizer = self._encoder.tokenizer
        record = EncoderExport(self._revision, tokenizer.model_max_length)

        def export() -> bool:
            if not is_supported(self._encoder.model):
                return False
            exact, quantised = export_pair_scorer(self._encoder.model, folder)
            write_bytes(folder / "exact.onnx", exact)
            write_bytes(folder / "quantised.onnx", quantised)
            write_bytes(folder / "tokenizer.json", tokenizer.backend_tokenizer.to_str().encode())
            exported = OnnxReranker(folder, record)
            return all(
                np.allclose(exported.exact_scores(query, _PROBES), self.score(query, _PROBES)[0], atol=_TOLERANCE)
                for query in _PROBES
            )

        return record if _agrees(export) else EncoderExport(self._revision)
