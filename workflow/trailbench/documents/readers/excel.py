"""A workbook: every sheet as text under its name, and as a table to query."""

from pathlib import Path

from trailbench.documents.readers.reader import Reader
from trailbench.documents.tables.grids import Grid, part
from trailbench.documents.tables.rows import to_table
from trailbench.records.documents import Document, PageTable, Reading


def read(path: Path, reading: Reading) -> Document:
    from trailbench.documents.tables.workbooks import read_sheets

    document, sections, uncalculated = Document("", "", [], markdown=True), [], 0
    sheets = [sheet for sheet in read_sheets(path, reading) if sheet.cells or sheet.uncalculated]
    sections.append(f"# {path.stem}")  # or a lone sheet's name would be taken for the title
    for sheet in sheets:
        seen, exact = (part(_on_one_line(sheet.grid(rounded))) for rounded in (True, False))
        sections.append("\n".join([f"## {sheet.name}", *seen.lines()]))
        table = to_table(seen.header, exact.body)
        document.tables.append(PageTable(table.columns, table.rows, 1, sheet.name))
        uncalculated += len(sheet.uncalculated)
    if uncalculated:
        document.caveats["formulas without values"] = (
            f"{uncalculated} cells are read as their formulas. Open the workbook in a spreadsheet program and save it."
        )
    document.pages = ["\n\n".join(sections)]
    return document


def _on_one_line(rows: dict[int, list[str | None]]) -> Grid:
    return [[cell and " ".join(cell.split()) for cell in row] for row in rows.values()]


READER = Reader((".xlsx", ".xlsm"), read, has_tables=True)
