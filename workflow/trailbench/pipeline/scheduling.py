"""Who may use the card or an endpoint when. Concurrency lives inside a job, so such jobs take turns."""

from collections.abc import Iterable
from pathlib import Path

from trailbench.config.roles import Model
from trailbench.layout import STAGES
from trailbench.models.vllm.environment import environment_marker
from trailbench.pipeline.plan import Plan

ENCODED = STAGES / "encoded"
ANSWERED = STAGES / "answered"
PROBED = STAGES / "probed" / "{role}"

# Snakemake lowers this to the cores that it was given.
TORCH_THREADS = 8


def gpu(models: Iterable[Model]) -> int:
    return int(any(model.backend != "endpoint" for model in models))


def endpoint(models: Iterable[Model]) -> int:
    return int(any(model.backend == "endpoint" for model in models))


def threads(models: Iterable[Model]) -> int:
    return TORCH_THREADS if any(model.backend == "transformers" for model in models) else 1


def before(plan: Plan, role: str) -> list[Path]:
    """What must be done before a job uses the role's model. These order the work, and never cause a rerun.

    With vLLM, all embedding and reranking comes first, while the card is free, and all answering comes before any
    judging. So each model is loaded once.
    """
    model = getattr(plan.settings.models, role)
    if model.backend == "endpoint":
        return [PROBED.with_name(role)]
    if model.backend != "vllm":
        return []
    environment = [] if plan.settings.vllm.executable else [environment_marker(plan.settings.cache)]
    return [*environment, ANSWERED if role == "judge" else ENCODED]
