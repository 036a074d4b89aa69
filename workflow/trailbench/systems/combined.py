"""An agent with the combined search, the tree and the forest's links: the one to ship."""

from dataclasses import dataclass

from trailbench.indexes.combined.scout import CombinedScout
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.systems import combined_scout
from trailbench.systems.base.system import Agent, Bench, Tool
from trailbench.systems.tools import tree
from trailbench.systems.tools.linked import links_tool, sniff_tool
from trailbench.systems.tools.search import search_tool


@dataclass(frozen=True)
class _BestChunks:
    scout: CombinedScout

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        return [chunk for _, chunk in self.scout.rank(text, document, meter)[:count]]


def tools(bench: Bench) -> list[Tool]:
    """All of them name documents and pages, so that a section's number means one thing."""
    search = search_tool(_BestChunks(combined_scout.searcher(bench)), bench.settings.search.top_k, bench.library)
    of_tree = [tool for tool in tree.tools(bench) if tool.name != "find"]
    return [search, *of_tree, sniff_tool(bench), links_tool(bench)]


def briefing(bench: Bench, query: Query, tokens: int) -> str:
    """Of a corpus, `search` chooses the document."""
    return tree.briefing(bench, query, tokens) if len(bench.library.in_scope(query.document)) == 1 else ""


SYSTEM = Agent(tools, briefing, needs=combined_scout.SYSTEM.needs)
