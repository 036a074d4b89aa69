"""The tool that searches, with any retriever, and how its results are shown."""

import math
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
from trailbench.text.languages import Language
from trailbench.text.terms import terms
from trailbench.text.tokens import clip

# A search shows this many passages whole. Each of the others gets a lead: its document's title and its best line.
IN_FULL = 3
LEAD_TOKENS = 24
TITLE_TOKENS = 16
# A line with fewer words, such as a figure or a page's number, says nothing by itself.
FEWEST_WORDS = 2
_WORD = re.compile(r"[^\W\d_]{2,}")
# A line break, or the space after a sentence if a letter follows: "It rose. Then", but not "No. 5".
_SENTENCE_OR_LINE = re.compile(r"(?<=[.!?])\s+(?=[^\W\d])|\n")


def search_tool(searcher: Searcher, count: int, library: Library | None = None) -> Tool:
    """Return the `search` tool, which asks the searcher for `count` passages.

    Given the `library`, a passage that is only part of its page says so, and a lead names its document's title.
    """

    def search(text: str, query: Query, meter: Meter) -> Observation:
        require_query(text)
        return results(searcher.search(text, query.document, count, meter), text, library)

    return Tool("search", prompt("tool_search"), search)


def require_query(text: str) -> None:
    """Raise `ToolError` if there is no text to search for."""
    if not text:
        raise ToolError("say what to search for.")


def results(ranked: Iterable[Passage], text: str, library: Library | None) -> Observation:
    """Return what a search for the text found: the first few passages whole, and a lead to each of the others."""
    distinct = dict.fromkeys(ranked)
    contents_last = sorted(distinct, key=lambda passage: is_contents(passage.text))
    passages = [with_cuts_marked(passage, library) for passage in contents_last]
    leads = dict(zip(passages, _leads(contents_last, text, library), strict=True))
    note = "" if passages else "Nothing matches. Try other words."
    return Observation(note, passages, in_full=IN_FULL, leads=leads)


def with_cuts_marked(passage: Passage, library: Library | None) -> Passage:
    """Put an ellipsis on each side of the passage where its page goes on."""
    pages = _pages_of(passage, library)
    if not (passage.text and 0 < passage.page <= len(pages)):
        return passage
    before, match, after = pages[passage.page - 1].partition(passage.text)
    if not match:
        return passage
    opening = "… " if before.strip() else ""
    ending = " …" if after.strip() else ""
    return replace(passage, text=opening + passage.text + ending)


def _leads(passages: list[Passage], text: str, library: Library | None) -> list[str]:
    """Give each passage's title, and the line that has most of the query's terms that the other passages lack."""
    language = library.language if library else "english"
    passage_texts = [passage.text for passage in passages]
    query_terms, *terms_by_passage = map(set, terms([text, *passage_texts], language))
    passages_with_term = Counter[str]()
    for passage_terms in terms_by_passage:
        passages_with_term.update(passage_terms & query_terms)

    leads = []
    for passage in passages:
        title = _title(passage, library)
        lines = _candidate_lines(passage, title, library)
        best_line = _best_line(lines, query_terms, passages_with_term, language) if lines else passage.text
        lead = clip(" ".join(best_line.split()), LEAD_TOKENS)
        leads.append(f"{clip(title, TITLE_TOKENS)}: {lead}" if title else lead)
    return leads


def _candidate_lines(passage: Passage, title: str, library: Library | None) -> list[str]:
    """Return the passage's lines and sentences, without the very short ones, the title and running headers."""
    lines = []
    for line in _SENTENCE_OR_LINE.split(passage.text):
        is_too_short = len(_WORD.findall(line)) < FEWEST_WORDS
        is_title = line.strip("# ") == title
        if not (is_too_short or is_title or _is_running_line(line, passage, library)):
            lines.append(line)
    return lines


def _best_line(lines: list[str], query_terms: set[str], passages_with_term: Counter[str], language: Language) -> str:
    """Return the line whose query terms are worth most, or the longest such. A term in n passages is worth 1/n."""
    scored = []
    for line, line_terms in zip(lines, terms(lines, language), strict=True):
        shared_terms = query_terms & passages_with_term.keys() & set(line_terms)
        worth = math.fsum(1 / passages_with_term[term] for term in shared_terms)  # exact, so in any order
        scored.append((worth, len(line), line))
    _, _, best_line = max(scored)
    return best_line


def _is_running_line(line: str, passage: Passage, library: Library | None) -> bool:
    """Say whether the pages on both sides have the line too, as they do a running header."""
    pages = _pages_of(passage, library)
    index = passage.page - 1
    neighbours = pages[max(0, index - 1) : index] + pages[index + 1 : index + 2]
    without_page_number = line.strip(" 0123456789")
    return bool(neighbours) and all(without_page_number in page for page in neighbours)


def _title(passage: Passage, library: Library | None) -> str:
    """Return the title of the passage's document, or "" if the document is not known."""
    if library and _pages_of(passage, library):
        return library.document(passage.document).title
    return ""


def _pages_of(passage: Passage, library: Library | None) -> list[str]:
    """Return the pages of the passage's document, or none if that is unknown, as it may be from a user's searcher."""
    if library and passage.document in library.listed:
        return library.pages(passage.document)
    return []
