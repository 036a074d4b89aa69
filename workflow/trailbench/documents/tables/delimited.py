"""Splits a CSV or TSV file into cells."""

import csv
import io
from collections.abc import Iterator

DELIMITERS = ",;\t|"


def split_cells(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    """Return an iterator over the cells of each row."""
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def checked_cells(text: str, delimiter: str) -> list[list[str]]:
    """Return the cells of each row. Broken quoting raises `ValueError`, whose message begins with the row."""
    rows: list[list[str]] = []
    try:
        rows.extend(split_cells(text, delimiter))
        # Only a strict reader minds a quotation mark that swallows the rows below it, but it minds spaces too.
        if any("\n" in cell for row in rows for cell in row):
            rows.clear()
            for row in split_cells(text, delimiter, strict=True):
                if rows and any(_holds_rows(cell, delimiter, len(rows[0])) for cell in row):
                    raise csv.Error("one cell holds the rows below it")
                rows.append(row)
    except csv.Error as error:
        raise ValueError(f"row {len(rows) + 1}: not CSV ({error}). Check its quotation marks") from error
    return rows


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Say whether a cell has swallowed whole rows.

    A quotation mark that was left open is closed by the next mark for inches, and even a strict reader accepts that.
    """
    inner_lines = cell.split("\n")[1:-1]
    widths = {line.count(delimiter) + 1 for line in inner_lines}
    return cell[-1:].isdigit() and width > 2 and widths == {width}
