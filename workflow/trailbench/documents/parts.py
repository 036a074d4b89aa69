"""Cuts a document that has no pages into numbered parts, which stand for pages everywhere."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from trailbench.documents.markdown import FRONT_MATTER, find_headings
from trailbench.documents.tables.grids import Located
from trailbench.records.documents import Document, PageTable

# In characters. The longest is about a printed page.
LONGEST_PART = 3500
SHORTEST_PART = 400
# Where to cut, from the best to the worst.
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def parted(
    text: str, tables: Sequence[Located] = (), *, markdown: bool = True, sheets: Sequence[int] | None = None
) -> Document:
    """Cut a text into a document's parts, and give each table the number of the part in which it begins.

    The parts, joined, are the text. `sheets` are the offsets of a spreadsheet's sheets, each of which begins a part.
    """
    starts = [0, *_cuts(text, markdown, sheets or ())]
    parts = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    document = Document("", "", parts, markdown=markdown, parts=True)
    offset = 0
    for table, opening, title in tables:
        offset = max(offset, text.find(opening, offset))
        page = bisect_right(starts, offset)
        document.tables.append(PageTable(table.columns, table.rows, page, title, embedded=sheets is None))
        offset += 1
    return document


def _cuts(text: str, markdown: bool, sheets: Sequence[int]) -> Iterator[int]:
    """Yield the offset of each part after the first: at sheets and sections, and within those that are too long."""
    sections = _section_starts(text) if markdown and len(text) > LONGEST_PART else set()
    later_sheets = set(sheets[1:])
    front_matter = FRONT_MATTER.match(text) if markdown else None
    body_start = front_matter.end() if front_matter else 0
    start = 0
    for end in [*sorted(sections | later_sheets), len(text)]:
        while end - start > LONGEST_PART:
            earliest = max(start + LONGEST_PART // 2, body_start)
            latest = min(earliest + LONGEST_PART // 2, end - SHORTEST_PART)
            if earliest >= latest:
                break
            start = _best_cut(text, earliest, latest)
            yield start
        if start < end < len(text) and (end - start >= SHORTEST_PART or end in later_sheets):
            start = end
            yield start


def _section_starts(text: str) -> set[int]:
    """Return the offsets of the headings. One that follows another at once stays with it, and starts no section."""
    headings = find_headings(text)
    starts = {heading.start for heading in headings}
    for heading, following in pairwise(headings):
        if not text[heading.end : following.start].strip():
            starts.discard(following.start)
    return starts


def _best_cut(text: str, earliest: int, latest: int) -> int:
    """Return the offset after the last break of the best kind in a range, or else the end of the range."""
    for separator in _BREAKS:
        offset = text.rfind(separator, earliest, latest)
        if offset >= 0:
            return offset + len(separator)
    return latest
