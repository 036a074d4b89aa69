"""`trailbench doctor --gpu`: check the card, and then load and call each model in turn."""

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
from trailbench.models.verifier import Verifier

# The first series of drivers for CUDA 13, which the vLLM of envs/vllm.txt is built for.
LEAST_DRIVER = 580
# The share that the gpu preset's answer model needs: weights, working memory and the KV cache of one full context.
# docs/vllm.md has the arithmetic.
LEAST_SHARE_MIB = round((5.7 + 1.4 + 2.25) * 1024)
# What must be free for vLLM to be given that much.
LEAST_FREE_MIB = 10 * 1024
# The disk space to allow for vLLM's environment, and for a model of the gpu preset's size.
ENVIRONMENT_GIB = 12
WEIGHTS_GIB = 7


def try_gpu(findings: Findings, settings: Settings | None, roles: dict[str, Model]) -> None:
    """Check the card, its driver and the disk. If nothing is wrong, install vLLM if needed and call each model."""
    card = cuda_card()
    if not card:
        findings.problem(
            "--gpu found no CUDA card. Check that nvidia-smi runs, and that CUDA_VISIBLE_DEVICES names one."
        )
        return
    driver = driver_version()
    findings.say("Driver", driver)
    findings.say("GPU memory", f"{card.free_mib / 1024:.1f} of {card.total_mib / 1024:.1f} GiB free")
    if settings is None:
        return

    vllm_models = {model.name for model in roles.values() if model.backend == "vllm"}
    uses_our_vllm = bool(vllm_models) and not settings.vllm.executable
    must_install = uses_our_vllm and not environment_marker(settings.cache, "vllm").exists()
    if uses_our_vllm:
        _check_driver(findings, driver)
    if running_server():
        findings.problem("A run in this folder has the card. Wait for it to end.")
    elif vllm_models and settings.preset == "gpu" and card.total_mib >= LEAST_FREE_MIB:
        _check_memory(findings, card, settings.vllm.memory_share)
    if must_install:
        with findings.trying("vLLM", "cannot be installed"):
            check_python("vllm")
        findings.check_room("vLLM", settings.cache / "envs", ENVIRONMENT_GIB)
    with findings.trying("Weights", "not known"):
        findings.check_room("Weights", Path(constants.HF_HUB_CACHE), WEIGHTS_GIB * len(_to_download(vllm_models)))

    if must_install and not findings.problems:
        findings.say("vLLM", "installing its environment, as the first run would")
        with findings.trying("vLLM", "not installed"):
            build_environment(settings.cache, "vllm")
    if findings.problems:
        findings.say("Loading", "no model was tried, for the reasons below")
    else:
        _try_models(findings, settings, roles)


def _check_driver(findings: Findings, driver: str) -> None:
    """Check that the driver is new enough for the vLLM that trailbench installs."""
    series, _, _ = driver.partition(".")
    if series.isdigit() and int(series) < LEAST_DRIVER:
        findings.problem(
            f"Update the NVIDIA driver to {LEAST_DRIVER} or later, or name your own vLLM in `vllm.executable`."
        )


def _check_memory(findings: Findings, card: Card, largest_share: float) -> None:
    """Check that vLLM would get enough of the card's memory for the gpu preset's answer model."""
    given_gib = memory_share(card, largest_share) * card.total_mib / 1024
    findings.say("vLLM", f"would be given {given_gib:.1f} GiB")
    if card.free_mib < LEAST_FREE_MIB:
        findings.problem(
            f"Close other programs that use the card: the gpu preset needs {LEAST_FREE_MIB // 1024} GiB free."
        )
    least_share = math.ceil(100 * LEAST_SHARE_MIB / card.total_mib) / 100
    if largest_share < least_share:
        findings.problem(
            f"Raise `vllm.memory_share` to {least_share:g} or more, or the gpu preset's answer model will not fit."
        )


def _to_download(names: set[str]) -> set[str]:
    """Return the models that are neither in Hugging Face's cache nor in a local folder."""
    cached = set()
    if Path(constants.HF_HUB_CACHE).is_dir():
        cached = {repo.repo_id for repo in scan_cache_dir().repos}
    return {name for name in names - cached if not Path(name).exists()}


def _try_models(findings: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    """Load and call each distinct model once, and print how long that took."""
    runtime = Runtime(cache=str(settings.cache), budget_usd=settings.budget_usd, vllm=settings.vllm)
    # vLLM goes first, since this process keeps some of the card once it has loaded a model of its own.
    vllm_first = sorted(roles, key=lambda role: roles[role].backend != "vllm")
    tried: list[Model] = []
    for role in vllm_first:
        model = roles[role]
        if model in tried:
            continue
        tried.append(model)
        start = time.monotonic()
        with findings.trying("Loading", f"{role}: {model.name} failed"):
            try:
                outcome = _call_model(role, model, runtime)
            finally:
                stop_server()
            findings.say("Loading", f"{role}: {model.name} {outcome}, in {time.monotonic() - start:.0f} s")


def _call_model(role: str, model: Model, runtime: Runtime) -> str:
    """Make one small call that bypasses the cache, and return a few words on what the model did."""
    wallet = Wallet(runtime.budget_usd)
    if role == "verifier" and model.backend == "transformers":
        with tempfile.TemporaryDirectory() as empty_cache:
            Verifier(model, Runtime(cache=empty_cache)).check("probe", "probe", Meter())
        return "checked a claim"
    if isinstance(model, ChatModel):
        chat = Chat(role, model, runtime, wallet)
        backend = chat.connect()  # this probes a server, but not a model in this process
        probe_once_a_run(model, lambda messages, schema, seed: chat.send(backend, Request(messages, schema, seed)))
        return "kept to a schema"
    if isinstance(model, EmbeddingModel):
        Embedder(model, runtime, wallet).encode(["probe"], "query")
        return "embedded a text"
    assert isinstance(model, RerankerModel)
    with tempfile.TemporaryDirectory() as empty_cache:
        Reranker(model, Runtime(cache=empty_cache)).score("probe", ["probe"], Meter())
    return "scored a passage"
