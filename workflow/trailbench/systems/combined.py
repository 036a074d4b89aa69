"""An agent that starts from what the combined search finds, and can then search, walk the tree and follow links."""

from dataclasses import replace

from trailbench.indexes.combined.scout import Found
from trailbench.indexes.search.whole_tables import with_whole_tables
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.resources import prompt
from trailbench.systems import combined_scout
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import Agent, Components, Observation, Tool
from trailbench.systems.tools import tree
from trailbench.systems.tools.linked import links_tool, sniff_tool
from trailbench.systems.tools.search import require_query, results, with_cuts_marked
from trailbench.text.tokens import count_tokens

MOST_FIRST_PASSAGES = 40
# The best page is given whole if it takes no more than this share of the first prompt's room.
WHOLE_PAGE_SHARE = 0.3


class _Search:
    """The combined search, as a tool and as the first prompt's passages. Of each page it gives the best chunk."""

    def __init__(self, components: Components) -> None:
        self._scout = combined_scout.searcher(components)
        self._library = components.library
        self._settings = components.settings

    def run(self, text: str, query: Query, meter: Meter) -> Observation:
        require_query(text)
        found = self._scout.rank(text, query.document, self._settings.search.top_k, meter)
        passages = with_whole_tables((each.chunk for each in found), self._library)
        return replace(results(passages, text, self._library), remarks=_links_followed(found))

    def first_passages(self, query: Query, tokens: int, meter: Meter) -> Observation:
        """Return as many of the best passages for the question as fit whole."""
        count = self._settings.reading.passages or MOST_FIRST_PASSAGES
        found = self._scout.rank(query.text, query.document, count, meter)
        ranked = list(with_whole_tables((each.chunk for each in found), self._library))
        for best in found[:1]:
            page = self._library.passage(best.page)
            if count_tokens(page.text) <= WHOLE_PAGE_SHARE * tokens:
                ranked[0] = page

        given = Observation(prompt("agent_first_passages"), remarks=_links_followed(found))
        for passage in ranked:
            more: list[Passage] = [*given.passages, with_cuts_marked(passage, self._library)]
            if not show(replace(given, passages=more), tokens).cut:
                given = replace(given, passages=more)
        return given


def _links_followed(found: list[Found]) -> dict[Page, str]:
    return {each.page: f"Reached {each.reached}." for each in found if each.reached}


def tools(components: Components) -> list[Tool]:
    """All of them name documents and pages, so that a section's number means one thing."""
    search = _Search(components)
    of_tree = [tool for tool in tree.tools(components) if tool.name != "find"]
    search_tool = Tool("search", prompt("tool_search"), search.run, first_passages=search.first_passages)
    return [search_tool, *of_tree, sniff_tool(components), links_tool(components)]


def briefing(components: Components, query: Query, tokens: int) -> str:
    """The agent opens the tree if it needs to, unless the config asks for all of it at the start."""
    wanted = components.settings.tree.structure == "whole" and len(components.library.in_scope(query.document)) == 1
    return tree.briefing(components, query, tokens) if wanted else ""


SYSTEM = Agent(tools, briefing, starts_with_passages=True, needs=combined_scout.SYSTEM.needs)
