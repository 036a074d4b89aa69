"""The forest's words and links for an agent that goes by documents and pages, and not by nodes."""

from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.records.forests import Passport
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool
from trailbench.systems.tools.excerpts import widen
from trailbench.systems.tools.forest import AROUND, BUDGETS, MOST_COUNTED, SNIFFED, matches, with_skip
from trailbench.systems.tools.pages import find_pages
from trailbench.text.tokens import clip

MOST_LINKS = 20


def sniff_tool(components: Components) -> Tool:
    def sniff(argument: str, query: Query, meter: Meter) -> Observation:
        argument, skip = with_skip(argument)
        name, colon, rest = argument.partition(":")
        named = colon and name.strip() in components.library.in_scope(query.document)
        scope, text = components.forest.scope(name.strip() if named else query.document), rest if named else argument
        with meter.timing():
            found = components.forest.containing(text, scope, SNIFFED + 1, skip)
            total = components.forest.count_containing(text, scope, MOST_COUNTED + 1)
        excerpts = [
            Passage(each.document, each.page, f"… {each.text[slice(*widen(each.text, at, at + len(text), AROUND))]} …")
            for _, each, at in found[:SNIFFED]
        ]
        more = f' For the rest, sniff "{argument} +{skip + SNIFFED}".' * (len(found) > SNIFFED)
        return Observation(matches(total) + more, excerpts)

    return Tool("sniff", prompt("tool_sniff_pages"), sniff, tokens=BUDGETS["sniff"])


def links_tool(components: Components) -> Tool:
    forest = components.forest

    def line(way: str, node: Passport) -> str:
        pages = f"{node.start}" + f"-{node.end}" * (node.end > node.start)
        return f'{way} "{node.document}: {pages}" {clip(node.title, 20)}: {clip(node.summary, 20)}'

    def links(argument: str, query: Query, meter: Meter) -> Observation:
        document, pages = find_pages(components.library, argument or query.document or "", query)
        root, scope = forest.scope(document), forest.scope(query.document)
        nodes = [
            each
            for each in map(forest.node, range(root.id, root.last + 1))
            if not pages.keys().isdisjoint(range(each.start, each.end + 1))
        ]
        nodes.sort(key=lambda node: node.end - node.start)
        lines = [line("to", forest.node(link.target)) for node in nodes for link in forest.links(node, scope)]
        lines += [
            line("from", forest.node(link.source)) for node in nodes for link in forest.links(node, scope, inbound=True)
        ]
        return Observation("\n".join(list(dict.fromkeys(lines))[:MOST_LINKS]) or "It has no links. Search instead.")

    return Tool("links", prompt("tool_links"), links, tokens=BUDGETS["move"])
