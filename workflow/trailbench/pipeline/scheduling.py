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
    """The gaps leave room for one for each answer model."""

    EXPERIMENTING = 500
    CALIBRATING = 800
    JUDGING = 1000
    ANSWERING = 2000
    SYNTHESISING = 2500
    SUMMARISING = 3000
    ENCODING = 4000
    PREPARING = 5000
    PROBING = 6000
    REPORTING = 7000


def backend_inputs(settings: Settings, models: Sequence[Model]) -> list[Path]:
    """What must exist before a job uses these models. An endpoint is probed under the first role that it has."""
    role_of = {id(model): next((role for role, each in settings.models if each == model), None) for model in models}
    probed = {
        PROBED.with_name(role) for model in models if model.backend == "endpoint" and (role := role_of[id(model)])
    }
    served = any(model.backend == "vllm" for model in models) and not settings.vllm.executable
    return [*sorted(probed), *[environment_marker(settings.cache, "vllm")] * served]


def index_priority(roles: Collection[str]) -> Priority:
    return Priority.SUMMARISING if "index" in roles else Priority.ENCODING if roles else Priority.PREPARING
