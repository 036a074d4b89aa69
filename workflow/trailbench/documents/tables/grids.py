"""Finds the titles, header and body of tables whose cells may be merged, as in web pages, Word and Excel."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from trailbench.documents.tables.headers import has_row_of_units, has_two_header_rows, is_all_body
from trailbench.documents.tables.rows import header_row, is_missing, row_text, to_table
from trailbench.records.documents import Table
from trailbench.text.figures import is_figure

# None is a cell that the one on its left spreads over. A cell that spreads downwards is repeated.
Grid = list[list[str | None]]

MOST_ROWS_FOR_HEADER = 50
# The start of a line that Markdown would take for a heading, a fence, HTML or an underline.
_OPENS_A_BLOCK = re.compile(r"^(?=#+(?: |$)|```|~~~|<|[-=]+$)", re.MULTILINE)


class Located(NamedTuple):
    """A table, with what is needed to find it in its document's text."""

    table: Table
    opening: str
    """The words with which the table begins in the text."""
    title: str = ""


@dataclass(frozen=True)
class TableParts:
    """A table, split into the titles above it, its header and its body."""

    titles: list[str]
    header: list[str]
    """The header is empty for a table of labels and values."""
    body: list[list[str]]
    units: tuple[str, ...] = ()
    """Each column's unit, if a row under the header gives them."""

    def lines(self) -> list[str]:
        """Write the table as lines, in which every row carries its header, or each value its label."""
        names = [f"{name} ({unit})" if unit else name for name, unit in zip_longest(self.header, self.units)]
        rows = [row_text(names, row) if self.header else _labelled(row) for row in self.body]
        unused = [name for index, name in enumerate(self.header) if name and not any(row[index] for row in self.body)]
        return [line for line in (*self.titles, ", ".join(unused), *rows) if line]

    def markdown(self) -> str:
        """Write the table as lines that are plain text to Markdown."""
        return as_text("\n".join(self.lines()))

    def table(self) -> Table:
        """Return the table to query. Without a header, its columns are a label and values."""
        header = self.header or ["label"] + ["value"] * (len(self.body[0]) - 1)
        return to_table(header, self.body)


def _labelled(row: list[str]) -> str:
    """Write a row that has no header as `label: value`."""
    if len(row) % 2 == 0 and all(label.endswith(":") for label in row[::2]):
        return "; ".join(f"{label} {value}" for label, value in zip(row[::2], row[1::2], strict=True))
    label = row[0].removesuffix(":")
    values = "; ".join(filter(None, row[1:]))
    return ": ".join(filter(None, [label, values]))


def as_text(text: str) -> str:
    """Escape text so that Markdown finds no heading or code block in it."""
    return _OPENS_A_BLOCK.sub(r"\\", text)


def in_pairs(grid: Grid, emphasised: Collection[tuple[int, int]]) -> Grid | None:
    """Rearrange a form as two columns, of labels and values. Return None if the grid is not a form.

    In a form only the labels are emphasised, however many stand in a row.
    """
    filled: set[tuple[int, int]] = set()
    for row, cells in enumerate(grid):
        filled.update((row, column) for column, cell in enumerate(cells) if cell)
    labels = {(row, column) for row, column in filled if column % 2 == 0}
    if len(grid[0]) % 2 or not labels or filled.intersection(emphasised) != labels:
        return None
    return [cells[column : column + 2] for cells in grid for column in range(0, len(cells), 2)]


def _has_no_header(rows: list[list[str]], doubtful: bool) -> bool:
    """Say whether the rows are labels and values. Where a header is `doubtful`, two columns must show theirs."""
    if shows_no_header(rows) or is_all_body(rows):
        return True
    if len(rows[0]) != 2 or len(rows) < 2 or not rows[0][0]:
        return False
    values = [value for _, value in rows[1:] if not is_missing(value)]
    figures = sum(bool(re.match(r"\W*\d", value)) for value in values)
    # The values of one column are of one kind, as $2,150 and 24 months are not.
    kinds = {("%" in value, any(map(str.isalpha, value))) for value in values}
    if doubtful and (figures < len(values) or len(kinds) > 1):
        return True
    # A mix of figures and words is a list of facts, and not a column.
    return 0.2 <= figures / (len(values) or 1) <= 0.8


