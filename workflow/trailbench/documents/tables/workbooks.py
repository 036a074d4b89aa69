"""The cells of an Excel workbook."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from trailbench.documents.archives import check_archive
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.tables.cell_formats import shown
from trailbench.records.documents import Reading

Place = tuple[int, int]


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

    def bold_rows(self) -> set[int]:
        return {row for row, _ in self.cells} - {
            row for (row, _), cell in self.cells.items() if cell and not cell.font.b
        }

    def grid(self, rounded: bool = True) -> dict[int, list[str | None]]:
        """The rows and columns that hold anything, with the rows' numbers."""
        texts = {place: cell and _text(cell, rounded) for place, cell in self.cells.items()} | self.uncalculated
        rows, columns = (sorted({place[axis] for place, text in texts.items() if text}) for axis in (0, 1))
        return {row: [texts.get((row, column), "") for column in columns] for row in rows}


def _text(cell: Any, rounded: bool) -> str:
    text: str = unescape(shown(cell.value, cell.number_format, rounded)).strip()
    return f"~~{text}~~" if text and cell.font.strike else text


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
    return {(row, column) for row, column in places if row in rows or column in columns}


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
            return openpyxl.load_workbook(file, data_only=values, keep_links=False)
    except Exception as error:  # on a damaged file, openpyxl raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a workbook: {error}") from error
