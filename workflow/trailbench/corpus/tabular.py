"""CSV files: a table to query, and its rows as text."""

import csv
import io
from collections import Counter

from trailbench.corpus.pdf import UnreadableError
from trailbench.records.documents import Table


def parse_csv(text: str) -> tuple[Table, str]:
    """The table, and one page in which every row carries its header. Lines above the header open that page."""
    try:
        rows = max((_rows(text, delimiter) for delimiter in ",;\t|"), key=_regularity)
    except csv.Error as error:
        raise UnreadableError(f"it is not valid CSV: {error}") from error
    if not rows:
        raise UnreadableError("it has no rows")
    width = max(map(len, rows))
    start = next(index for index, row in enumerate(rows) if 2 * sum(map(bool, row)) > min(width, _usual_width(rows)))
    header, *body = (row + [""] * (width - len(row)) for row in rows[start:])
    table = Table(_distinct(header), body)
    lines = [" ".join(filter(None, row)) for row in rows[:start]]
    lines += [
        "; ".join(f"{name}: {cell}" for name, cell in zip(table.columns, row, strict=True) if cell) for row in body
    ]
    return table, "\n".join(lines or [", ".join(table.columns)])


def _rows(text: str, delimiter: str) -> list[list[str]]:
    """Without blank rows, or the empty cells that a spreadsheet leaves at their ends."""
    rows = [
        [" ".join(cell.split()) for cell in row]
        for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    ]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return [row for row in rows if row and not row[0].startswith("sep=")]


def _usual_width(rows: list[list[str]]) -> int:
    return max(Counter(map(len, rows)).items(), key=lambda item: (item[1], item[0]))[0]


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """The right delimiter gives the header, too, the usual number of cells. A decimal comma does not."""
    usual = _usual_width(rows) if rows else 0
    return sum(len(row) >= usual for row in rows) * (usual > 1), usual


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or "column"
        while (not header[number - 1] and name == "column") or name.lower() in map(str.lower, names):
            name = f"{name}_{number}"
        names.append(name)
    return names
