"""The tree's tools, and what an agent is shown of it at the start."""

import re

from trailbench.indexes.tree.view import View
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool, ToolError
from trailbench.systems.tools.pages import find_document, prefix, reader
from trailbench.text.tokens import count_tokens

TOP_TOKENS = 800
OPEN_TOKENS = 900
LISTING_TOKENS = 1300
DOCUMENTS_FOUND = 10
_NUMBER = re.compile(r"\W*?(?:#|(?=\d+(?:\+\d+)?\W*$))(\d{1,6})(?:\+(\d{1,6}))?")


def briefing(components: Components, query: Query, tokens: int) -> str:
    documents = components.library.in_scope(query.document)
    if components.settings.tree.structure == "whole":
        return "\n\n".join(_contents(components, name, View(components.trees.of(name)).whole()) for name in documents)
    if len(documents) == 1:
        return _top(components, documents[0], query, min(tokens, TOP_TOKENS))
    listing = "\n".join(map(components.catalogue.entry, documents[:100]))
    if len(documents) <= 100 and count_tokens(listing) <= min(tokens, LISTING_TOKENS):
        return prompt("tree_documents", documents=listing)
    return prompt("tree_many_documents", count=len(documents))


def open_section(components: Components, argument: str, query: Query, meter: Meter) -> Observation:
    tokens = min(components.settings.agent.observation_tokens, OPEN_TOKENS)
    document, section = _parts(components, argument, query)
    if not section:
        return Observation(_top(components, document, query, min(tokens, TOP_TOKENS)))
    view = View(components.trees.of(document), prefix(document, query))
    if match := _NUMBER.match(section):
        if int(match[1]) > len(view.nodes):
            raise ToolError(f"{document} has sections #1 to #{len(view.nodes)}. To see a page, use read.")
        return Observation(
            view.opened(view.nodes[int(match[1]) - 1] if int(match[1]) else None, tokens, int(match[2] or 0))
        )
    words = re.findall(r"\w+", section.casefold())
    titled = [node for node in view.nodes if re.findall(r"\w+", node.title.casefold())[: len(words)] == words]
    if not (words and titled):
        raise ToolError(f'give a section\'s number, such as "{prefix(document, query)}#3".')
    return Observation(view.opened(titled[0], tokens))


def _parts(components: Components, argument: str, query: Query) -> tuple[str, str]:
    """The document that an argument means, and what it says of the section."""
    documents = components.library.in_scope(query.document)
    if argument in documents:
        return argument, ""
    name, section = re.split(r":|(?=#)|$", argument, maxsplit=1)
    if len(documents) == 1 and name.strip() != documents[0]:
        return documents[0], argument
    return find_document(components.library, name, query), section.strip()


def find_documents(components: Components, text: str, query: Query, meter: Meter) -> Observation:
    catalogue = components.catalogue
    with meter.timing():
        found = [query.document] if query.document else list(catalogue.find(text))[:DOCUMENTS_FOUND]
    return Observation("\n".join(map(catalogue.entry, found)) or "No document matches. Try other words.")


def _top(components: Components, document: str, query: Query, tokens: int) -> str:
    view, tokens = (
        View(components.trees.of(document), prefix(document, query)),
        tokens - count_tokens(_contents(components, document, "")),
    )
    return _contents(components, document, view.top(tokens))


def _contents(components: Components, document: str, tree: str) -> str:
    return prompt("tree_contents", document=document, pages=components.library.listed[document].pages, tree=tree)


def tools(components: Components) -> list[Tool]:
    return [
        Tool("open", prompt("tool_open"), lambda *call: open_section(components, *call)),
        Tool(
            "find",
            prompt("tool_find"),
            lambda *call: find_documents(components, *call),
            offered=lambda query: query.document is None,
        ),
        reader(components),
    ]
