"""What a run may do beside the main comparison. Each folder is one `Experiment`."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.experiments.experiment import Experiment
    from trailbench.experiments.registry import EXPERIMENTS

__all__ = ["EXPERIMENTS", "Experiment"]
__getattr__ = lazy_exports(__name__)
