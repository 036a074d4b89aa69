"""An agent that enters a graph of nodes by search, reads passports, follows links, and picks what it needs."""

from trailbench.config.systems import SystemSettings
from trailbench.systems.base.system import Agent, Components, Need, Tool
from trailbench.systems.tools.forest import Navigator


def tools(components: Components) -> list[Tool]:
    """Return the tools that move through the forest."""
    return Navigator(components.forest, components.locator, components.settings.agent.observation_tokens).tools()


def needs(settings: SystemSettings) -> set[Need]:
    """Return the indexes to build: the forest, and its passports' vectors if `forest.locate` is `fused`."""
    return {"forest", "passports"} if settings.forest.locate == "fused" else {"forest"}


SYSTEM = Agent(tools, needs=needs)
