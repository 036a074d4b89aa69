"""Tells from a table's first rows what its header is: none, two rows, or one with a row of units below it."""

import re
from collections.abc import Sequence

from trailbench.documents.tables.rows import is_missing
from trailbench.text.figures import YEAR, is_figure

Rows = Sequence[Sequence[str | None]]
SAMPLED_ROWS = 20
LONGEST_UNIT = 12
# Such as 2024-03, 2024-03-31 or 31/3/2024.
DATE = re.compile(r"\d{4}-\d\d(-\d\d)?|\d\d?([./])\d\d?\2\d{4}")


def is_all_body(rows: Rows) -> bool:
    """Say whether the first row is like those below it in every column, and has a figure or a date as they do."""
    if len(rows) < 2:
        return False
    first = [_kind(cell) for cell in rows[0]]
    below = _kinds_of_columns(rows[1:])
    is_alike = all(kind in kinds for kind, kinds in zip(first, below, strict=True) if kind and kinds)
    return is_alike and bool(first[0]) and ("figure" in first or "date" in first)


def has_two_header_rows(rows: Rows) -> bool:
    """Say whether the second row divides headings of the first, which a CSV file saves with empty cells after them."""
    if len(rows) < 3:
        return False
    upper, lower, *body = rows
    divided = [
        column for column in range(1, len(upper)) if upper[column] == "" and lower[column] and any(upper[:column])
    ]
    has_figures = all("figure" in kinds for column, kinds in enumerate(_kinds_of_columns(body)) if column in divided)
    return bool(divided) and has_figures and "figure" not in map(_kind, lower)


def has_row_of_units(rows: Rows) -> bool:
    """Say whether the first row has a short word over each column of figures, and no label of its own."""
    if len(rows) < 2:
        return False
    units = []
    for cell, kinds in zip(rows[0], _kinds_of_columns(rows[1:]), strict=True):
        if kinds == {"figure"} and cell and not is_missing(cell):
            units.append(cell)
        elif cell and not is_missing(cell) and not re.fullmatch(r"\W*units?\W*|[(\[].*[)\]]", cell, re.IGNORECASE):
            return False
    return bool(units) and all(len(unit) <= LONGEST_UNIT and not unit[0].isdigit() and _is_unit(unit) for unit in units)


def _is_unit(cell: str) -> bool:
    return not any(map(str.isdigit, cell)) or _kind(cell) == "words"


def _kinds_of_columns(rows: Rows) -> list[set[str]]:
    return [set(map(_kind, column)) - {""} for column in zip(*rows[:SAMPLED_ROWS], strict=True)]


def _kind(cell: str | None) -> str:
    """Return `date`, `year`, `figure` or `words`, or nothing for a cell with no value."""
    if not cell or is_missing(cell):
        return ""
    if DATE.fullmatch(cell):
        return "date"
    if YEAR.fullmatch(cell):
        return "year"
    return "figure" if is_figure(cell) else "words"
