"""How many tokens an embedding model reads, found without loading it."""

import json
from contextlib import suppress
from pathlib import Path

from trailbench.config.roles import Model

# The files that may state the length, each with its key, in the order in which sentence-transformers looks.
_LENGTH_KEYS = {"sentence_bert_config.json": "max_seq_length", "tokenizer_config.json": "model_max_length"}


def input_length(model: Model) -> int | None:
    """Return the most tokens that the model reads, or None if its files do not say or cannot be fetched."""
    from huggingface_hub import hf_hub_download

    if model.backend == "endpoint":  # an endpoint has no way of saying
        return None
    for file_name, key in _LENGTH_KEYS.items():
        with suppress(Exception):  # the hub fails in many ways, and this is only advice
            if Path(model.name).is_dir():
                path = Path(model.name, file_name)
            else:
                path = Path(hf_hub_download(model.name, file_name, revision=model.revision))
            return int(json.loads(path.read_bytes())[key])
    return None
