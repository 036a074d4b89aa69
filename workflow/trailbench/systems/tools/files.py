"""Tools that need no index: listing files, and searching for literal text."""

import re
from functools import partial

from trailbench.documents.library import Library
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool, ToolError
from trailbench.systems.tools.excerpts import widen
from trailbench.systems.tools.pages import reader

MOST_FILES = 100
MOST_PAGES_SHOWN = 12
MOST_PAGES_NAMED = 60
MATCHES_A_PAGE = 2
CHARACTERS_AROUND = 100


def list_files(library: Library, text: str, query: Query, meter: Meter) -> Observation:
    """List the documents in scope whose names have all the words of the text, or every document if none does."""
    documents = library.in_scope(query.document)
    words = text.casefold().split()
    matching = [name for name in documents if all(word in name.casefold() for word in words)]
    names = matching or documents
    lines = [f"{name} ({library.listed[name].pages} pages)" for name in names[:MOST_FILES]]
    if len(names) > MOST_FILES:
        lines.append(f"And {len(names) - MOST_FILES} more. Give part of a name to see them.")
    return Observation("\n".join(lines))


def grep(library: Library, argument: str, query: Query, meter: Meter) -> Observation:
    """Show the pages that have the text, in any case and spacing. "DOCUMENT: text" searches one document."""
    document = query.document
    text = argument
    name, _, after_colon = argument.partition(":")
    if after_colon.strip() and name.strip() in library.in_scope(query.document):
        document = name.strip()
        text = after_colon
    words = text.strip().strip("\"'").split()
    if not words:
        raise ToolError("say what text to look for.")
    pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
    with meter.timing():
        pages = [page for page in library.passages(document) if pattern.search(page.text)]
        excerpts = [_excerpt(page, pattern) for page in pages[:MOST_PAGES_SHOWN]]
    if not pages:
        return Observation("No page has that exact text. Try fewer words, or other words.")
    return Observation(f"Matching pages: {len(pages)}.{_unshown(pages[MOST_PAGES_SHOWN:])}", excerpts)


def _excerpt(page: Passage, pattern: re.Pattern[str]) -> Passage:
    """Return the text around the first few matches on a page, with none of it repeated."""
    parts = []
    shown_up_to = 0
    for _ in range(MATCHES_A_PAGE):
        match = pattern.search(page.text, shown_up_to)
        if not match:
            break
        start, end = widen(page.text, match.start(), match.end(), CHARACTERS_AROUND)
        parts.append(page.text[max(start, shown_up_to) : end])
        shown_up_to = end
    return Passage(page.document, page.page, " … ".join(parts))


def _unshown(pages: list[Passage]) -> str:
    """Say where the matching pages that are not shown lie: by number, or as a count a document if there are many."""
    if not pages:
        return ""
    numbers_by_document: dict[str, list[str]] = {}
    for page in pages:
        numbers_by_document.setdefault(page.document, []).append(str(page.page))
    if len(pages) <= MOST_PAGES_NAMED or len(numbers_by_document) == 1:
        locations = [f"{name}: {_join_first(numbers, ',')}" for name, numbers in numbers_by_document.items()]
    else:
        locations = [f"{name} ({len(numbers)} pages)" for name, numbers in numbers_by_document.items()]
    return f" The first {MOST_PAGES_SHOWN} are below. The others are in {_join_first(locations, '; ')}."


def _join_first(items: list[str], separator: str) -> str:
    """Join the first `MOST_PAGES_NAMED` items, and say so if there are more."""
    text = separator.join(items[:MOST_PAGES_NAMED])
    if len(items) > MOST_PAGES_NAMED:
        text += " and more"
    return text


def tools(components: Components) -> list[Tool]:
    """Return the tools that list files, search for literal text and read pages."""
    return [
        Tool("list", prompt("tool_list"), partial(list_files, components.library)),
        Tool("grep", prompt("tool_grep"), partial(grep, components.library)),
        reader(components),
    ]
