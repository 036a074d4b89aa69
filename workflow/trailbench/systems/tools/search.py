"""The tool that searches, with any retriever."""

from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError


def search_tool(searcher: Searcher, count: int) -> Tool:
    def search(text: str, query: Query, meter: Meter) -> Observation:
        if not text:
            raise ToolError("say what to search for.")
        passages = searcher.search(text, query.document, count, meter)
        return Observation("" if passages else "Nothing matches. Try other words.", passages)

    return Tool("search", prompt("tool_search"), search)
