"""`trailbench doctor --gpu`: the card, and then each model in turn."""

import math
import tempfile
import time
from pathlib import Path

from huggingface_hub import constants, scan_cache_dir

from trailbench.cli.findings import Findings
from trailbench.config.roles import ChatModel, EmbeddingModel, Model, RerankerModel, Runtime
from trailbench.config.settings import Settings
from trailbench.hardware import Card, cuda_card, driver_version
from trailbench.models.backends.interface import Request
from trailbench.models.backends.vllm.command import memory_share
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.backends.vllm.state import running_server
from trailbench.models.billing.meter import Meter
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.embedder import Embedder
from trailbench.models.environments import build_environment, check_python, environment_marker
from trailbench.models.probe import probe_once_a_run
from trailbench.models.reranker import Reranker

# The first series of drivers for CUDA 13, which the vLLM of envs/vllm.txt is built for.
LEAST_DRIVER = 580
# The share that the gpu preset's answer model needs: weights, working memory and the KV cache of one full context.
# docs/vllm.md has the arithmetic.
LEAST_SHARE_MIB = round((5.7 + 1.4 + 2.25) * 1024)
# What must be free for vLLM to be given that much.
LEAST_FREE_MIB = 10 * 1024
# Allowances, for vLLM's environment and for a model of the gpu preset's size.
ENVIRONMENT_GIB = 12
WEIGHTS_GIB = 7


def try_gpu(found: Findings, settings: Settings | None, roles: dict[str, Model]) -> None:
    if not (card := cuda_card()):
        found.problem("--gpu found no CUDA card. Check that nvidia-smi runs, and that CUDA_VISIBLE_DEVICES names one.")
        return
    driver = driver_version()
    found.say("Driver", driver)
    found.say("GPU memory", f"{card.free_mib / 1024:.1f} of {card.total_mib / 1024:.1f} GiB free")
    if settings is None:
        return
    served = {model.name for model in roles.values() if model.backend == "vllm"}
    ours = bool(served) and not settings.vllm.executable
    to_build = ours and not environment_marker(settings.cache, "vllm").exists()
    if ours and (series := driver.partition(".")[0]).isdigit() and int(series) < LEAST_DRIVER:
        found.problem(
            f"Update the NVIDIA driver to {LEAST_DRIVER} or later, or name your own vLLM in `vllm.executable`."
        )
    if running_server():
        found.problem("A run in this folder has the card. Wait for it to end.")
    elif served and settings.preset == "gpu" and card.total_mib >= LEAST_FREE_MIB:
        _check_memory(found, card, settings.vllm.memory_share)
    if to_build:
        with found.trying("vLLM", "cannot be installed"):
            check_python("vllm")
        found.check_room("vLLM", settings.cache / "envs", ENVIRONMENT_GIB)
    with found.trying("Weights", "not known"):
        found.check_room("Weights", Path(constants.HF_HUB_CACHE), WEIGHTS_GIB * len(_to_download(served)))
    if to_build and not found.problems:
        found.say("vLLM", "installing its environment, as the first run would")
        with found.trying("vLLM", "not installed"):
            build_environment(settings.cache, "vllm")
    if found.problems:
        found.say("Loading", "no model was tried, for the reasons below")
    else:
        _try_models(found, settings, roles)


def _check_memory(found: Findings, card: Card, largest_share: float) -> None:
    found.say("vLLM", f"would be given {memory_share(card, largest_share) * card.total_mib / 1024:.1f} GiB")
    if card.free_mib < LEAST_FREE_MIB:
        found.problem(
            f"Close other programs that use the card: the gpu preset needs {LEAST_FREE_MIB // 1024} GiB free."
        )
    least = math.ceil(100 * LEAST_SHARE_MIB / card.total_mib) / 100
    if largest_share < least:
        found.problem(f"Raise `vllm.memory_share` to {least:g} or more, or the gpu preset's answer model will not fit.")


def _to_download(names: set[str]) -> set[str]:
    held = {repo.repo_id for repo in scan_cache_dir().repos} if Path(constants.HF_HUB_CACHE).is_dir() else set()
    return {name for name in names - held if not Path(name).exists()}


def _try_models(found: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    runtime = Runtime(cache=str(settings.cache), budget_usd=settings.budget_usd, vllm=settings.vllm)
    tried: list[Model] = []
    # vLLM goes first, since this process keeps some of the card once it has loaded a model of its own.
    for role, model in sorted(roles.items(), key=lambda each: each[1].backend != "vllm"):
        if model in tried:
            continue
        tried.append(model)
        start = time.monotonic()
        with found.trying("Loading", f"{role}: {model.name} failed"):
            try:
                done = _call(role, model, runtime)
            finally:
                stop_server()
            found.say("Loading", f"{role}: {model.name} {done}, in {time.monotonic() - start:.0f} s")


def _call(role: str, model: Model, runtime: Runtime) -> str:
    """Never from the cache."""
    wallet = Wallet(runtime.budget_usd)
    if isinstance(model, ChatModel):
        chat = Chat(role, model, runtime, wallet)
        backend = chat.connect()  # this probes a server, but not a model in this process
        probe_once_a_run(model, lambda messages, schema, seed: chat.send(backend, Request(messages, schema, seed)))
        return "kept to a schema"
    if isinstance(model, EmbeddingModel):
        Embedder(model, runtime, wallet).encode(["probe"], "query")
        return "embedded a text"
    assert isinstance(model, RerankerModel)
    with tempfile.TemporaryDirectory() as empty:
        Reranker(model, Runtime(cache=empty)).score("probe", ["probe"], Meter())
    return "scored a passage"
