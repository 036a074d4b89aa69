"""The order of work, which lets each model load once and have the card to itself.

A job that calls a model takes all the cores, so it starts only when nothing else is running, and then the ready job of
the highest priority goes first. So no answering starts while any preparing is left, and no judging while any answering
is. Edges marked `ancient` would not do: when their source reruns, Snakemake overlooks changes in every job below them.

On a cluster, jobs run side by side, and a priority only says which of the ready ones is submitted first.
"""

from collections.abc import Collection, Sequence
from enum import IntEnum
from pathlib import Path

from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.layout import STAGES
from trailbench.models.environments import environment_marker

PROBED = STAGES / "probed" / "{role}"


class Priority(IntEnum):
    """The highest goes first. The gaps leave room for one for each answer model."""

    EXPERIMENTING = 500
    CALIBRATING = 800
    JUDGING = 1000
    ANSWERING_AT_ENDPOINTS = 1900
    ASKING_ENDPOINTS = 2000
    ANSWERING_HERE = 2400
    SYNTHESISING = 2500
    SUMMARISING = 3000
    ENCODING = 4000
    PREPARING = 5000
    PROBING = 6000
    REPORTING = 7000


def backend_inputs(settings: Settings, models: Sequence[Model]) -> list[Path]:
    """Return what must exist before a job uses these models. An endpoint is probed under the first role that it has."""
    inputs = set()
    for model in models:
        roles = [role for role, of_study in settings.models if of_study == model]
        if model.backend == "endpoint" and roles:
            inputs.add(PROBED.with_name(roles[0]))
        if model.backend == "vllm" and not settings.vllm.executable:
            inputs.add(environment_marker(settings.cache, "vllm"))
    return sorted(inputs)


def index_priority(roles: Collection[str]) -> Priority:
    """Return the priority of building an index with models in these roles."""
    if "index" in roles:
        return Priority.SUMMARISING
    return Priority.ENCODING if roles else Priority.PREPARING


def answering_priority(model: Model, number: int) -> int:
    """Return the priority of the systems of the study's nth answer model, so that each model is loaded once."""
    first = Priority.ANSWERING_AT_ENDPOINTS if model.backend == "endpoint" else Priority.ANSWERING_HERE
    return first - number
