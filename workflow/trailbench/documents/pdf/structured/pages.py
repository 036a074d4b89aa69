"""Rewrites pages so that each row of a table carries its headers and units, and returns those tables as records."""

import re
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2

from trailbench.documents.pdf.structured.captions import find_title, find_units, states_units, text_of, units_of_row
from trailbench.documents.pdf.structured.geometry import PageGeometry
from trailbench.documents.pdf.structured.grid import FigureGrid, FigureRow, find_grids
from trailbench.documents.pdf.structured.headers import Header, levels_above, read_header, sure_names
from trailbench.documents.pdf.structured.labels import Labelled, full_labels, label_rows
from trailbench.documents.pdf.structured.lines import Line, gather, is_figure_span
from trailbench.records.documents import PageTable
from trailbench.text.figures import YEAR

# Two figures side by side, or one that ends a line.
_TABULAR = re.compile(r"[\d—–][ )%]*(?:$| [$€£(−-]* ?[\d—–])", re.MULTILINE)
# A page with fewer matches of `_TABULAR` is not measured.
FEWEST_SIGNS = 3
TITLE_LINES = 4
_CONTINUED = re.compile(r"\bcont(inu\w+|\W?d|\.)", re.IGNORECASE)
LONGEST_MARGIN_LINE = 100
MARGIN_LINES = 5
"""The most lines, at the foot of one page and again at the head of the next, across which a table goes on."""


@dataclass
class _PrintedTable:
    """A grid with its columns' names, its title, its units and its labelled rows."""

    grid: FigureGrid
    names: list[str]
    date: str
    """The table's date, where it stands over the labels, and not over the columns."""
    title: str
    units: str
    rows: list[Labelled]


def structure(pdf: pypdfium2.PdfDocument, pages: list[str]) -> tuple[list[str], list[PageTable]]:
    """Return the pages with their tables rewritten, and those tables.

    `pages` is the plain text of each page. A table is left as it is unless every column has a name of its own.
    """
    texts = []
    tables: list[PageTable] = []
    unfinished = None
    for index, plain in enumerate(pages):
        page_tables = []
        goes_on = False
        if len(_TABULAR.findall(plain)) >= FEWEST_SIGNS:
            with closing(pdf[index]) as page:
                geometry = PageGeometry(page)
                lines = gather(geometry.words(plain))
                page_tables = _tables(geometry, lines, unfinished)
            goes_on = bool(page_tables) and len(lines) - page_tables[-1].grid.rows[-1].line <= MARGIN_LINES
        records = [_record(table, index + 1) for table in page_tables]
        if unfinished and page_tables and _is_the_rest(unfinished, page_tables[0]):
            tables[-1].rows += records.pop(0).rows  # or a sum over the table would be short
        tables += records
        unfinished = page_tables[-1] if goes_on else None
        texts.append(_rewritten(plain, page_tables))
    return texts, tables


def _tables(geometry: PageGeometry, lines: list[Line], unfinished: _PrintedTable | None) -> list[_PrintedTable]:
    """Return a page's tables. Its first grid may take the header of the table that the page before left unfinished."""
    page_tables = []
    first_free_line = 0
    grids = list(find_grids(lines))
    for grid in grids:
        levels = levels_above(grid, lines, grids)
        header = read_header(grid, levels, geometry)
        names = sure_names(grid, header.names)
        if names and (len(grid.rows) > 1 or _stands_alone(grid.rows[0], names)):
            page_tables.append(_headed(grid, replace(header, names=names), levels, lines, first_free_line))
        elif unfinished and not first_free_line and not any(header.names) and _continues(unfinished.grid, grid, lines):
            page_tables.append(replace(unfinished, grid=grid, rows=label_rows(grid, lines, grid.rows[0].line)))
        first_free_line = grid.rows[-1].line + 1
    return page_tables


def _is_the_rest(before: _PrintedTable, table: _PrintedTable) -> bool:
    """Say whether a table that opens a page is the rest of the one that ended the page before."""
    has_no_other_title = (
        not table.title or table.title.startswith(before.title or "\0") or bool(_CONTINUED.search(table.title))
    )
    is_at_the_top = table.grid.rows[0].line <= MARGIN_LINES + TITLE_LINES
    return (table.names, table.date) == (before.names, before.date) and has_no_other_title and is_at_the_top


