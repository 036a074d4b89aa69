"""Pages in which each row of a table carries its headers and units, and those tables as records."""

import re
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2

from trailbench.documents.pdf.structured.captions import find_title, find_units, states_units, text_of, units_of_row
from trailbench.documents.pdf.structured.grid import Grid, Row, find_grids
from trailbench.documents.pdf.structured.headers import Header, levels_above, read_header, sure_names
from trailbench.documents.pdf.structured.labels import Labelled, full_labels, label_rows
from trailbench.documents.pdf.structured.lines import Line, gather, is_figure
from trailbench.documents.pdf.structured.sheet import Sheet
from trailbench.records.documents import PageTable
from trailbench.text.figures import YEAR

# Two figures side by side, or one that ends a line.
_TABULAR = re.compile(r"[\d—–][ )%]*(?:$| [$€£(−-]* ?[\d—–])", re.MULTILINE)
FEWEST_SIGNS, TITLE_LINES = 3, 4
PAGE_FURNITURE = 5
"""The most lines, at the foot of one page and again at the head of the next, across which a table goes on."""


@dataclass
class _Found:
    grid: Grid
    names: list[str]
    date: str
    """Where it stands over the labels, and not over the columns."""
    title: str
    units: str
    rows: list[Labelled]


def structure(pdf: pypdfium2.PdfDocument, pages: list[str]) -> tuple[list[str], list[PageTable]]:
    """`pages` is the plain text of each page. A table is left as it is unless every column has a name of its own."""
    texts, tables = [], []
    unfinished = None
    for index, plain in enumerate(pages):
        found, goes_on = [], False
        if len(_TABULAR.findall(plain)) >= FEWEST_SIGNS:
            with closing(pdf[index]) as page:
                sheet = Sheet(page)
                lines = gather(sheet.words(plain))
                found = _tables(sheet, lines, unfinished)
            goes_on = bool(found) and len(lines) - found[-1].grid.rows[-1].line <= PAGE_FURNITURE
        unfinished = found[-1] if goes_on else None
        texts.append(_rewritten(plain, found))
        tables += [_record(table, index + 1) for table in found]
    return texts, tables


def _tables(sheet: Sheet, lines: list[Line], unfinished: _Found | None) -> list[_Found]:
    found = []
    floor = 0
    grids = list(find_grids(lines))
    for grid in grids:
        levels = levels_above(grid, lines, grids)
        header = read_header(grid, levels, sheet)
        names = sure_names(grid, header.names)
        if names and (len(grid.rows) > 1 or _stands_alone(grid.rows[0], names)):
            found.append(_headed(grid, replace(header, names=names), levels, lines, floor))
        elif unfinished and not floor and not any(header.names) and _continues(unfinished.grid, grid, lines):
            found.append(replace(unfinished, grid=grid, rows=label_rows(grid, lines, grid.rows[0].line)))
        floor = grid.rows[-1].line + 1
    return found


def _stands_alone(row: Row, names: list[str]) -> bool:
    """One line with gaps in it may be prose, unless it is all figures and stands under years."""
    return (
        len(names) > 1
        and all(map(is_figure, row.cells.values()))
        and 2 * len(list(filter(YEAR.search, names))) > len(names)
    )


def _headed(grid: Grid, header: Header, levels: list[Line], lines: list[Line], floor: int) -> _Found:
    """`floor` is the first line after the grid before."""
    upper = min(span.middle for span in header.spans) - 0.4 * grid.height
    lower = max(span.middle for span in header.spans) + 0.4 * grid.height
    first = top = grid.rows[0].line
    while first > floor and lower < lines[first - 1][0].middle < grid.level(0) + 3 * grid.height:
        first -= 1
    above = [level for level in levels if level[0].middle < upper][:TITLE_LINES]
    title = find_title(above, lines[grid.rows[-1].line + 1 :], (upper + grid.level(-1) + 0.4 * grid.height) / 2)
    near = [header.stub, *(span.text for span in header.spans), *map(text_of, [*lines[first:top], *above]), title]
    units = "" if any(map(states_units, header.names)) else find_units(near)
    date = header.stub if YEAR.search(header.stub) else ""
    return _Found(grid, header.names, date, title, units, label_rows(grid, lines, first))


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
    notes = "; ".join(filter(None, [table.date, "" if units.lower() in table.date.lower() else units]))
    start = f"{label} ({notes})".strip() if notes else label
    return " | ".join(filter(None, [start, *(f"{table.names[n]}: {cell.text}" for n, cell in cells.items())]))


def _record(table: _Found, page: int) -> PageTable:
    rows = [
        [label, *(row.row.cells[n].text if n in row.row.cells else "" for n in range(len(table.names)))]
        for row, label in zip(table.rows, full_labels(table.rows), strict=True)
    ]
    title = " ".join(filter(None, [table.title, table.date]))
    if table.units not in title:
        title = f"{title} ({table.units})".strip()
    first = "label"
    while first in map(str.lower, table.names):
        first = f"row {first}"
    return PageTable([first, *table.names], rows, page, title)
