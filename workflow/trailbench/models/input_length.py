"""How many tokens an embedding model reads, found without loading it."""

import json
from contextlib import suppress
from pathlib import Path

from trailbench.config.roles import Model

# In the order in which sentence-transformers looks.
_STATED = {"sentence_bert_config.json": "max_seq_length", "tokenizer_config.json": "model_max_length"}


def input_length(model: Model) -> int | None:
    """None where its files do not say, or are not to be had. An endpoint has no way of saying."""
    from huggingface_hub import hf_hub_download

    for name, key in _STATED.items() if model.backend != "endpoint" else ():
        with suppress(Exception):  # the hub fails in many ways, and this is only advice
            local = Path(model.name).is_dir()
            path = Path(model.name, name) if local else Path(hf_hub_download(model.name, name, revision=model.revision))
            return int(json.loads(path.read_bytes())[key])
    return None
