"""What the Snakefile and its scripts need: the plan of a run, and when a job must rerun."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.pipeline.plan import Plan

__all__ = ["Plan"]
__getattr__ = lazy_exports(__name__)
