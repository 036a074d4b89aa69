"""A CSV or TSV file, as a table to query and as text in which every row carries its header."""

import csv
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import Reader
from trailbench.documents.readers.text import decoded
from trailbench.documents.tables.delimited import DELIMITERS, checked_cells, split_cells
from trailbench.documents.tables.grids import Located, Parted, shows_no_header
from trailbench.documents.tables.rows import has_decimal_commas, header_row, row_text, to_table, usual_width
from trailbench.documents.tables.stacks import stacked
from trailbench.records.documents import Document, Reading, Table

SAMPLED_ROWS = 1000


def read(path: Path, reading: Reading) -> Document:
    return parse_csv(decoded(path.read_bytes()))


def parse_csv(text: str) -> Document:
    delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(text, delimiter))
    try:
        rows = list(map(_trimmed, checked_cells(text, delimiter)))
    except ValueError as error:
        raise UnreadableError(str(error)) from error
    if not any(rows):
        raise UnreadableError("it has no rows")
    width = max(map(len, rows))
    spans = stacked([[*row, *[""] * (width - len(row))] for row in rows])
    tables, texts = zip(*(_table(list(filter(None, rows[span]))) for span in spans), strict=True)
    located = [Located(table, text[:200]) for table, text in zip(tables, texts, strict=True)]
    document = parted("\n\n".join(texts), located, markdown=False, sheets=[0])
    document.table, document.tables = tables[0], document.tables[1:]
    # Excel parts cells with semicolons where the comma is the decimal mark.
    shown = [has_decimal_commas(column) for column in zip_longest(*rows, fillvalue="")]
    lead = shown.count(True) - shown.count(False)
    document.decimal_comma = lead > 0 if lead else delimiter == ";" or None
    return document


def _table(rows: list[list[str]]) -> tuple[Table, str]:
    """Lines above the header open its text."""
    start, width = header_row(rows), max(map(len, rows))
    header, *body = (row + [""] * (width - len(row)) for row in rows[start:])
    titles = [" ".join(filter(None, row)) for row in rows[:start]]
    if body and shows_no_header([header, *body]):
        labelled = Parted(titles, [], [header, *body])
        return labelled.table(), "\n".join(labelled.lines())
    table = to_table(header, body)
    lines = [row_text(table.columns, row) for row in body] or [", ".join(table.columns)]
    return table, "\n".join(titles + lines)


def _trimmed(row: list[str]) -> list[str]:
    """Without the empty cells that a spreadsheet leaves at its end."""
    row = [" ".join(cell.split()) for cell in row]
    while row and not row[-1]:
        row.pop()
    return [] if row and row[0].startswith("sep=") else row


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter gives the header, too, the usual number of cells. A decimal comma does not."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(filter(None, map(_trimmed, islice(split_cells(text, delimiter), SAMPLED_ROWS))))
    usual = usual_width(rows) if rows else 0
    return sum(len(row) >= usual for row in rows) * (usual > 1), usual


READER = Reader((".csv", ".tsv"), read, has_tables=True, isolated=False)
