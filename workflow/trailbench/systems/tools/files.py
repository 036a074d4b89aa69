"""Tools that need no index: listing files, and searching for literal text."""

import re
from collections.abc import Iterable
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
    documents = library.in_scope(query.document)
    words = text.casefold().split()
    matching = [name for name in documents if all(word in name.casefold() for word in words)] or documents
    lines = [f"{name} ({library.listed[name].pages} pages)" for name in matching[:MOST_FILES]]
    if len(matching) > MOST_FILES:
        lines.append(f"And {len(matching) - MOST_FILES} more. Give part of a name to see them.")
    return Observation("\n".join(lines))


def grep(library: Library, argument: str, query: Query, meter: Meter) -> Observation:
    name, colon, rest = argument.partition(":")
    named = colon and rest.strip() and name.strip() in library.in_scope(query.document)
    document, text = (name.strip(), rest) if named else (query.document, argument)
    if not (words := text.strip().strip("\"'").split()):
        raise ToolError("say what text to look for.")
    pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
    with meter.timing():
        pages = [page for page in library.passages(document) if pattern.search(page.text)]
        excerpts = [_excerpt(page, pattern) for page in pages[:MOST_PAGES_SHOWN]]
    if not pages:
        return Observation("No page has that exact text. Try fewer words, or other words.")
    return Observation(f"Matching pages: {len(pages)}.{_unshown(pages[MOST_PAGES_SHOWN:])}", excerpts)


def _excerpt(page: Passage, pattern: re.Pattern[str]) -> Passage:
    parts: list[str] = []
    end = 0
    while len(parts) < MATCHES_A_PAGE and (match := pattern.search(page.text, end)):
        start, reach = widen(page.text, *match.span(), CHARACTERS_AROUND)
        parts.append(page.text[max(start, end) : reach])
        end = reach
    return Passage(page.document, page.page, " … ".join(parts))


def _unshown(pages: list[Passage]) -> str:
    if not pages:
        return ""
    by_document: dict[str, list[int]] = {}
    for page in pages:
        by_document.setdefault(page.document, []).append(page.page)
    if len(pages) <= MOST_PAGES_NAMED or len(by_document) == 1:
        places = (f"{name}: {_first(map(str, numbers), ',')}" for name, numbers in by_document.items())
    else:
        places = (f"{name} ({len(numbers)} pages)" for name, numbers in by_document.items())
    return f" The first {MOST_PAGES_SHOWN} are below. The others are in {_first(places, '; ')}."


def _first(items: Iterable[str], separator: str) -> str:
    listed = list(items)
    return separator.join(listed[:MOST_PAGES_NAMED]) + (" and more" if len(listed) > MOST_PAGES_NAMED else "")


def tools(components: Components) -> list[Tool]:
    return [
        Tool("list", prompt("tool_list"), partial(list_files, components.library)),
        Tool("grep", prompt("tool_grep"), partial(grep, components.library)),
        reader(components),
    ]
