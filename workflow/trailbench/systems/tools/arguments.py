"""How a tool's argument names a document and its pages, as in "report: 5-7,12"."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from trailbench.documents.library import Library
from trailbench.documents.readers.registry import READABLE
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.systems.base.system import ToolError

# A page, a page from a given character on, or a range of pages: "5", "5@1200" or "5-7".
_RANGE = re.compile(r"(\d{1,9})(?:@(\d{1,9})|\s*(?:-|–|to)\s*(\d{1,9}))?")
# A list of those at the end of an argument: ": pages 5-7, 12 and 20".
_PAGES = re.compile(
    rf"(?:^|[\s:,])(?:pages?|pp?\.?)?\s*(?P<pages>{_RANGE.pattern}(?:\s*(?:,|and)\s*{_RANGE.pattern})*)$"
)
# What a model may put around a name.
_WRAPPING = " \t\n\"'`[]:,"
_WORD = re.compile(r"[^\W_]+")
_ANY_DOCUMENT = ("the", "this", "document", "doc", "file", "read", "page", "pages", "p", *(end[1:] for end in READABLE))
_LEAST_SIMILARITY = 0.4
_LONGEST_ECHOED_NAME = 100


def find_pages(library: Library, request: str, query: Query) -> tuple[str, dict[int, int]]:
    """Return the document that is asked for, and its pages, each with the character at which to start."""
    request = request.strip(_WRAPPING + ".")
    document = match_document(library, request, query)
    if document:
        every_page = range(1, library.listed[document].pages + 1)
        return document, dict.fromkeys(every_page, 0)
    match = _PAGES.search(request)
    if match:
        document = find_document(library, request[: match.start()], query)
        return document, _page_starts(library, document, match["pages"])
    if request and len(library.in_scope(query.document)) > 1:
        find_document(library, request, query)  # for its error, which says which names are nearest
    raise ToolError(f'give page numbers, such as "{document_prefix("DOCUMENT", query)}5-7,12".')


def find_document(library: Library, name: str, query: Query) -> str:
    """Return the document in scope that `name` means, or raise `ToolError`. If only one is, it need not be named."""
    documents = library.in_scope(query.document)
    if len(documents) == 1 and _could_mean(name, documents[0]):
        return documents[0]
    if name in documents:
        return name
    name = name.strip(_WRAPPING)
    if not name:
        raise ToolError('name the document first, as in "DOCUMENT: 5".')
    document = match_document(library, name, query)
    if document:
        return document
    message = f'there is no document "{name[:_LONGEST_ECHOED_NAME]}".'
    nearest = get_close_matches(name, documents, cutoff=_LEAST_SIMILARITY)
    if nearest:
        message += f" Nearest: {'; '.join(nearest)}"
    raise ToolError(message)


def _could_mean(name: str, document: str) -> bool:
    """Say whether a name has no word but those of a document's id, and those that stand for any document."""
    return set(_WORD.findall(name.casefold())) <= {*_WORD.findall(document.casefold()), *_ANY_DOCUMENT}


def match_document(library: Library, name: str, query: Query) -> str | None:
    """Return the one document in scope that has this name, or None.

    The name may be in any case, have its file's ending, or lack its folders.
    If only one document is in scope, a bare number is a page and not a name.
    """
    documents = library.in_scope(query.document)
    if len(documents) == 1 and _PAGES.fullmatch(name):
        return None
    if name in library.listed:
        return name if name in documents else None
    name = name.casefold()
    spellings = {name}
    if name.endswith(READABLE):
        stem, _, _ = name.rpartition(".")
        spellings.add(stem)
    matching = [document for document in documents if document.casefold() in spellings]
    if not matching:
        matching = [document for document in documents if _without_folders(document.casefold()) in spellings]
    return matching[0] if len(matching) == 1 else None


def document_prefix(document: str, query: Query) -> str:
    """Return the start of an argument that names the document. A question about one document needs none."""
    return "" if query.document else f"{document}: "


def pages_argument(passages: Sequence[Passage]) -> str:
    """Return the argument that reads these passages of one document, such as "4@1200,5-7,12"."""
    runs: list[list[Passage]] = []
    for passage in passages:
        if runs and _are_adjacent_pages(runs[-1][-1], passage):
            runs[-1].append(passage)
        else:
            runs.append([passage])

    parts = []
    for first, *following in runs:
        if first.start:
            parts.append(f"{first.page}@{first.start}")
        elif following:
            parts.append(f"{first.page}-{following[-1].page}")
        else:
            parts.append(str(first.page))
    return ",".join(parts)


def _are_adjacent_pages(first: Passage, second: Passage) -> bool:
    """Say whether both passages start at the top of their pages, and the second's page follows the first's."""
    return not first.start and not second.start and first.page + 1 == second.page


def _without_folders(document: str) -> str:
    _, _, name = document.rpartition("/")
    return name


def _page_starts(library: Library, document: str, pages: str) -> dict[int, int]:
    """Return each page in a list such as "4@1200,5-7", with the character at which to start reading it."""
    length = library.listed[document].pages
    starts: dict[int, int] = {}
    for first, offset, last in _RANGE.findall(pages):
        low, high = sorted((int(first), int(last or first)))
        if not 1 <= low <= length:
            raise ToolError(f"{document} has pages 1 to {length}.")
        for page in range(low, min(high, length) + 1):
            starts[page] = int(offset or 0)
    return starts
