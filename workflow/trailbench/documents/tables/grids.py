"""Tables whose cells may be merged, as web pages, Word and Excel have them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from trailbench.documents.tables.rows import header_row, is_missing, row_text, to_table
from trailbench.records.documents import Table
from trailbench.text.figures import is_figure

# None is a cell that the one on its left spreads over. A cell that spreads downwards is repeated.
Grid = list[list[str | None]]

_OPENS_A_BLOCK = re.compile(r"^(?=#+(?: |$)|```|~~~|<|[-=]+$)", re.MULTILINE)


class Located(NamedTuple):
    table: Table
    opening: str
    """The words with which it begins in the text."""
    title: str = ""


@dataclass(frozen=True)
class Parted:
    titles: list[str]
    header: list[str]
    """Empty for a table of labels and values."""
    body: list[list[str]]

    def lines(self) -> list[str]:
        """Every row carries its header, or each value its label."""
        rows = [row_text(self.header, row) if self.header else _labelled(row) for row in self.body]
        unused = [name for index, name in enumerate(self.header) if name and not any(row[index] for row in self.body)]
        return [line for line in (*self.titles, ", ".join(unused), *rows) if line]

    def markdown(self) -> str:
        return as_text("\n".join(self.lines()))

    def table(self) -> Table:
        return to_table(self.header or ["label", *["value"] * (len(self.body[0]) - 1)], self.body)


def _labelled(row: list[str]) -> str:
    if len(row) % 2 == 0 and all(label.endswith(":") for label in row[::2]):
        return "; ".join(f"{label} {value}" for label, value in zip(row[::2], row[1::2], strict=True))
    return ": ".join(filter(None, [row[0].removesuffix(":"), "; ".join(filter(None, row[1:]))]))


def as_text(text: str) -> str:
    """So that Markdown finds no heading or code block in it."""
    return _OPENS_A_BLOCK.sub(r"\\", text)


def in_pairs(grid: Grid, emphasised: Collection[tuple[int, int]]) -> Grid | None:
    """As two columns, if it is a form in which only the labels are emphasised, however many stand in a row."""
    filled = {(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell}
    labels = {(row, column) for row, column in filled if column % 2 == 0}
    if len(grid[0]) % 2 or not labels or filled.intersection(emphasised) != labels:
        return None
    return [row[at : at + 2] for row in grid for at in range(0, len(row), 2)]


def _has_no_header(rows: list[list[str]], doubtful: bool) -> bool:
    """Whether the rows are labels and values. Where a header is `doubtful`, two columns must show theirs."""
    if shows_no_header(rows):
        return True
    if len(rows[0]) != 2 or len(rows) < 2 or not rows[0][0]:
        return False
    values = [row[1] for row in rows[1:] if not is_missing(row[1])]
    figures = sum(bool(re.match(r"\W*\d", value)) for value in values)
    # The values of one column are of one kind, as $2,150 and 24 months are not.
    kinds = {("%" in value, any(map(str.isalpha, value))) for value in values}
    if doubtful and (figures < len(values) or len(kinds) > 1):
        return True
    return 0.2 <= figures / (len(values) or 1) <= 0.8


def shows_no_header(rows: list[list[str]]) -> bool:
    """Its labels end in colons, or its first value is a figure."""
    if len(rows[0]) > 1 and all(row[0].endswith(":") for row in rows[:3]):
        return True
    return len(rows[0]) == 2 and len(rows) > 1 and bool(rows[0][0]) and is_figure(rows[0][1])


def part(grid: Grid, marked: int | None = 0, *, doubtful: bool = False) -> Parted:
    """`marked` rows are known to be titles or header, and None that none is. The rows must be of one length."""
    headless, marked = marked is None, marked or 0
    marked = sum(map(any, grid[:marked]))
    if not (grid := [row for row in grid if any(row)]):
        return Parted([], [], [])
    used = [index for index, column in enumerate(zip(*grid, strict=True)) if any(column)]
    filled = [[_spread(row)[index] for index in used] for row in grid[:50]]
    grid = [[row[index] for index in used] for row in grid]
    shapes = list(map(_shape, filled))
    start = min(header_row(shapes), marked - 1) if marked else header_row(shapes)
    while start and not grid[start - 1][0] and None in grid[start - 1]:
        start -= 1
    end = max(start + 1, min(marked, len(filled)))
    while end < len(filled) - 1 and _divides(grid[end], grid[end - 1]):
        end += 1
    if headless or (not marked and end == start + 1 and _has_no_header(filled[start:], doubtful)):
        end = start
    header = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*filled[start:end], strict=True)]
    titles = [" ".join(filter(None, row)) for row in grid[:start]]
    return Parted(titles, header, [[cell or "" for cell in row] for row in grid[end:]])


def _spread(row: list[str | None]) -> list[str]:
    cells = [""]
    for cell in row:
        cells.append(cells[-1] if cell is None else cell)
    return cells[1:]


def _shape(row: list[str]) -> list[str]:
    """A title is one text, however far it spreads. A header may leave its corner empty."""
    if row[0] and len(set(row) - {""}) == 1:
        return row[:1]
    if all(row[1:]):
        return [row[0] or "corner", *row[1:]]
    return row[: max(index for index, cell in enumerate(row) if cell) + 1]


def _divides(row: list[str | None], above: list[str | None]) -> bool:
    """Whether a row names the parts of a heading that spreads over several columns."""
    parts = any(upper is None and cell for upper, cell in zip(above, row, strict=True))
    return parts and not any(map(is_figure, row))
