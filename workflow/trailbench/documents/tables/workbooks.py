"""Reads the cells of an Excel workbook."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from trailbench.documents.archives import check_archive
from trailbench.documents.inline_formats import struck, superscript
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.tables.cell_formats import shown
from trailbench.documents.tables.grids import Grid
from trailbench.records.documents import Reading

Address = tuple[int, int]
"""A cell's row and column."""
SHOWS_NOTHING = ";;;"


@dataclass(frozen=True)
class Worksheet:
    """The cells of one sheet that hold anything."""

    name: str
    cells: dict[Address, Any]
    """A merged cell is repeated downwards, and has None to its right."""
    uncalculated: dict[Address, str]
    """Formulas that were saved without their values, as libraries write them."""
    hidden: set[Address]
    """The cells of a hidden sheet, row or column. Rows that a filter passes over are still the table's."""
    comments: dict[Address, str] = field(default_factory=dict)

    def visible(self) -> "Worksheet":
        """Return the sheet without its hidden cells."""
        cells = {address: cell for address, cell in self.cells.items() if address not in self.hidden}
        formulas = {address: text for address, text in self.uncalculated.items() if address not in self.hidden}
        comments = {address: text for address, text in self.comments.items() if address not in self.hidden}
        return Worksheet(self.name, cells, formulas, self.hidden, comments)

    def grid(self, rounded: bool = True) -> dict[int, list[str | None]]:
        """Return the text of each row by its number, without empty rows and columns."""
        texts = self._texts(rounded)
        rows, columns = _filled(texts)
        return {row: [texts.get((row, column), "") for column in columns] for row in rows}

    def grids(self) -> tuple[Grid, Grid, set[Address]]:
        """Return the grid as it is shown, the grid with the digits that its formats hide, and their bold positions.

        Each cell is on one line, and one blank row or column stands for each run of them.
        """
        shown_texts = _on_one_line(self._texts(rounded=True))
        exact_texts = _on_one_line(self._texts(rounded=False))
        rows, columns = _filled(shown_texts)
        gaps = {row + 1 for row in rows} - {row for row, _ in self.hidden}
        gaps_across = {column + 1 for column in columns[:-1]} - {column for _, column in self.hidden}
        columns = sorted({*columns, *gaps_across})
        shown_grid = []
        exact_grid = []
        bold = set()
        for down, row in enumerate(sorted({*rows, *gaps})):
            shown_grid.append([shown_texts.get((row, column), "") for column in columns])
            exact_grid.append([exact_texts.get((row, column), "") for column in columns])
            for across, column in enumerate(columns):
                cell = self.cells.get((row, column))
                if cell and cell.font.b:
                    bold.add((down, across))
        return shown_grid, exact_grid, bold

    def comment_lines(self) -> list[str]:
        """Write each comment after its cell's address, its row's label and its value."""
        texts = _on_one_line(self._texts(rounded=True)) if self.comments else {}
        labels = {row: text for (row, _), text in sorted(texts.items(), reverse=True) if text}
        lines = []
        for (row, column), comment in sorted(self.comments.items()):
            about = ": ".join(dict.fromkeys(filter(None, [labels.get(row), texts.get((row, column))])))
            lines.append(f"Comment on {get_column_letter(column)}{row} ({about or 'empty'}): {comment}")
        return lines

    def _texts(self, rounded: bool) -> dict[Address, str | None]:
        """Return each cell's text, or its formula if it has no value."""
        texts = {address: None if cell is None else _text(cell, rounded) for address, cell in self.cells.items()}
        return texts | self.uncalculated


def _on_one_line(texts: dict[Address, str | None]) -> dict[Address, str | None]:
    return {address: None if text is None else " ".join(text.split()) for address, text in texts.items()}


def _filled(texts: dict[Address, str | None]) -> tuple[list[int], list[int]]:
    """Return the rows and the columns that hold any text, in order."""
    addresses = [address for address, text in texts.items() if text]
    rows = {row for row, _ in addresses}
    columns = {column for _, column in addresses}
    return sorted(rows), sorted(columns)


