"""An agent that searches, reads, rewrites its query and searches again."""

from trailbench.systems import bm25, dense, hybrid
from trailbench.systems.base.system import Agent, Components, Tool
from trailbench.systems.tools.pages import reader
from trailbench.systems.tools.search import search_tool

_RETRIEVERS = {"bm25": bm25.SYSTEM, "dense": dense.SYSTEM, "hybrid": hybrid.SYSTEM}


def tools(components: Components) -> list[Tool]:
    """Return a tool that searches with the retriever that `agent.search` names, and a tool that reads pages."""
    searcher = _RETRIEVERS[components.settings.agent.search].searcher(components)
    return [search_tool(searcher, components.settings.search.top_k, components.library), reader(components)]


SYSTEM = Agent(tools, needs=lambda settings: _RETRIEVERS[settings.agent.search].needs(settings))
