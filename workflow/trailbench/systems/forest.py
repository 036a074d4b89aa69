"""An agent that enters a graph of nodes by search, reads passports, follows links, and picks what it needs."""

from trailbench.config.systems import SystemSettings
from trailbench.systems.kit.system import Agent, Bench, Need, Tool


def tools(bench: Bench) -> list[Tool]:
    from trailbench.systems.kit.navigator import Navigator  # planning a run need not wait for bm25s

    return Navigator(bench.forest, bench.locator, bench.settings.agent.observation_tokens).tools()


def needs(settings: SystemSettings) -> set[Need]:
    return {"forest", "passports"} if settings.forest.locate == "fused" else {"forest"}


SYSTEM = Agent(tools, needs=needs)
