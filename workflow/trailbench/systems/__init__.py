"""One file a system, each with a `SYSTEM`. What they share is in `base`, `agent` and `tools`."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.systems.base.registry import load_system, system_names
    from trailbench.systems.base.system import Agent, Bench, Retriever

__all__ = ["Agent", "Bench", "Retriever", "load_system", "system_names"]
__getattr__ = lazy_exports(__name__)
