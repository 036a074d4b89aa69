"""Running an exported encoder in ONNX Runtime, which needs no torch."""

import os
from pathlib import Path
from typing import Any

import numpy as np

INPUTS = ("input_ids", "token_type_ids")


def open_session(path: Path, threads: int) -> Any:
    """Load an exported model, to be run on this many threads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def feed(tokens: Any) -> dict[str, Any]:
    """Return one tokenised text as a session's inputs."""
    ids = tokens["input_ids"]
    types = tokens.get("token_type_ids", [0] * len(ids))
    batches_of_one = np.array([[ids], [types]])
    return dict(zip(INPUTS, batches_of_one, strict=True))