def _text(cell: Any, rounded: bool) -> str:
    """Write a cell's value as it is shown, with its struck and raised runs."""
    if isinstance(cell.value, CellRichText):
        runs = [(unescape(str(run)), getattr(run, "font", cell.font)) for run in cell.value]
    else:
        runs = [(unescape(shown(cell.value, cell.number_format, rounded)), cell.font)]
    text = ""
    for words, font in runs:
        written = superscript(words, text) if text and font.vertAlign == "superscript" else words
        text += struck(written) if font.strike else written
    return text.strip()


def _hidden(sheet: Any, addresses: set[Address]) -> set[Address]:
    """Return the addresses that are hidden by their sheet, row, column or number format."""
    if sheet.sheet_state != "visible":
        return addresses
    rows = _hidden_rows(sheet)
    columns: set[int] = set()
    for group in sheet.column_dimensions.values():
        if group.hidden:
            columns.update(range(group.min, group.max + 1))
    blanked = {address for address in addresses if sheet._cells[address].number_format == SHOWS_NOTHING}
    return blanked | {(row, column) for row, column in addresses if row in rows or column in columns}


def _hidden_rows(sheet: Any) -> set[int]:
    """Return the numbers of the hidden rows, but for those in an area that is being filtered."""
    filters = [(sheet.auto_filter, sheet.auto_filter.ref)]
    filters += [(table.autoFilter, table.ref) for table in sheet.tables.values()]
    filtered = [range_boundaries(area) for setting, area in filters if setting and setting.filterColumn and area]

    def is_filtered(number: int) -> bool:
        return any((top or 0) < number <= (bottom or number) for _, top, _, bottom in filtered)

    return {number for number, row in sheet.row_dimensions.items() if row.hidden and not is_filtered(number)}


def read_sheets(path: Path, reading: Reading) -> list[Worksheet]:
    """Read every sheet of a workbook, hidden or not."""
    check_archive(path, reading)
    sheets = []
    formulas = None  # the workbook is loaded a second time only if a cell may have a formula and no value
    for sheet in _load(path, values=True).worksheets:
        # The public iterators would make every cell up to the farthest that has a style.
        stored: dict[Address, Any] = sheet._cells
        cells = {address: cell for address, cell in stored.items() if cell.value is not None}
        blank = [address for address, cell in stored.items() if cell.value is None and cell.data_type == "n"]
        uncalculated = {}
        if blank:
            formulas = formulas or _load(path, values=False)
            uncalculated = _formulas_at(formulas[sheet.title], blank)
        _spread_merged(sheet, cells)
        comments = {address: " ".join(cell.comment.text.split()) for address, cell in stored.items() if cell.comment}
        hidden = _hidden(sheet, {*cells, *uncalculated, *comments})
        sheets.append(Worksheet(sheet.title, cells, uncalculated, hidden, comments))
    return sheets


def _formulas_at(sheet: Any, addresses: list[Address]) -> dict[Address, str]:
    formulas = {address: sheet._cells[address].value for address in addresses}
    # An array formula is an object, which holds its text.
    return {address: str(getattr(formula, "text", formula)) for address, formula in formulas.items() if formula}


def _spread_merged(sheet: Any, cells: dict[Address, Any]) -> None:
    """Repeat each merged cell downwards in `cells`, and put None to its right."""
    for merged in sheet.merged_cells.ranges:
        first = cells.get((merged.min_row, merged.min_col))
        if first:
            for row, column in merged.cells:
                cells[row, column] = first if column == merged.min_col else None


def _load(path: Path, values: bool) -> Any:
    """Load a workbook with its cells' values, or else with their formulas."""
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # of styles that it does not keep
            return openpyxl.load_workbook(file, data_only=values, keep_links=False, rich_text=values)
    except Exception as error:  # on a damaged file, openpyxl raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a workbook: {error}") from error
