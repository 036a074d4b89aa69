"""Rows of cells, as a CSV file has them: a table to query, and its rows as text."""

import csv
import io
import re
from collections import Counter

from trailbench.documents.isolation import UnreadableError
from trailbench.records.documents import Table
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import parse_number

# Leading zeros mark a code, and fifteen digits are all that a float keeps.
_NUMBER = re.compile(r"([-+]?)(?!0\d|\d{16})(\d[\d., ]*)([eE][-+]?\d{1,2})?", re.ASCII)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "null")
_SIGNS = str.maketrans("−", "-", "$€£¥%")
_BRACKETED = re.compile(r"\(\s*(.*?)\s*\)")
DELIMITERS = ",;\t|"


def parse_csv(text: str) -> tuple[Table, str]:
    """The table, and one page in which every row carries its header. Lines above the header open that page."""
    try:
        rows = max((_rows(text, delimiter) for delimiter in DELIMITERS), key=_regularity)
    except csv.Error as error:
        raise UnreadableError(f"it is not valid CSV: {error}") from error
    if not rows:
        raise UnreadableError("it has no rows")
    start = header_row(rows)
    width = max(map(len, rows))
    header, *body = (row + [""] * (width - len(row)) for row in rows[start:])
    table = to_table(header, body)
    lines = [" ".join(filter(None, row)) for row in rows[:start]] + [row_text(table.columns, row) for row in body]
    return table, "\n".join(lines or [", ".join(table.columns)])


def header_row(rows: list[list[str]]) -> int:
    """The first that is more than half full. Titles stand above it. No row may end in an empty cell."""
    usual = _usual_width(rows)
    return next((index for index, row in enumerate(rows) if 2 * sum(map(bool, row)) > usual), 0)


def to_table(header: list[str], body: list[list[str]]) -> Table:
    # A last row of totals is there to read, and would double every sum.
    totals = len(body) > 1 and re.fullmatch(r"(grand )?totals?:?", next(filter(None, body[-1]), ""), re.IGNORECASE)
    return Table(distinct(header), body[:-1] if totals else body)


def row_text(columns: list[str], row: list[str]) -> str:
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(columns, row, strict=True) if cell)


def typed_column(cells: list[str], language: Language = "english") -> tuple[str, list[str | None]]:
    """Its SQL type and values. It is numeric if all of it reads so with the language's decimal mark, or the other."""
    figures = [_figure(cell.translate(_SIGNS)) for cell in cells]
    for comma in (has_decimal_comma(language), not has_decimal_comma(language)):
        values = [figure and _plain(figure, comma) for figure in figures]
        if any(values) and "" not in values:
            return "REAL" if any(set(value or "") & set(".eE") for value in values) else "INTEGER", values
    return "TEXT", [cell or None for cell in cells]


def _plain(figure: str, comma: bool) -> str:
    """As SQLite reads it, or empty if it is no number."""
    match = _NUMBER.fullmatch(figure)
    value = parse_number(match[2], comma, strict=True) if match else None
    return f"{match[1]}{value:f}{match[3] or ''}" if match and value is not None else ""


def _figure(cell: str) -> str | None:
    """Accountants put a negative figure in brackets."""
    if (cell := cell.strip()).lower() in _NOTHING:
        return None
    return f"-{match[1]}" if (match := _BRACKETED.fullmatch(cell)) else cell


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


def distinct(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for number, name in enumerate(header, 1):
        name = name.replace("\0", "") or f"column_{number}"
        while name.lower() in names:
            name = f"{name}_{number}"
        names[name.lower()] = name
    return list(names.values())
