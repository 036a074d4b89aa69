"""Pages in which each row of a table carries its headers and units, and those tables as records."""

import re
from contextlib import closing
from dataclasses import dataclass

import pypdfium2

from trailbench.corpus.structured.captions import MOST_LINES, find_title, find_units, text_of, units_of_row
from trailbench.corpus.structured.grid import Grid, find_grids
from trailbench.corpus.structured.headers import levels_above, read_header, sure_names
from trailbench.corpus.structured.labels import Labelled, full_labels, label_rows
from trailbench.corpus.structured.lines import YEAR, Line, gather
from trailbench.corpus.structured.words import read_words
from trailbench.corpus.tabular import _distinct
from trailbench.records.documents import PageTable

# Two figures side by side, or one that ends a line.
_TABULAR = re.compile(r"[\d—–][ )%]*(?:$| [$€£(−-]* ?[\d—–])", re.MULTILINE)
FEWEST_SIGNS = 3
PAGE_FURNITURE = 5
"""The most lines, at the foot of one page and again at the head of the next, across which a table goes on."""


@dataclass
class _Found:
    grid: Grid
    names: list[str]
    stub: str
    title: str
    units: str
    rows: list[Labelled]


def structure(pdf: pypdfium2.PdfDocument, pages: list[str]) -> tuple[list[str], list[PageTable]]:
    """`pages` is the plain text of each page. A table is left as it is unless every column has a name of its own."""
    texts, tables = [], []
    unfinished = None
    for index, plain in enumerate(pages):
        lines = []
        if len(_TABULAR.findall(plain)) >= FEWEST_SIGNS:
            with closing(pdf[index]) as page:
                lines = gather(read_words(page, plain))
        found = _tables(lines, unfinished)
        unfinished = found[-1] if found and len(lines) - found[-1].grid.rows[-1].line <= PAGE_FURNITURE else None
        texts.append(_rewritten(plain, found))
        tables += [_record(table, index + 1) for table in found]
    return texts, tables


def _tables(lines: list[Line], unfinished: _Found | None) -> list[_Found]:
    found = []
    floor = 0
    for grid in find_grids(lines):
        levels = levels_above(grid, lines, floor)
        header = read_header(grid, levels)
        names = sure_names(grid, header.names)
        top = grid.rows[0].line
        if names and (len(grid.rows) > 1 or (len(names) > 1 and any(map(YEAR.search, names)))):
            upper, lower = (pick(span.middle for span in header.spans) for pick in (min, max))
            first = top
            while first > floor and all(span.middle > lower + 0.4 * grid.height for span in lines[first - 1]):
                first -= 1
            above = [level for level in levels if level[0].middle < upper - 0.4 * grid.height]
            title = find_title(above, lines[grid.rows[-1].line + 1 :])
            near = [header.stub, *(span.text for span in header.spans), *map(text_of, lines[first:top])]
            units = find_units([*near, title, *map(text_of, above[:MOST_LINES])])
            found.append(_Found(grid, names, header.stub, title, units, label_rows(grid, lines, first)))
        elif unfinished and not floor and not any(header.names) and _continues(unfinished.grid, grid, lines):
            rows = label_rows(grid, lines, top)
            found.append(_Found(grid, unfinished.names, unfinished.stub, unfinished.title, unfinished.units, rows))
        floor = grid.rows[-1].line + 1
    return found


def _continues(before: Grid, grid: Grid, lines: list[Line]) -> bool:
    above = [text_of(line) for line in lines[: grid.rows[0].line]]
    return (
        len(above) <= PAGE_FURNITURE
        and not any(len(text) > 100 for text in above)
        and len(before.columns) == len(grid.columns)
        and all(abs(a.right - b.right) < 0.6 * grid.height for a, b in zip(before.columns, grid.columns, strict=True))
    )


def _rewritten(plain: str, tables: list[_Found]) -> str:
    if not tables:
        return plain
    parts, position = [], 0
    for table in tables:
        for row, label in zip(table.rows, full_labels(table.rows), strict=True):
            parts += [plain[position : row.start].strip(), _line(table, row, label)]
            position = row.end
    return "\n".join(filter(None, [*parts, plain[position:].strip()]))


def _line(table: _Found, row: Labelled, label: str) -> str:
    cells = row.row.cells
    shares = all("%" in cell.text for cell in cells.values())
    units = "" if shares else units_of_row(table.units, " ".join([*row.headings[-1:], row.label]))
    date = table.stub if YEAR.search(table.stub) else ""
    notes = "; ".join(filter(None, [date, "" if units.lower() in date.lower() else units]))
    start = f"{label} ({notes})".strip() if notes else label
    return " | ".join(filter(None, [start, *(f"{table.names[n]}: {cell.text}" for n, cell in cells.items())]))


def _record(table: _Found, page: int) -> PageTable:
    rows = [
        [label, *(row.row.cells[n].text if n in row.row.cells else "" for n in range(len(table.names)))]
        for row, label in zip(table.rows, full_labels(table.rows), strict=True)
    ]
    title = " ".join(filter(None, [table.title, table.stub if YEAR.search(table.stub) else ""]))
    if table.units not in title:
        title = f"{title} ({table.units})".strip()
    return PageTable(_distinct(["label", *table.names]), rows, page, title)
