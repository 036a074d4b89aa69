"""An agent that searches, reads, rewrites its query and searches again."""

from trailbench.systems import bm25, dense, hybrid
from trailbench.systems.base.system import Agent, Bench, Tool
from trailbench.systems.tools.pages import reader
from trailbench.systems.tools.search import search_tool

_RETRIEVERS = {"bm25": bm25.SYSTEM, "dense": dense.SYSTEM, "hybrid": hybrid.SYSTEM}


def tools(bench: Bench) -> list[Tool]:
    searcher = _RETRIEVERS[bench.settings.agent.search].searcher(bench)
    return [search_tool(searcher, bench.settings.search.top_k, bench.library), reader(bench)]


SYSTEM = Agent(tools, needs=lambda settings: _RETRIEVERS[settings.agent.search].needs(settings))
