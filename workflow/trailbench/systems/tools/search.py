"""The tool that searches, with any retriever, and how its results are shown."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from trailbench.documents.library import Library
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import is_contents
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError
from trailbench.text.terms import terms
from trailbench.text.tokens import clip

IN_FULL = 3
LEAD_TOKENS = 24
TITLE_TOKENS = 16
# A line with fewer words, such as a figure or a page's number, says nothing by itself.
FEWEST_WORDS = 2
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_OR_LINE = re.compile(r"(?<=[.!?])\s+(?=[^\W\d])|\n")


def search_tool(searcher: Searcher, count: int, library: Library | None = None) -> Tool:
    """With the `library`, a passage that is only part of its page says so, and a lead names its document's title."""

    def search(text: str, query: Query, meter: Meter) -> Observation:
        require_query(text)
        return results(searcher.search(text, query.document, count, meter), text, library)

    return Tool("search", prompt("tool_search"), search)


def require_query(text: str) -> None:
    if not text:
        raise ToolError("say what to search for.")


def results(found: Iterable[Passage], text: str, library: Library | None) -> Observation:
    """Return what a search for the text found: the first few passages whole, and a lead to each of the others."""
    ordered = sorted(dict.fromkeys(found), key=lambda each: is_contents(each.text))
    passages = [with_cuts_marked(each, library) for each in ordered]
    leads = dict(zip(passages, _leads(ordered, text, library), strict=True))
    return Observation("" if passages else "Nothing matches. Try other words.", passages, in_full=IN_FULL, leads=leads)


def with_cuts_marked(passage: Passage, library: Library | None) -> Passage:
    """Put an ellipsis on each side of the passage where its page goes on."""
    pages = _pages_of(passage, library)
    if not (passage.text and 0 < passage.page <= len(pages)):
        return passage
    before, found, after = pages[passage.page - 1].partition(passage.text)
    if not found:
        return passage
    opening = "… " if before.strip() else ""
    ending = " …" if after.strip() else ""
    return replace(passage, text=opening + passage.text + ending)


def _leads(passages: list[Passage], text: str, library: Library | None) -> list[str]:
    """Give each passage's title, and the line that has most of the query's terms that the other passages lack."""
    language = library.language if library else "english"
    asked, *of_passages = map(set, terms([text, *(each.text for each in passages)], language))
    holders = Counter(term for each in of_passages for term in each & asked)
    leads = []
    for passage in passages:
        title = _title(passage, library)
        lines = [
            line
            for line in _SENTENCE_OR_LINE.split(passage.text)
            if len(_WORD.findall(line)) >= FEWEST_WORDS
            and line.strip("# ") != title
            and not _is_running_line(line, passage, library)
        ]
        worths = [
            sum(1 / holders[term] for term in asked & holders.keys() & set(each)) for each in terms(lines, language)
        ]
        _, _, best = max(zip(worths, map(len, lines), lines, strict=True), default=(0, 0, passage.text))
        lead = clip(" ".join(best.split()), LEAD_TOKENS)
        leads.append(f"{clip(title, TITLE_TOKENS)}: {lead}" if title else lead)
    return leads


def _is_running_line(line: str, passage: Passage, library: Library | None) -> bool:
    """Say whether the pages on both sides have the line too, as they do a running header."""
    pages = _pages_of(passage, library)
    neighbours = pages[max(0, passage.page - 2) : passage.page - 1] + pages[passage.page : passage.page + 1]
    return bool(neighbours) and all(line.strip(" 0123456789") in page for page in neighbours)


def _title(passage: Passage, library: Library | None) -> str:
    return library.document(passage.document).title if library and _pages_of(passage, library) else ""


def _pages_of(passage: Passage, library: Library | None) -> list[str]:
    """A user's own searcher may give a passage of no known document."""
    return library.pages(passage.document) if library and passage.document in library.listed else []
