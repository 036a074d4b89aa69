"""An agent that starts from what the combined search finds, and can then search, walk the tree and follow links."""

from dataclasses import replace

from trailbench.indexes.combined.scout import Found
from trailbench.indexes.search.whole_tables import with_whole_tables
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.resources import prompt
from trailbench.systems import combined_scout
from trailbench.systems.base.conversation_search import search_in_conversation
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
    """The combined search, as a tool and as the first prompt's passages. It gives the best chunk of each page."""

    def __init__(self, components: Components) -> None:
        self._scout = combined_scout.searcher(components)
        self._library = components.library
        self._settings = components.settings

    def run(self, text: str, query: Query, meter: Meter) -> Observation:
        """Search for the agent's text, and say which results were reached by a link."""
        require_query(text)
        hits = self._scout.rank(text, query.document, self._settings.search.top_k, meter)
        observation = results(self._passages_of(hits), text, self._library)
        return replace(observation, remarks=_links_followed(hits))

    def first_passages(self, query: Query, tokens: int, meter: Meter) -> Observation:
        """Return as many of the best passages for the question as fit whole."""
        count = self._settings.reading.passages or MOST_FIRST_PASSAGES

        found: dict[Passage, Found] = {}

        def search(text: str, most: int) -> list[Passage]:
            ranking = {
                self._library.passage(hit.page): hit for hit in self._scout.rank(text, query.document, most, meter)
            }
            found.update(ranking)
            return list(ranking)

        hits = [found[page] for page in search_in_conversation(search, query, count, self._library.language)]
        ranked = self._passages_of(hits)
        if hits:
            best_page = self._library.passage(hits[0].page)
            if count_tokens(best_page.text) <= WHOLE_PAGE_SHARE * tokens:
                ranked[0] = best_page

        given = Observation(prompt("agent_first_passages"), remarks=_links_followed(hits))
        for passage in ranked:
            extended = replace(given, passages=[*given.passages, with_cuts_marked(passage, self._library)])
            if not show(extended, tokens).cut:
                given = extended
        return given

    def _passages_of(self, hits: list[Found]) -> list[Passage]:
        """Return the best chunk of each page, with its tables kept whole."""
        return list(with_whole_tables((hit.chunk for hit in hits), self._library))


def _links_followed(hits: list[Found]) -> dict[Page, str]:
    """Return a remark for each page that a link or a name led to."""
    return {hit.page: f"Reached {hit.reached}." for hit in hits if hit.reached}


def tools(components: Components) -> list[Tool]:
    """Return the agent's tools. They name documents and pages, not nodes, so a section's number means one thing."""
    search = _Search(components)
    tree_tools = [tool for tool in tree.tools(components) if tool.name != "find"]
    search_tool = Tool("search", prompt("tool_search"), search.run, first_passages=search.first_passages)
    return [search_tool, *tree_tools, sniff_tool(components), links_tool(components)]


def briefing(components: Components, query: Query, tokens: int) -> str:
    """Return the whole tree if the config asks for it and one document is in scope, and else nothing.

    An agent that is not shown the tree opens it when it needs to.
    """
    if components.settings.tree.structure == "whole" and len(components.library.in_scope(query.document)) == 1:
        return tree.briefing(components, query, tokens)
    return ""


SYSTEM = Agent(tools, briefing, starts_with_passages=True, needs=combined_scout.SYSTEM.needs)
