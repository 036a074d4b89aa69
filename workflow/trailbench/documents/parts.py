"""A document that has no pages is cut into numbered parts, which stand for pages everywhere."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from trailbench.documents.markdown import FRONT_MATTER, find_headings
from trailbench.documents.tables.grids import Located
from trailbench.records.documents import Document, PageTable

# In characters. The longest is about a printed page.
LONGEST_PART = 3500
SHORTEST_PART = 400
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def parted(
    text: str, tables: Sequence[Located] = (), *, markdown: bool = True, sheets: Sequence[int] | None = None
) -> Document:
    """The parts, joined, are the text. `sheets` are where a spreadsheet's begin, and each begins a part."""
    starts = [0, *_cuts(text, markdown, sheets or ())]
    document = Document("", "", [text[a:b] for a, b in pairwise([*starts, len(text)])], markdown=markdown, parts=True)
    at = 0
    for table, opening, title in tables:
        at = max(at, text.find(opening, at))
        page = bisect_right(starts, at)
        document.tables.append(PageTable(table.columns, table.rows, page, title, embedded=sheets is None))
        at += 1
    return document


def _cuts(text: str, markdown: bool, sheets: Sequence[int]) -> Iterator[int]:
    headings = find_headings(text) if markdown and len(text) > LONGEST_PART else []
    # A heading stays with the one that follows it at once.
    opening = {one.start for one in headings} - {
        b.start for a, b in pairwise(headings) if not text[a.end : b.start].strip()
    }
    start, matter = 0, FRONT_MATTER.match(text) if markdown else None
    for end in [*sorted({*opening, *sheets[1:]}), len(text)]:
        while end - start > LONGEST_PART:
            least = max(start + LONGEST_PART // 2, matter.end() if matter else 0)
            most = min(least + LONGEST_PART // 2, end - SHORTEST_PART)
            if least >= most:
                break
            found = (at + len(mark) for mark in _BREAKS if (at := text.rfind(mark, least, most)) >= 0)
            yield (start := next(found, most))
        if start < end < len(text) and (end - start >= SHORTEST_PART or end in sheets[1:]):
            yield (start := end)
