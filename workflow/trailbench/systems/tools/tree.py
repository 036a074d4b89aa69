"""The tree's tools, and what an agent is shown of it at the start."""

import re
from functools import partial

from trailbench.indexes.tree.view import View
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool, ToolError
from trailbench.systems.tools.arguments import document_prefix, find_document
from trailbench.systems.tools.pages import reader
from trailbench.text.tokens import count_tokens

TOP_TOKENS = 800
OPEN_TOKENS = 900
LISTING_TOKENS = 1300
MOST_DOCUMENTS_LISTED = 100
MOST_DOCUMENTS_FOUND = 10
# A section's number, and perhaps how many of its children to skip: "#3" or "#3+20".
# The "#" may be missing if no words follow, so "3" is a number and "3 Risks" is a title.
_NUMBER = re.compile(r"\W*?(?:#|(?=\d+(?:\+\d+)?\W*$))(\d{1,6})(?:\+(\d{1,6}))?")


def briefing(components: Components, query: Query, tokens: int) -> str:
    """Return what the agent sees at the start: the top of one document's tree, or a list or count of the documents.

    If `tree.structure` is `whole`, return every tree in scope, whatever its size.
    """
    documents = components.library.in_scope(query.document)
    if components.settings.tree.structure == "whole":
        return "\n\n".join(_whole_tree(components, document) for document in documents)
    if len(documents) == 1:
        return _top_of_tree(components, documents[0], query, min(tokens, TOP_TOKENS))
    listing = "\n".join(map(components.catalogue.entry, documents[:MOST_DOCUMENTS_LISTED]))
    if len(documents) <= MOST_DOCUMENTS_LISTED and count_tokens(listing) <= min(tokens, LISTING_TOKENS):
        return prompt("tree_documents", documents=listing)
    return prompt("tree_many_documents", count=len(documents))


def open_section(components: Components, argument: str, query: Query, meter: Meter) -> Observation:
    """Show the children of the section that the argument names by number or by title, or else the tree's top."""
    tokens = min(components.settings.agent.observation_tokens, OPEN_TOKENS)
    document, section = _document_and_section(components, argument, query)
    if not section:
        return Observation(_top_of_tree(components, document, query, min(tokens, TOP_TOKENS)))
    prefix = document_prefix(document, query)
    view = View(components.trees.of(document), prefix)

    match = _NUMBER.match(section)
    if match:
        number, skip = map(int, match.groups(default="0"))
        if number > len(view.nodes):
            raise ToolError(f"{document} has sections #1 to #{len(view.nodes)}. To see a page, use read.")
        numbered = view.nodes[number - 1] if number else None  # "#0" is the whole document
        return Observation(view.opened(numbered, tokens, skip))

    words = _words(section)
    for node in view.nodes:
        if words and _words(node.title)[: len(words)] == words:
            return Observation(view.opened(node, tokens))
    raise ToolError(f'give a section\'s number, such as "{prefix}#3".')


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _document_and_section(components: Components, argument: str, query: Query) -> tuple[str, str]:
    """Split an argument such as "report: #3" into the document that it means and the text that names a section."""
    documents = components.library.in_scope(query.document)
    if argument in documents:
        return argument, ""
    name, section = re.split(r":|(?=#)|$", argument, maxsplit=1)
    if len(documents) == 1 and name.strip() != documents[0]:
        return documents[0], argument
    return find_document(components.library, name, query), section.strip()


def find_documents(components: Components, text: str, query: Query, meter: Meter) -> Observation:
    """List the documents whose entries in the catalogue best match the text."""
    catalogue = components.catalogue
    with meter.timing():
        documents = [query.document] if query.document else list(catalogue.find(text))[:MOST_DOCUMENTS_FOUND]
    return Observation("\n".join(map(catalogue.entry, documents)) or "No document matches. Try other words.")


def _whole_tree(components: Components, document: str) -> str:
    return _with_heading(components, document, View(components.trees.of(document)).whole())


def _top_of_tree(components: Components, document: str, query: Query, tokens: int) -> str:
    """Return as much of the top of a document's tree as fits in `tokens`, with its heading."""
    view = View(components.trees.of(document), document_prefix(document, query))
    heading_tokens = count_tokens(_with_heading(components, document, ""))
    return _with_heading(components, document, view.top(tokens - heading_tokens))


def _with_heading(components: Components, document: str, tree: str) -> str:
    """Put the document's name and length above the text of its tree."""
    return prompt("tree_contents", document=document, pages=components.library.listed[document].pages, tree=tree)


def tools(components: Components) -> list[Tool]:
    """Return the tools that open a section, find a document and read pages."""
    return [
        Tool("open", prompt("tool_open"), partial(open_section, components)),
        Tool(
            "find",
            prompt("tool_find"),
            partial(find_documents, components),
            offered=lambda query: query.document is None,
        ),
        reader(components),
    ]
