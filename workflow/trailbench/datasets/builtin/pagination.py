"""Breaks a document into lines and pages, and records where each fact fell. Lengths are in points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from reportlab.lib.pagesizes import A5
from reportlab.lib.utils import simpleSplit

from trailbench.datasets.builtin.blocks import Block, DraftDocument, DraftHeading, DraftParagraph, DraftTable
from trailbench.text.numbers import numeral

# Small pages in large type keep each one short enough for a small model.
PAGE_WIDTH, PAGE_HEIGHT = A5
SIDE_MARGIN = 48
END_MARGIN = 66
TEXT_WIDTH = PAGE_WIDTH - 2 * SIDE_MARGIN
TEXT_HEIGHT = PAGE_HEIGHT - 2 * END_MARGIN
_CONTENTS_INDENT = 12


@dataclass(frozen=True)
class LineStyle:
    """A font and its spacing. `leading` is the distance from one baseline to the next."""

    font: str
    size: float
    leading: float
    space_before: float = 0


_COVER = LineStyle("Helvetica-Bold", 22, 30, 40)
_HEADINGS = {
    1: LineStyle("Helvetica-Bold", 17, 22),
    2: LineStyle("Helvetica-Bold", 13, 17, 14),
    3: LineStyle("Helvetica-BoldOblique", 11, 15, 8),
}
_BODY = LineStyle("Times-Roman", 11, 16, 6)
_ROW = LineStyle("Times-Roman", 10, 18)
_TOTAL = LineStyle("Times-Bold", 10, 18)
# The entries of the contents, by the level of their heading.
_ENTRIES = {1: LineStyle("Times-Bold", 10, 14, 4), 2: LineStyle("Times-Roman", 10, 14)}


@dataclass(frozen=True)
class LaidOutLine:
    """A line of a page. `text` is aligned left and `columns` right, and a `leader` of dots may join them."""

    text: str
    style: LineStyle
    space_before: float = 0
    columns: tuple[str, ...] = ()
    indent: float = 0
    ruled: bool = False
    leader: bool = False

    @property
    def height(self) -> float:
        return self.space_before + self.style.leading


@dataclass(frozen=True)
class LaidOutPage:
    """The lines of one page, without its header and footer."""

    lines: tuple[LaidOutLine, ...]
    label: str  # The printed number. The cover has none.


@dataclass(frozen=True)
class Layout:
    """A document, broken into pages."""

    document: DraftDocument
    pages: tuple[LaidOutPage, ...]
    fact_pages: Mapping[str, int]  # Where a fact is first stated, by position in the file, from 1.


def paginate(document: DraftDocument) -> Layout:
    """Lay out a cover, then contents numbered in Roman numerals, then the body, whose numbers start again from 1."""
    body = _break_pages(document.blocks)
    cover = LaidOutPage((*_wrap(document.owner, _COVER), *_wrap(document.title, _COVER)), "")
    pages = [cover, *_contents(body)]
    fact_pages: dict[str, int] = {}
    for number, blocks in enumerate(body, 1):
        lines = tuple(line for block in blocks for line in _lines(block))
        pages.append(LaidOutPage(lines, str(number)))
        for block in blocks:
            if not isinstance(block, DraftHeading):
                for fact in block.facts:
                    fact_pages.setdefault(fact, len(pages))
    return Layout(document, tuple(pages), fact_pages)


def _break_pages(blocks: Sequence[Block]) -> list[list[Block]]:
    """Return the blocks of each page of the body."""
    pages: list[list[Block]] = []
    room = 0.0
    for run in _unbreakable_runs(blocks):
        height = sum(line.height for block in run for line in _lines(block))
        first = run[0]
        starts_part = isinstance(first, DraftHeading) and first.level == 1
        if height > room or starts_part:
            pages.append([])
            room = TEXT_HEIGHT
        pages[-1] += run
        room -= height
    return pages


def _unbreakable_runs(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Yield each paragraph or table with the headings above it. A table also keeps the paragraph that introduces it.

    No run is split between pages, so a fact is on exactly one page.
    """
    run: list[Block] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        run.append(block)
        if not isinstance(block, DraftHeading) and not isinstance(following, DraftTable):
            yield run
            run = []


def _contents(body: Sequence[Sequence[Block]]) -> list[LaidOutPage]:
    """Lay out the table of contents, given the blocks of each page of the body."""
    pages = [list(_wrap("Contents", _HEADINGS[1]))]
    for number, blocks in enumerate(body, 1):
        for block in blocks:
            if not isinstance(block, DraftHeading) or block.level not in _ENTRIES:
                continue
            style = _ENTRIES[block.level]
            indent = _CONTENTS_INDENT * (block.level - 1)
            entry = LaidOutLine(block.text, style, style.space_before, (str(number),), indent, leader=True)
            if sum(line.height for line in pages[-1]) + entry.height > TEXT_HEIGHT:
                pages.append([])
            pages[-1].append(entry)
    return [LaidOutPage(tuple(lines), numeral(number, "lowerRoman")) for number, lines in enumerate(pages, 1)]


def _lines(block: Block) -> tuple[LaidOutLine, ...]:
    """Break a block into lines."""
    if isinstance(block, DraftHeading):
        return _wrap(block.text, _HEADINGS[block.level])
    if isinstance(block, DraftParagraph):
        return _wrap(block.text, _BODY)
    lines = [LaidOutLine(block.header[0], _TOTAL, _BODY.space_before, block.header[1:], ruled=True)]
    for row in block.rows:
        label, *columns = row.cells
        style = _TOTAL if row.total else _ROW
        lines.append(LaidOutLine(label, style, columns=tuple(columns), ruled=row.total))
    return tuple(lines)


# Fitting a report to a length wraps the same paragraphs several times.
@lru_cache(maxsize=4096)
def _wrap(text: str, style: LineStyle) -> tuple[LaidOutLine, ...]:
    """Break a text into lines that fit the page's width."""
    first, *rest = (LaidOutLine(line, style) for line in simpleSplit(text, style.font, style.size, TEXT_WIDTH))
    return (replace(first, space_before=style.space_before), *rest)
