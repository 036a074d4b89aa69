"""The tool that reads pages."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from trailbench.documents.library import Library
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool
from trailbench.systems.tools.arguments import document_prefix, find_pages, match_document, pages_argument

MOST_BLANKS_NAMED = 50
# The size of a typical page, for telling an agent how many it can read at once.
PAGE_TOKENS = 1000


def reader(components: Components) -> Tool:
    """Return the `read` tool for a system's documents and settings."""
    return read_tool(components.library, components.settings.agent.observation_tokens)


def read_tool(library: Library, tokens: int | None = None) -> Tool:
    """Return the `read` tool. Given the `tokens` that a result may take, its description says how many pages fit."""
    description = prompt("tool_read")
    if tokens:
        description += " " + prompt("tool_read_limit", pages=max(1, tokens // PAGE_TOKENS))
    return Tool("read", description, partial(_read, library))


def _read(library: Library, argument: str, query: Query, meter: Meter) -> Observation:
    """Return the text of the pages that the argument names, with a note of those that have none."""
    passages = []
    for request in _split_requests(library, argument, query):
        document, starts = find_pages(library, request, query)
        for number, start in starts.items():
            page = library.passage(Page(document, number))
            passages.append(Passage(document, number, page.text[start:], start))

    blank_pages = [str(passage.page) for passage in passages if not passage.text]
    note = f"No text on page {', '.join(blank_pages[:MOST_BLANKS_NAMED])}." if blank_pages else ""
    with_text = [passage for passage in passages if passage.text]
    return Observation(note, with_text, partial(_how_to_read, query))


def _split_requests(library: Library, argument: str, query: Query) -> list[str]:
    """Split an argument at semicolons and line breaks, unless the whole of it is a document's name."""
    if match_document(library, argument, query):
        return [argument]
    requests = [request for request in re.split("[;\n]", argument) if request.strip()]
    return requests or [""]  # an empty request gets the error that says what to give


def _how_to_read(query: Query, left_out: Sequence[Passage]) -> str:
    """Tell the agent which argument reads the passages that did not fit."""
    requests = []
    for document, passages in groupby(left_out, key=lambda passage: passage.document):
        requests.append(document_prefix(document, query) + pages_argument(list(passages)))
    return f'For the rest, read "{"; ".join(requests)}".'
