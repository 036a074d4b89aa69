"""Sets a document in lines and pages, and records where each fact fell. Lengths are in points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from reportlab.lib.pagesizes import A5
from reportlab.lib.utils import simpleSplit

from trailbench.datasets.builtin.blocks import Block, Document, Heading, Paragraph, Table
from trailbench.text.numbers import numeral

# Small pages in large type keep each one short enough for a small model.
PAGE_WIDTH, PAGE_HEIGHT = A5
SIDE_MARGIN, END_MARGIN = 48, 66
TEXT_WIDTH, TEXT_HEIGHT = PAGE_WIDTH - 2 * SIDE_MARGIN, PAGE_HEIGHT - 2 * END_MARGIN


@dataclass(frozen=True)
class Style:
    font: str
    size: float
    leading: float
    space_before: float = 0


_COVER = Style("Helvetica-Bold", 22, 30, 40)
_HEADINGS = {
    1: Style("Helvetica-Bold", 17, 22),
    2: Style("Helvetica-Bold", 13, 17, 14),
    3: Style("Helvetica-BoldOblique", 11, 15, 8),
}
_BODY = Style("Times-Roman", 11, 16, 6)
_ROW, _TOTAL = Style("Times-Roman", 10, 18), Style("Times-Bold", 10, 18)
_ENTRIES = {1: Style("Times-Bold", 10, 14, 4), 2: Style("Times-Roman", 10, 14)}


@dataclass(frozen=True)
class Line:
    """`text` is set flush left, and `columns` flush right; a `leader` of dots may join them."""

    text: str
    style: Style
    space_before: float = 0
    columns: tuple[str, ...] = ()
    indent: float = 0
    ruled: bool = False
    leader: bool = False

    @property
    def height(self) -> float:
        return self.space_before + self.style.leading


@dataclass(frozen=True)
class Page:
    lines: tuple[Line, ...]
    label: str  # The printed number. The cover has none.


@dataclass(frozen=True)
class Layout:
    document: Document
    pages: tuple[Page, ...]
    fact_pages: Mapping[str, int]  # Where a fact is first stated, by position in the file, from 1.


def paginate(document: Document) -> Layout:
    """A cover, contents numbered in Roman numerals, then the body, whose printed numbers start again from 1."""
    body = _break_pages(document.blocks)
    cover = Page((*_wrap(document.owner, _COVER), *_wrap(document.title, _COVER)), "")
    pages = [cover, *_contents(body)]
    fact_pages: dict[str, int] = {}
    for number, blocks in enumerate(body, 1):
        pages.append(Page(tuple(line for block in blocks for line in _lines(block)), str(number)))
        for fact in (fact for block in blocks if not isinstance(block, Heading) for fact in block.facts):
            fact_pages.setdefault(fact, len(pages))
    return Layout(document, tuple(pages), fact_pages)


def _break_pages(blocks: Sequence[Block]) -> list[list[Block]]:
    pages: list[list[Block]] = []
    room = 0.0
    for run in _unbreakable_runs(blocks):
        height = sum(line.height for block in run for line in _lines(block))
        if height > room or (isinstance(run[0], Heading) and run[0].level == 1):
            pages.append([])
            room = TEXT_HEIGHT
        pages[-1] += run
        room -= height
    return pages


def _unbreakable_runs(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Each paragraph or table, with the headings above it; a table also keeps the paragraph that introduces it.

    None is split, so a fact is on exactly one page.
    """
    run: list[Block] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        run.append(block)
        if not isinstance(block, Heading) and not isinstance(following, Table):
            yield run
            run = []


def _contents(body: Sequence[Sequence[Block]]) -> list[Page]:
    pages = [list(_wrap("Contents", _HEADINGS[1]))]
    for number, blocks in enumerate(body, 1):
        for block in blocks:
            if isinstance(block, Heading) and (style := _ENTRIES.get(block.level)):
                indent = 12 * (block.level - 1)
                entry = Line(block.text, style, style.space_before, (str(number),), indent, leader=True)
                if sum(line.height for line in pages[-1]) + entry.height > TEXT_HEIGHT:
                    pages.append([])
                pages[-1].append(entry)
    return [Page(tuple(lines), numeral(number, "lowerRoman")) for number, lines in enumerate(pages, 1)]


def _lines(block: Block) -> tuple[Line, ...]:
    if isinstance(block, Heading):
        return _wrap(block.text, _HEADINGS[block.level])
    if isinstance(block, Paragraph):
        return _wrap(block.text, _BODY)
    header = Line(block.header[0], _TOTAL, _BODY.space_before, block.header[1:], ruled=True)
    rows = (
        Line(row.cells[0], _TOTAL if row.total else _ROW, columns=row.cells[1:], ruled=row.total) for row in block.rows
    )
    return (header, *rows)


# Fitting a report to a length sets the same paragraphs several times.
@lru_cache(maxsize=4096)
def _wrap(text: str, style: Style) -> tuple[Line, ...]:
    first, *rest = (Line(line, style) for line in simpleSplit(text, style.font, style.size, TEXT_WIDTH))
    return (replace(first, space_before=style.space_before), *rest)
