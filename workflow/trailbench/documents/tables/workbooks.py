"""The cells of an Excel workbook."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from trailbench.documents.archives import check_archive
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.marks import struck, superscript
from trailbench.documents.tables.cell_formats import shown
from trailbench.documents.tables.grids import Grid
from trailbench.records.documents import Reading

Place = tuple[int, int]
SHOWS_NOTHING = ";;;"


@dataclass(frozen=True)
class Worksheet:
    name: str
    cells: dict[Place, Any]
    """By row and column. A merged cell is repeated downwards, and has None to its right."""
    uncalculated: dict[Place, str]
    """Formulas that were saved without their values, as libraries write them."""
    hidden: set[Place]
    """Those of a hidden sheet, row or column. Rows that a filter passes over are still the table's."""

    def visible(self) -> "Worksheet":
        cells = {place: cell for place, cell in self.cells.items() if place not in self.hidden}
        formulas = {place: text for place, text in self.uncalculated.items() if place not in self.hidden}
        return Worksheet(self.name, cells, formulas, self.hidden)

    def grid(self, rounded: bool = True) -> dict[int, list[str | None]]:
        """The rows and columns that hold anything, with the rows' numbers."""
        rows, columns = _filled(texts := self._texts(rounded))
        return {row: [texts.get((row, column), "") for column in columns] for row in rows}

    def grids(self) -> tuple[Grid, Grid, set[Place]]:
        """As it is shown; with the digits that its formats hide; and where in those it is bold.

        Each cell is on one line, and one blank row stands for each run of them.
        """
        seen, exact = (
            {place: text and " ".join(text.split()) for place, text in self._texts(rounded).items()}
            for rounded in (True, False)
        )
        rows, columns = _filled(seen)
        gaps = {row + 1 for row in rows} - {row for row, _ in self.hidden}
        places = [[(row, column) for column in columns] for row in sorted({*rows, *gaps})]
        bold = {
            (down, across)
            for down, row in enumerate(places)
            for across, place in enumerate(row)
            if (cell := self.cells.get(place)) and cell.font.b
        }
        shown_grid, exact_grid = (
            [[texts.get(place, "") for place in row] for row in places] for texts in (seen, exact)
        )
        return shown_grid, exact_grid, bold

    def _texts(self, rounded: bool) -> dict[Place, str | None]:
        return {place: cell and _text(cell, rounded) for place, cell in self.cells.items()} | self.uncalculated


def _filled(texts: dict[Place, str | None]) -> list[list[int]]:
    """The rows, and the columns."""
    return [sorted({place[axis] for place, text in texts.items() if text}) for axis in (0, 1)]


def _text(cell: Any, rounded: bool) -> str:
    if isinstance(cell.value, CellRichText):
        runs = [(unescape(str(run)), getattr(run, "font", cell.font)) for run in cell.value]
    else:
        runs = [(unescape(shown(cell.value, cell.number_format, rounded)), cell.font)]
    text = ""
    for words, font in runs:
        marked = superscript(words, text) if text and font.vertAlign == "superscript" else words
        text += struck(marked) if font.strike else marked
    return text.strip()


def _hidden(sheet: Any, places: set[Place]) -> set[Place]:
    if sheet.sheet_state != "visible":
        return places
    filters = [
        (sheet.auto_filter, sheet.auto_filter.ref),
        *((each.autoFilter, each.ref) for each in sheet.tables.values()),
    ]
    filtered = [range_boundaries(area) for each, area in filters if each and each.filterColumn and area]
    rows = {
        number
        for number, row in sheet.row_dimensions.items()
        if row.hidden and not any((top or 0) < number <= (bottom or number) for _, top, _, bottom in filtered)
    }
    columns = {n for each in sheet.column_dimensions.values() if each.hidden for n in range(each.min, each.max + 1)}
    blanked = {place for place in places if sheet._cells[place].number_format == SHOWS_NOTHING}
    return blanked | {(row, column) for row, column in places if row in rows or column in columns}


def read_sheets(path: Path, reading: Reading) -> list[Worksheet]:
    check_archive(path, reading)
    sheets, formulas = [], None
    for sheet in _load(path, values=True).worksheets:
        # The public iterators would make every cell up to the farthest that has a style.
        stored: dict[Place, Any] = sheet._cells
        cells = {place: cell for place, cell in stored.items() if cell.value is not None}
        uncalculated = {}
        if blank := [place for place, cell in stored.items() if cell.value is None and cell.data_type == "n"]:
            formulas = formulas or _load(path, values=False)
            written = {place: formulas[sheet.title]._cells[place].value for place in blank}
            uncalculated = {place: str(getattr(each, "text", each)) for place, each in written.items() if each}
        for merged in sheet.merged_cells.ranges:
            if first := cells.get((merged.min_row, merged.min_col)):
                cells |= {place: first if place[1] == merged.min_col else None for place in merged.cells}
        sheets.append(Worksheet(sheet.title, cells, uncalculated, _hidden(sheet, {*cells, *uncalculated})))
    return sheets


def _load(path: Path, values: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # of styles that it does not keep
            return openpyxl.load_workbook(file, data_only=values, keep_links=False, rich_text=values)
    except Exception as error:  # on a damaged file, openpyxl raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a workbook: {error}") from error
