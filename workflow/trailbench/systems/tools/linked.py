"""The forest's exact search and its links, for an agent that names documents and pages, and not nodes."""

from collections.abc import Set

from trailbench.indexes.forest.catalogue import Forest
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.records.forests import Passport
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool
from trailbench.systems.tools.arguments import find_pages
from trailbench.systems.tools.forest import (
    BUDGETS,
    MOST_COUNTED,
    MOST_SNIFFED,
    around_match,
    match_count_note,
    page_range,
    split_skip,
)
from trailbench.text.tokens import clip

MOST_LINKS = 20
_TITLE_TOKENS = 20
_SUMMARY_TOKENS = 20


def sniff_tool(components: Components) -> Tool:
    """Return the tool that finds exact text, in the scope or in the document that the argument starts with."""

    def sniff(argument: str, query: Query, meter: Meter) -> Observation:
        argument, skip = split_skip(argument)
        document = query.document
        text = argument
        name, colon, after_colon = argument.partition(":")
        if colon and name.strip() in components.library.in_scope(query.document):
            document = name.strip()
            text = after_colon

        scope = components.forest.scope(document)
        with meter.timing():
            # One more than is shown or counted tells whether there are more.
            hits = components.forest.containing(text, scope, MOST_SNIFFED + 1, skip)
            total = components.forest.count_containing(text, scope, MOST_COUNTED + 1)

        excerpts = []
        for _, passage, position in hits[:MOST_SNIFFED]:
            excerpt = around_match(passage.text, position, len(text))
            excerpts.append(Passage(passage.document, passage.page, f"… {excerpt} …"))
        note = match_count_note(total)
        if len(hits) > MOST_SNIFFED:
            note += f' For the rest, sniff "{argument} +{skip + MOST_SNIFFED}".'
        return Observation(note, excerpts)

    return Tool("sniff", prompt("tool_sniff_pages"), sniff, tokens=BUDGETS["sniff"])


def links_tool(components: Components) -> Tool:
    """Return the tool that lists the links from and to some pages of a document."""
    forest = components.forest

    def links(argument: str, query: Query, meter: Meter) -> Observation:
        document, starts = find_pages(components.library, argument or query.document or "", query)
        root = forest.scope(document)
        scope = forest.scope(query.document)
        nodes = _nodes_on_pages(forest, root, starts.keys())
        lines = []
        for node in nodes:
            lines += [_link_line("to", forest.node(link.target)) for link in forest.links(node, scope)]
        for node in nodes:
            lines += [_link_line("from", forest.node(link.source)) for link in forest.links(node, scope, inbound=True)]
        distinct_lines = list(dict.fromkeys(lines))
        return Observation("\n".join(distinct_lines[:MOST_LINKS]) or "It has no links. Search instead.")

    return Tool("links", prompt("tool_links"), links, tokens=BUDGETS["move"])


def _nodes_on_pages(forest: Forest, root: Passport, pages: Set[int]) -> list[Passport]:
    """Return the nodes of a document that cover any of the pages, shortest first."""
    nodes = [forest.node(node_id) for node_id in range(root.id, root.last + 1)]
    covering = [node for node in nodes if not pages.isdisjoint(range(node.start, node.end + 1))]
    return sorted(covering, key=lambda node: node.end - node.start)


def _link_line(direction: str, node: Passport) -> str:
    """Describe the node at a link's far end, with its pages written as `read` takes them."""
    title = clip(node.title, _TITLE_TOKENS)
    summary = clip(node.summary, _SUMMARY_TOKENS)
    return f'{direction} "{node.document}: {page_range(node)}" {title}: {summary}'
