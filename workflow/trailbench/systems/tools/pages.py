"""The tool that reads pages, and the way in which tools' arguments name a document."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import groupby

from trailbench.documents.library import Library
from trailbench.documents.readers.registry import READABLE
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool, ToolError

MOST_BLANKS = 50
PAGE_TOKENS = 1000
_RANGE = re.compile(r"(\d{1,9})(?:@(\d{1,9})|\s*(?:-|–|to)\s*(\d{1,9}))?")
_PAGES = re.compile(
    rf"(?:^|[\s:,])(?:pages?|pp?\.?)?\s*(?P<pages>{_RANGE.pattern}(?:\s*(?:,|and)\s*{_RANGE.pattern})*)$"
)
_WRAPPING = " \t\n\"'`[]:,"


def reader(components: Components) -> Tool:
    return read_tool(components.library, components.settings.agent.observation_tokens)


def read_tool(library: Library, tokens: int | None = None) -> Tool:
    """It tells the agent of its limit, if given the `tokens` that a result may take."""

    def passages_of(request: str, query: Query) -> list[Passage]:
        document, starts = find_pages(library, request, query)
        return [
            Passage(document, number, library.passage(Page(document, number)).text[start:], start)
            for number, start in starts.items()
        ]

    def read(argument: str, query: Query, meter: Meter) -> Observation:
        requests = (
            [argument] if _named(library, argument, query) else list(filter(str.strip, re.split("[;\n]", argument)))
        )
        passages = [passage for request in requests or [""] for passage in passages_of(request, query)]
        blank = [str(passage.page) for passage in passages if not passage.text]

        def rest(left: Sequence[Passage]) -> str:
            groups = groupby(left, key=lambda passage: passage.document)
            asked = "; ".join(prefix(name, query) + _compact(list(each)) for name, each in groups)
            return f'For the rest, read "{asked}".'

        note = f"No text on page {', '.join(blank[:MOST_BLANKS])}." if blank else ""
        return Observation(note, [passage for passage in passages if passage.text], rest)

    limit = f" {prompt('tool_read_limit', pages=max(1, tokens // PAGE_TOKENS))}" if tokens else ""
    return Tool("read", prompt("tool_read") + limit, read)


def find_pages(library: Library, request: str, query: Query) -> tuple[str, dict[int, int]]:
    """The document that is asked for, and its pages, each with the character at which to start."""
    name = request.strip(_WRAPPING + ".")
    if whole := _named(library, name, query):
        return whole, dict.fromkeys(range(1, library.listed[whole].pages + 1), 0)
    if match := _PAGES.search(name):
        document = find_document(library, name[: match.start()], query)
        return document, _starts(library, document, match["pages"])
    if name and len(library.in_scope(query.document)) > 1:
        find_document(library, name, query)  # says which names are nearest
    raise ToolError(f'give page numbers, such as "{prefix("DOCUMENT", query)}5-7,12".')


def _named(library: Library, name: str, query: Query) -> str | None:
    """The document in scope that has this name. A bare number is a page, where there is one document to read."""
    documents = library.in_scope(query.document)
    if len(documents) == 1 and _PAGES.fullmatch(name):
        return None
    if name in library.listed:
        return name if name in documents else None
    # In any case, with its file's ending, or without its folders.
    name = name.casefold()
    names = {name, name.rpartition(".")[0] if name.endswith(READABLE) else name}
    found = [each for each in documents if each.casefold() in names]
    found = found or [each for each in documents if each.casefold().rpartition("/")[2] in names]
    return found[0] if len(found) == 1 else None


def prefix(document: str, query: Query) -> str:
    """How an argument names the document. With one document in scope, it need not."""
    return "" if query.document else f"{document}: "


def find_document(library: Library, name: str, query: Query) -> str:
    """The document in scope that `name` means. If there is only one, any name means that."""
    documents = library.in_scope(query.document)
    if len(documents) == 1:
        return documents[0]
    if name in documents:
        return name
    name = name.strip(_WRAPPING)
    if not name:
        raise ToolError('name the document first, as in "DOCUMENT: 5".')
    if document := _named(library, name, query):
        return document
    nearest = get_close_matches(name, documents, cutoff=0.4)
    raise ToolError(f'there is no document "{name[:100]}".' + (f" Nearest: {'; '.join(nearest)}" if nearest else ""))


def _starts(library: Library, document: str, pages: str) -> dict[int, int]:
    length = library.listed[document].pages
    starts: dict[int, int] = {}
    for first, offset, last in _RANGE.findall(pages):
        low, high = sorted((int(first), int(last or first)))
        if not 1 <= low <= length:
            raise ToolError(f"{document} has pages 1 to {length}.")
        starts |= dict.fromkeys(range(low, min(high, length) + 1), int(offset or 0))
    return starts


def _compact(passages: Sequence[Passage]) -> str:
    """The argument that reads these passages."""
    parts: list[list[str]] = []
    for before, passage in zip([None, *passages], passages, strict=False):
        if passage.start:
            parts.append([f"{passage.page}@{passage.start}"])
        elif before and not before.start and before.page + 1 == passage.page:
            parts[-1][1:] = [str(passage.page)]
        else:
            parts.append([str(passage.page)])
    return ",".join("-".join(part) for part in parts)
