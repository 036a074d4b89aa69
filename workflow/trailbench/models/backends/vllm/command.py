"""vLLM's command line, and what its log says. Both follow the source of the release pinned in envs/vllm.txt."""

import math
import re

from trailbench.config.roles import ChatModel
from trailbench.hardware import Card

# Left for the desktop, which goes on allocating after the server has started.
HEADROOM_MIB = 384

_KV_SIZE = re.compile(r"KV cache size: ([\d,]+) tokens")
_ERROR = re.compile(r"\b\w*(?:Error|Exception): .+|\berror: .+")
_FREE_THE_CARD = "close other programs that use the card"
_ADVICE = (
    (r"estimated maximum model length is (\d+)", r"Set this model's `context` to \1 or less, or " + _FREE_THE_CARD),
    (r"User-specified max_model_len", "Lower this model's `context`"),
    (r"Free memory on device", f"Lower `vllm.memory_share`, or {_FREE_THE_CARD}"),
    (
        r"No available memory for the cache blocks|out of memory|OutOfMemoryError",
        f"Choose a smaller model, lower its `context`, add --enforce-eager to its `serve_args`, or {_FREE_THE_CARD}",
    ),
    (r"GatedRepoError|gated repo", "Accept the model's licence on Hugging Face, and set HF_TOKEN"),
    (r"RepositoryNotFound|RevisionNotFound|Invalid repository ID", "Check this model's `name` and `revision`"),
    (
        r"NVIDIA driver|Failed to infer device type|libcuda",
        "This vLLM needs an NVIDIA driver for CUDA 13. Update it, or set `vllm.executable`, or use `preset: cpu`",
    ),
    (r"unrecognized arguments|invalid choice", "Check this model's `serve_args`"),
    (r"C compiler|Python\.h", "vLLM compiles kernels: install gcc and Python's headers"),
)


def serve_arguments(model: ChatModel) -> list[str]:
    """The arguments that make one server differ from another."""
    revision = ["--revision", model.revision, "--tokenizer-revision", model.revision] if model.revision else []
    return [
        *("serve", model.name, *revision),
        *("--max-model-len", str(model.context)),
        *("--max-num-seqs", str(model.concurrency)),
        *("--generation-config", "vllm"),
        *("--default-chat-template-kwargs", '{"enable_thinking":false}'),
        *("--structured-outputs-config", '{"backend":"xgrammar","disable_any_whitespace":true}'),
        "--enable-prefix-caching",
        "--enable-prompt-tokens-details",
        *model.serve_args,
    ]


def placement_arguments(port: int, card: Card | None, largest_share: float) -> list[str]:
    free_share = (card.free_mib - HEADROOM_MIB) / card.total_mib if card else 1.0
    share = max(0.01, min(largest_share, math.floor(free_share * 100) / 100))
    return ["--host", "127.0.0.1", "--port", str(port), "--gpu-memory-utilization", f"{share:g}"]


def kv_tokens(log: str) -> int | None:
    sizes = _KV_SIZE.findall(log)
    return int(sizes[-1].replace(",", "")) if sizes else None


def diagnose(log: str) -> str:
    """Why a server did not start, in its own words, and what to change."""
    errors = _ERROR.findall(log)
    for pattern, advice in _ADVICE:
        for line in errors:
            if match := re.search(pattern, line):
                return f"{line}\n{match.expand(advice)}."
    # The first error is the cause. The later ones say that the engine has died.
    return errors[0] if errors else "\n".join(log.splitlines()[-10:])