def shows_no_header(rows: list[list[str]]) -> bool:
    """Say whether a table plainly has no header: its labels end in colons, or its first value is a figure."""
    if len(rows[0]) > 1 and all(row[0].endswith(":") for row in rows[:3]):
        return True
    if len(rows[0]) != 2 or len(rows) < 2:
        return False
    label, value = rows[0]
    return bool(label) and is_figure(value)


def split_grid(grid: Grid, header_count: int | None = 0, *, doubtful: bool = False) -> TableParts:
    """Split a grid into titles, header and body, without its empty rows and columns. Its rows must be of one length.

    The first `header_count` rows are known to be titles or header. None means that there is known to be no header.
    """
    known = sum(any(row) for row in grid[: header_count or 0])
    grid = [row for row in grid if any(row)]
    if not grid:
        return TableParts([], [], [])
    _merge_divided_headings(grid)
    spread = [_spread(row) for row in grid]
    used = [index for index, column in enumerate(zip(*grid, strict=True)) if any(column)]
    filled = [[cells[index] for index in used] for cells in spread[:MOST_ROWS_FOR_HEADER]]
    grid = [[row[index] for index in used] for row in grid]

    start, end = _header_bounds(grid, filled, known)
    is_only_guessed = not known and end == start + 1
    if header_count is None or (is_only_guessed and _has_no_header(filled[start:], doubtful)):
        end = start
    header = []
    for column in zip(*filled[start:end], strict=True):
        names = dict.fromkeys(name for name in column if name)
        header.append(" ".join(names))
    titles = [" ".join(filter(None, row)) for row in grid[:start]]
    body = [
        _body_row(row, [cells[index] for index in used], header)
        for row, cells in zip(grid[end:], spread[end:], strict=True)
    ]
    if header and has_row_of_units(body):
        units = tuple("" if is_missing(unit) or "unit" in unit.lower() else unit.strip("()[]") for unit in body[0])
        return TableParts(titles, header, body[1:], units)
    return TableParts(titles, header, body)


def _merge_divided_headings(grid: Grid) -> None:
    """Treat the empty cells after a heading as merged with it, if the next row divides that heading."""
    top = next((number for number, row in enumerate(grid) if sum(map(bool, row)) > 1), 0)
    if has_two_header_rows(grid[top : top + MOST_ROWS_FOR_HEADER]):
        upper, lower = grid[top : top + 2]
        grid[top] = [None if index and cell == "" and lower[index] else cell for index, cell in enumerate(upper)]


def _body_row(row: list[str | None], spread: list[str], header: list[str]) -> list[str]:
    """Give a value that is merged across columns to each that has a name of its own. A label is given once."""
    cells = [cell or "" for cell in row]
    origin = 0
    for index, cell in enumerate(row):
        if cell is not None:
            origin = index
        elif origin and header and header[index] not in ("", header[index - 1]):
            cells[index] = spread[index]
    return cells


def _header_bounds(grid: Grid, filled: list[list[str]], known: int) -> tuple[int, int]:
    """Return the header's first row, and the row after its last. `filled` has merged cells repeated across."""
    start = header_row([_shape(row) for row in filled])
    if known:
        start = min(start, known - 1)
    # A row above that has an empty corner and merged cells groups the columns.
    while start and not grid[start - 1][0] and None in grid[start - 1]:
        start -= 1
    end = max(start + 1, min(known, len(filled)))
    while end < len(filled) - 1 and _divides(grid[end], grid[end - 1]):
        end += 1
    return start, end


def _spread(row: list[str | None]) -> list[str]:
    """Repeat each merged cell in the columns that it spreads over."""
    cells = [""]
    for cell in row:
        cells.append(cells[-1] if cell is None else cell)
    return cells[1:]


def _shape(row: list[str]) -> list[str]:
    """Return the cells by which `header_row` should judge how full a row is.

    A title is one text, however far it spreads. A header may leave its corner empty.
    """
    if row[0] and len(set(row) - {""}) == 1:
        return row[:1]
    if all(row[1:]):
        return [row[0] or "corner", *row[1:]]
    last_filled = max(index for index, cell in enumerate(row) if cell)
    return row[: last_filled + 1]


def _divides(row: list[str | None], above: list[str | None]) -> bool:
    """Say whether a row names the parts of a heading that spreads over several columns."""
    parts = any(upper is None and cell for upper, cell in zip(above, row, strict=True))
    return parts and not any(map(is_figure, row))
