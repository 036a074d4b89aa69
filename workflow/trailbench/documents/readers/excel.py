"""Reads a workbook: every sheet as text under its name, and as a table to query."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.tables.grids import Grid, Located, TableParts, in_pairs, split_grid
from trailbench.documents.tables.stacks import side_by_side, stacked
from trailbench.records.documents import Document, Reading

if TYPE_CHECKING:
    from trailbench.documents.tables.workbooks import Worksheet

OPENING_LENGTH = 200


def read(path: Path, reading: Reading) -> Document:
    """Read the visible cells of a workbook, with caveats for hidden cells and for formulas without values."""
    from trailbench.documents.tables.workbooks import read_sheets

    all_sheets = read_sheets(path, reading)
    visible = [sheet.visible() for sheet in all_sheets]
    sheets = [sheet for sheet in visible if sheet.cells or sheet.uncalculated]
    sections = [f"# {path.stem}"]  # or a lone sheet's name would be taken for the title
    tables = []
    for sheet in sheets:
        sheet_tables = list(_tables(sheet))
        texts = [shown.markdown() for shown, _ in sheet_tables] or [""]
        texts[0] = f"## {sheet.name}\n{texts[0]}".strip()
        sections.append("\n\n".join([*texts, *sheet.comment_lines()]))
        for (_, exact), text in zip(sheet_tables, texts, strict=False):
            tables.append(Located(exact.table(), text[:OPENING_LENGTH], sheet.name))
    separator = "\n\n"
    sheet_starts = list(accumulate(len(section) + len(separator) for section in sections[:-1]))
    document = parted(separator.join(sections), tables, sheets=sheet_starts)

    uncalculated = sum(len(sheet.uncalculated) for sheet in sheets)
    if uncalculated:
        document.caveats["formulas without values"] = (
            f"{uncalculated} cells are read as their formulas. Open the workbook in a spreadsheet program and save it."
        )
    hidden = [sheet.name for sheet in all_sheets if sheet.hidden]
    if hidden:
        document.caveats["hidden text left out"] = (
            f"Hidden cells of {', '.join(hidden)}. Unhide them to have them read."
        )
    return document


def _tables(sheet: "Worksheet") -> Iterator[tuple[TableParts, TableParts]]:
    """Yield each table of a sheet in two forms: as it is shown, and with the digits that its formats hide."""
    shown, exact, bold = sheet.grids()
    for columns in side_by_side(shown):
        bold_here = {(down, columns.index(across)) for down, across in bold if across in columns}
        yield from _stacked_tables(_only(columns, shown), _only(columns, exact), bold_here)


def _only(columns: list[int], grid: Grid) -> Grid:
    return [[row[column] for column in columns] for row in grid]


def _stacked_tables(shown: Grid, exact: Grid, bold: set[tuple[int, int]]) -> Iterator[tuple[TableParts, TableParts]]:
    """Do the same for columns that hold no tables side by side."""
    bold_rows = set()
    for down, row in enumerate(shown):
        if any(row) and all((down, across) in bold for across, cell in enumerate(row) if cell):
            bold_rows.add(down)
    for span in stacked(shown, bold_rows):
        rows = shown[span]
        if not any(any(row) for row in rows):
            continue
        labels: set[tuple[int, int]] = set()
        for down, row in enumerate(rows):
            labels.update((down, across) for across in range(len(row)) if (span.start + down, across) in bold)
        pairs = in_pairs(rows, labels)
        if pairs:
            exact_pairs = in_pairs(exact[span], labels) or pairs
            yield split_grid(pairs, None), split_grid(exact_pairs, None)
            continue
        opens_with_bold_pair = span.start in bold_rows and all(rows[0]) and len(rows[0]) == 2
        header_count = 1 if opens_with_bold_pair else 0
        shown_parts = split_grid(rows, header_count)
        exact_body = split_grid(exact[span], header_count).body
        yield shown_parts, TableParts([], shown_parts.header, exact_body)


READER = FormatReader((".xlsx", ".xlsm"), read, has_tables=True)
