"""Puts the workflow inside the wheel's library, laid out as in the checkout. `trailbench.resources` finds it there."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("Snakefile", "config", "envs", "profiles", "resources", "rules")


class ShipTheWorkflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it runs from the checkout, and a copy would go stale
            return
        beside_library = {path.name for path in Path(self.root, "workflow").glob("[!._]*")} - {"trailbench"}
        for name in (*SHIPPED, *(f"workflow/{name}" for name in sorted(beside_library))):
            build_data["force_include"][name] = f"trailbench/shipped/{name}"
