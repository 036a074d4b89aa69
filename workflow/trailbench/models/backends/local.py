"""Loading a model into this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from transformers.utils import logging

from trailbench.config.roles import Model
from trailbench.errors import TrailbenchError
from trailbench.models.backends.vllm.state import card_is_free


def device() -> str:
    """Return the torch device to load a model on: the card if it is free, and else the CPU."""
    return "cuda" if card_is_free() and torch.cuda.is_available() else "cpu"


@contextmanager
def loading(model: Model) -> Iterator[None]:
    """Hide the progress bar while a model loads, and turn a failure to load it into a plain message."""
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise TrailbenchError(f"The model {model.name} cannot be loaded: {error}") from error


def loaded_revision(model: Model) -> str:
    """Return the commit that the hub's cache resolved the model's revision to, or "local folder"."""
    try:
        path = try_to_load_from_cache(model.name, "config.json", revision=model.revision)
    except HFValidationError:
        path = None
    if not isinstance(path, str):
        return "local folder"
    return Path(path).parent.name  # the path ends in snapshots/COMMIT/config.json
