"""vLLM's command line, and what its log says. Both follow the source of the release pinned in envs/vllm.txt."""

import json
import math
import re

from trailbench.config.roles import ChatModel
from trailbench.hardware import Card

# vLLM refuses to start unless its share is still free once it has made its CUDA context. And a desktop goes on
# allocating after the server has started.
HEADROOM_MIB = 512
# The extensible KV cache leaves 1 GiB of the card unused, which a 12 GB card with a desktop on it cannot spare.
FIXED_KV_CACHE = "--no-enable-extensible-kv-cache"

_KV_SIZE = re.compile(r"KV cache size: ([\d,]+) tokens")
# What vLLM puts before a line: the process, and then the level, the time and the line of its source, as in
# "(APIServer pid=12) ERROR 01-31 12:00:00 [core.py:99] ".
_PREFIX = re.compile(r"(?:\(\w+ pid=\d+\) )?(?:(?P<level>[A-Z]+) [\d-]+ [\d:]+ \[\S+\] ?)?")
# An exception, or a complaint of argparse or of a compiler, as in "ValueError: ..." and "vllm serve: error: ...".
# The source lines of a traceback are indented, and so do not match.
_ERROR = re.compile(r"^(?:[\w.]*(?:Error|Exception|Failed)(?::.*)?|(?:\S.*\s)?error: .+)$", re.MULTILINE)
# pydantic gives each cause on lines of its own, which end in the type of the fault and a link. They follow a
# heading such as "1 validation error for ModelConfig".
_INVALID = re.compile(r"(\d+ validation errors? for \w+)((?:\n(?!Traceback).+)*\n +For further information.*)")
_PYDANTIC_DETAIL = re.compile(r"\s*\[type=.*\n.*")
_FREE_THE_CARD = "close other programs that use the card"
# Each pattern of an error has its advice, which may use the pattern's groups. The first that matches is given.
_ADVICE = (
    (r"estimated maximum model length is (\d+)", r"Set this model's `context` to \1 or less, or " + _FREE_THE_CARD),
    (r"User-specified max_model_len", "Lower this model's `context`"),
    (r"Free memory on device", f"Lower `vllm.memory_share`, or {_FREE_THE_CARD}"),
    (
        r"No available memory for the cache blocks|out of memory|OutOfMemoryError",
        f"Choose a smaller model, lower its `context`, add --enforce-eager to its `serve_args`, or {_FREE_THE_CARD}",
    ),
    (r"GatedRepoError|gated repo", "Accept the model's licence on Hugging Face, and set HF_TOKEN"),
    (
        r"RepositoryNotFound|RevisionNotFound|Invalid repository ID|404 Not Found",
        "Check this model's `name` and `revision`",
    ),
    (
        r"NVIDIA driver|Failed to infer device type|libcuda",
        "This vLLM needs an NVIDIA driver for CUDA 13. Update it, or set `vllm.executable`, or use `preset: cpu`",
    ),
    (r"unrecognized arguments|error: argument|invalid choice|tool.call.parser", "Check this model's `serve_args`"),
    (r"Failed core proc.*: -9\b", "Its engine was killed, most often for want of RAM: close other programs"),
    (r"C compiler|Python\.h", "vLLM compiles kernels: install gcc and Python's headers"),
)


def serve_arguments(model: ChatModel) -> list[str]:
    """Return the arguments that make one server differ from another."""
    revision = ["--revision", model.revision, "--tokenizer-revision", model.revision] if model.revision else []
    most_images = json.dumps({"image": max(1, model.context // model.image_tokens), "video": 0})
    images = ["--limit-mm-per-prompt", most_images] if model.vision else []
    return [
        *("serve", model.name, *revision),
        *("--max-model-len", str(model.context)),
        *("--max-num-seqs", str(model.concurrency)),
        *("--generation-config", "vllm"),
        *("--default-chat-template-kwargs", '{"enable_thinking":false}'),
        *("--structured-outputs-config", '{"backend":"xgrammar","disable_any_whitespace":true}'),
        "--enable-prefix-caching",
        "--enable-prompt-tokens-details",
        FIXED_KV_CACHE,
        *images,
        *model.serve_args,
    ]


def memory_share(card: Card | None, largest_share: float) -> float:
    """Return the share of the whole card to give vLLM: what is free, less some headroom, up to `largest_share`."""
    free_share = (card.free_mib - HEADROOM_MIB) / card.total_mib if card else 1.0
    rounded_down = math.floor(free_share * 1000) / 1000
    return max(0.01, min(largest_share, rounded_down))


def placement_arguments(port: int, card: Card | None, largest_share: float) -> list[str]:
    """Return the arguments that give a server its address and its share of the card."""
    share = memory_share(card, largest_share)
    return ["--host", "127.0.0.1", "--port", str(port), "--gpu-memory-utilization", f"{share:g}"]


def kv_tokens(log: str) -> int | None:
    """Return how many tokens the KV cache holds, if the log says."""
    sizes = _KV_SIZE.findall(log)
    return int(sizes[-1].replace(",", "")) if sizes else None


def lacks_extensible_cache(log: str) -> bool:
    """Say whether the server predates the extensible KV cache, and stopped at the flag that turns it off."""
    return re.search(f"unrecognized arguments:.* {FIXED_KV_CACHE}", log) is not None


def diagnose(log: str) -> str:
    """Say why a server did not start, in its log's own words, and what to change."""
    errors = _errors(log)
    for pattern, advice in _ADVICE:
        for line in errors:
            match = re.search(pattern, line)
            if match:
                return f"{line}\n{match.expand(advice)}."
    # The first error is the cause. The later ones say that the engine has died.
    return errors[0] if errors else "\n".join(log.splitlines()[-10:])


def _errors(log: str) -> list[str]:
    """Return the errors in a log, each on one line.

    Warnings are left out: they name errors that have not happened, or that vLLM got past.
    """
    kept = []
    for line in log.splitlines():
        prefix = _PREFIX.match(line)
        if prefix and prefix["level"] not in ("DEBUG", "INFO", "WARNING"):
            kept.append(line[prefix.end() :])
    text = _INVALID.sub(_on_one_line, "\n".join(kept))
    return _ERROR.findall(text)


def _on_one_line(invalid: re.Match[str]) -> str:
    """Put a pydantic error on one line: its heading, and then its causes with semicolons between them."""
    heading, details = invalid.groups()
    causes = _PYDANTIC_DETAIL.sub(";", details)
    one_line = " ".join(causes.split()).removesuffix(";")
    return f"{heading}: {one_line}"
