"""An agent that searches, reads, rewrites its query and searches again."""

from trailbench.models.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems import bm25, dense, hybrid
from trailbench.systems.kit.reading import read_tool
from trailbench.systems.kit.system import Agent, Bench, Observation, Tool, ToolError

_RETRIEVERS = {"bm25": bm25.SYSTEM, "dense": dense.SYSTEM, "hybrid": hybrid.SYSTEM}


def tools(bench: Bench) -> list[Tool]:
    searcher = _RETRIEVERS[bench.settings.agent.search].searcher(bench)

    def search(text: str, query: Query, meter: Meter) -> Observation:
        if not text:
            raise ToolError("say what to search for.")
        passages = searcher.search(text, query.document, bench.settings.search.top_k, meter)
        return Observation("" if passages else "Nothing matches. Try other words.", passages)

    return [Tool("search", prompt("tool_search"), search), read_tool(bench.library)]


SYSTEM = Agent(tools, needs=lambda settings: _RETRIEVERS[settings.agent.search].needs(settings))
