"""The cells of an Excel workbook."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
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

    def grid(self, rounded: bool = True) -> dict[int, list[str | None]]:
        """The rows and columns that hold anything, with the rows' numbers."""
        texts = {
            place: cell and unescape(shown(cell.value, cell.number_format, rounded)).strip()
            for place, cell in self.cells.items()
        } | self.uncalculated
        rows, columns = (sorted({place[axis] for place, text in texts.items() if text}) for axis in (0, 1))
        return {row: [texts.get((row, column), "") for column in columns] for row in rows}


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
        sheets.append(Worksheet(sheet.title, cells, uncalculated))
    return sheets


def _load(path: Path, values: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # of styles that it does not keep
            return openpyxl.load_workbook(file, data_only=values, keep_links=False)
    except Exception as error:  # on a damaged file, openpyxl raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a workbook: {error}") from error
