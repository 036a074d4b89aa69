"""CSV files: a table to query, and its rows as text."""

import csv
import io
import re
from collections import Counter

from trailbench.corpus.pdf import UnreadableError
from trailbench.records.documents import Table

# Leading zeros mark a code, and fifteen digits are all that a float keeps.
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([, ]\d{3}){1,4})(\.\d+)?([eE][-+]?\d{1,2})?", re.ASCII)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "null")
_CONVENTIONS = (str.maketrans("−", "-", "$€£"), str.maketrans("−,.", "-.,", "$€£"))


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
    # A last row of totals is there to read, and would double every sum.
    totals = len(body) > 1 and re.fullmatch(r"(grand )?totals?:?", next(filter(None, body[-1])), re.IGNORECASE)
    table = Table(_distinct(header), body[:-1] if totals else body)
    lines = [" ".join(filter(None, row)) for row in rows[:start]]
    lines += [
        "; ".join(f"{name}: {cell}" for name, cell in zip(table.columns, row, strict=True) if cell) for row in body
    ]
    return table, "\n".join(lines or [", ".join(table.columns)])


def typed_column(table: Table, index: int) -> tuple[str, list[str | None]]:
    """Its SQL type and values. It is numeric if all of it reads so with a decimal point, or else with a comma."""
    cells = [row[index] for row in table.rows]
    for convention in _CONVENTIONS:
        figures = [None if cell.lower() in _NOTHING else cell.translate(convention).strip() for cell in cells]
        present = [figure for figure in figures if figure is not None]
        if present and all(map(_NUMBER.fullmatch, present)):
            kind = "REAL" if any(set(figure) & set(".eE") for figure in present) else "INTEGER"
            return kind, [figure and re.sub("[, ]", "", figure) for figure in figures]
    return "TEXT", [cell or None for cell in cells]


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
        name = name or f"column_{number}"
        while name.lower() in map(str.lower, names):
            name = f"{name}_{number}"
        names.append(name)
    return names
