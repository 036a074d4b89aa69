"""The order of work, which lets each model load once and have the card to itself.

A job that calls a model takes all the cores, so it starts only when nothing else is running, and then the ready job of
the highest priority goes first. So no answering starts while any preparing is left, and no judging while any answering
is. Edges marked `ancient` would not do: when their source reruns, Snakemake overlooks changes in every job below them.

On a cluster, jobs run side by side, and a priority only says which of the ready ones is submitted first.
"""

from enum import IntEnum
from pathlib import Path

from trailbench.config.settings import Settings
from trailbench.layout import STAGES
from trailbench.models.environments import environment_marker

PROBED = STAGES / "probed" / "{role}"


class Priority(IntEnum):
    EXPERIMENTING = 5
    CALIBRATING = 8
    JUDGING = 10
    ANSWERING = 20
    SYNTHESISING = 25
    SUMMARISING = 30
    ENCODING = 40
    PREPARING = 50
    PROBING = 60
    REPORTING = 70


def backend_inputs(settings: Settings, role: str) -> list[Path]:
    """What must exist before a job uses the role's model."""
    backend = getattr(settings.models, role).backend
    if backend == "endpoint":
        return [PROBED.with_name(role)]
    return [environment_marker(settings.cache, "vllm")] if backend == "vllm" and not settings.vllm.executable else []
