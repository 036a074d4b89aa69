"""The cells of a CSV or TSV file."""

import csv
import io
from collections.abc import Iterator

DELIMITERS = ",;\t|"


def split_cells(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def checked_cells(text: str, delimiter: str) -> list[list[str]]:
    """Raises `ValueError`, whose message begins with the row."""
    rows: list[list[str]] = []
    try:
        rows.extend(split_cells(text, delimiter))
        # Only a strict reader minds a quotation mark that swallows the rows below it, but it minds spaces too.
        if any("\n" in cell for row in rows for cell in row):
            rows.clear()
            rows.extend(split_cells(text, delimiter, strict=True))
    except csv.Error as error:
        raise ValueError(f"row {len(rows) + 1}: not CSV ({error}). Check its quotation marks") from error
    return rows