def _stands_alone(row: FigureRow, names: list[str]) -> bool:
    """Say whether one row is a table. A line with gaps may be prose, unless it is all figures and is under years."""
    dated = [name for name in names if YEAR.search(name)]
    return len(names) > 1 and all(map(is_figure_span, row.cells.values())) and 2 * len(dated) > len(names)


def _headed(
    grid: FigureGrid, header: Header, levels: list[Line], lines: list[Line], first_free_line: int
) -> _PrintedTable:
    """Make a table of a grid that has its own header. `first_free_line` is the first line after the grid before."""
    header_top = min(span.middle for span in header.spans) - 0.4 * grid.height
    header_bottom = max(span.middle for span in header.spans) + 0.4 * grid.height
    # Headings may stand between the header and the first row.
    first_row = grid.rows[0].line
    first = first_row
    while first > first_free_line and header_bottom < lines[first - 1][0].middle < grid.level(0) + 3 * grid.height:
        first -= 1

    above = [level for level in levels if level[0].middle < header_top][:TITLE_LINES]
    after = lines[grid.rows[-1].line + 1 :]
    centre = (header_top + grid.level(-1) + 0.4 * grid.height) / 2
    title = find_title(above, after, centre)

    nearby = [header.stub]
    nearby += [span.text for span in header.spans]
    nearby += [text_of(line) for line in lines[first:first_row] + above]
    nearby.append(title)
    units = "" if any(map(states_units, header.names)) else find_units(nearby)
    date = header.stub if YEAR.search(header.stub) else ""
    return _PrintedTable(grid, header.names, date, title, units, label_rows(grid, lines, first))


def _continues(before: FigureGrid, grid: FigureGrid, lines: list[Line]) -> bool:
    """Say whether a grid is at the head of its page, and has the columns of one on the page before."""
    above = [text_of(line) for line in lines[: grid.rows[0].line]]
    if len(above) > MARGIN_LINES or any(len(text) > LONGEST_MARGIN_LINE for text in above):
        return False
    if len(before.columns) != len(grid.columns):
        return False
    pairs = zip(before.columns, grid.columns, strict=True)
    return all(abs(earlier.right - later.right) < 0.6 * grid.height for earlier, later in pairs)


def _rewritten(plain: str, tables: list[_PrintedTable]) -> str:
    """Replace each row of the tables in a page's plain text with a line that can be read alone."""
    if not tables:
        return plain
    parts = []
    position = 0
    for table in tables:
        for row, label in zip(table.rows, full_labels(table.rows), strict=True):
            parts += [plain[position : row.start].strip(), _line(table, row, label)]
            position = row.end
    return "\n".join(filter(None, [*parts, plain[position:].strip()]))


def _line(table: _PrintedTable, row: Labelled, label: str) -> str:
    """Write a row as `label (date; units) | column: cell | column: cell`."""
    cells = row.row.cells
    all_percentages = all("%" in cell.text for cell in cells.values())
    units = "" if all_percentages else units_of_row(table.units, " ".join([*row.headings[-1:], row.label]))
    if units.lower() in table.date.lower():
        units = ""
    notes = "; ".join(filter(None, [table.date, units]))
    start = f"{label} ({notes})".strip() if notes else label
    named_cells = [f"{table.names[column]}: {cell.text}" for column, cell in cells.items()]
    return " | ".join(filter(None, [start, *named_cells]))


def _record(table: _PrintedTable, page: int) -> PageTable:
    """Return a table as the record that is stored, with its labels as the first column."""
    rows = []
    for labelled, label in zip(table.rows, full_labels(table.rows), strict=True):
        cells = labelled.row.cells
        texts = [cells[column].text if column in cells else "" for column in range(len(table.names))]
        rows.append([label, *texts])
    title = " ".join(filter(None, [table.title, table.date]))
    if table.units not in title:
        title = f"{title} ({table.units})".strip()
    first = "label"
    while first in map(str.lower, table.names):
        first = f"row {first}"
    return PageTable([first, *table.names], rows, page, title)
