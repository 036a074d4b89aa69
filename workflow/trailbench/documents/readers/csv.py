"""Reads a CSV or TSV file, as a table to query and as text in which every row carries its header."""

import csv
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.readers.text import decoded
from trailbench.documents.tables.delimited import DELIMITERS, checked_cells, split_cells
from trailbench.documents.tables.grids import Grid, Located, TableParts, shows_no_header, split_grid
from trailbench.documents.tables.headers import has_row_of_units, has_two_header_rows, is_all_body
from trailbench.documents.tables.rows import has_decimal_commas, header_row, row_text, to_table, usual_width
from trailbench.documents.tables.stacks import side_by_side, stacked
from trailbench.records.documents import Document, Reading, Table

SAMPLED_ROWS = 1000
OPENING_LENGTH = 200


def read(path: Path, reading: Reading) -> Document:
    """Read a CSV or TSV file."""
    return parse_csv(decoded(path.read_bytes()))


def parse_csv(text: str) -> Document:
    """Make a document of delimited text, guessing its delimiter and its decimal mark."""
    delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(text, delimiter))
    try:
        rows = [_trimmed(row) for row in checked_cells(text, delimiter)]
    except ValueError as error:
        raise UnreadableError(str(error)) from error
    if not any(rows):
        raise UnreadableError("it has no rows")
    width = max(map(len, rows))
    texts = []
    located = []
    grid: Grid = [[*_padded(row, width)] for row in rows]
    blocks = side_by_side(grid)
    for columns in blocks:
        block = rows if len(blocks) == 1 else [_trimmed([row[column] or "" for column in columns]) for row in grid]
        for span in stacked([[*_padded(row, width)] for row in block]):
            table, table_text = _table([row for row in block[span] if row])
            texts.append(table_text)
            located.append(Located(table, table_text[:OPENING_LENGTH]))

    document = parted("\n\n".join(texts), located, markdown=False, sheets=[0])
    document.table = located[0].table
    document.tables = document.tables[1:]
    document.decimal_comma = _uses_decimal_comma(rows, delimiter)
    return document


def _uses_decimal_comma(rows: list[list[str]], delimiter: str) -> bool | None:
    """Say whether most columns show a decimal comma, or return None if the file does not tell."""
    votes = [has_decimal_commas(column) for column in zip_longest(*rows, fillvalue="")]
    commas = votes.count(True)
    points = votes.count(False)
    if commas != points:
        return commas > points
    # Excel separates cells with semicolons where the comma is the decimal mark.
    return True if delimiter == ";" else None


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _table(rows: list[list[str]]) -> tuple[Table, str]:
    """Return the table that some rows make, and its text. Lines above the header open the text."""
    start = header_row(rows)
    width = max(map(len, rows))
    padded = [_padded(row, width) for row in rows]
    first_full = next((number for number, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    if is_all_body(padded[start:]) or has_two_header_rows(padded[first_full:]) or has_row_of_units(padded[start + 1 :]):
        parts = split_grid([[*row] for row in padded])
        return parts.table(), "\n".join(parts.lines())

    header, *body = (_padded(row, width) for row in rows[start:])
    titles = [" ".join(filter(None, row)) for row in rows[:start]]
    if body and shows_no_header([header, *body]):
        labelled = TableParts(titles, [], [header, *body])
        return labelled.table(), "\n".join(labelled.lines())
    table = to_table(header, body)
    lines = [row_text(table.columns, row) for row in body] or [", ".join(table.columns)]
    return table, "\n".join(titles + lines)


def _trimmed(row: list[str]) -> list[str]:
    """Tidy a row's spaces, and drop the empty cells that a spreadsheet leaves at its end. Empty a `sep=` line."""
    row = [" ".join(cell.split()) for cell in row]
    while row and not row[-1]:
        row.pop()
    return [] if row and row[0].startswith("sep=") else row


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """Score a delimiter by how many rows it gives the usual number of cells, and then by that number.

    The right delimiter gives the header, too, the usual number of cells. A decimal comma does not.
    """
    rows = []
    with suppress(csv.Error):
        for cells in islice(split_cells(text, delimiter), SAMPLED_ROWS):
            row = _trimmed(cells)
            if row:
                rows.append(row)
    width = usual_width(rows) if rows else 0
    if width <= 1:
        return 0, width
    return sum(len(row) >= width for row in rows), width


READER = FormatReader((".csv", ".tsv"), read, has_tables=True, isolated=False)
