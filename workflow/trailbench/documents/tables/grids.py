"""Tables whose cells may be merged, as web pages, Word and Excel have them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from trailbench.documents.tables.rows import header_row, is_missing, row_text, to_table
from trailbench.records.documents import Table

# None is a cell that the one on its left spreads over. A cell that spreads downwards is repeated.
Grid = list[list[str | None]]

_FIGURE = re.compile(r"(?!(19|20)\d\d$)\W*\d[\d\W]*")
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


def stacked(grid: Grid, emphasised: Collection[int] = ()) -> Iterator[slice]:
    """The rows of each table, where several stand one under another. Those `emphasised` are set as headers are."""
    rows = [index for index, row in enumerate(grid) if sum(map(bool, row)) > 1]
    starts, length = [0], 0
    for above, index, below in zip(rows, rows[1:], rows[2:], strict=False):
        length += 1
        apart = not all(map(any, grid[above:index]))
        set_off = index in emphasised and not {above, below} & {*emphasised}
        if length > 1 and _is_new_header(grid[above], grid[index], grid[below], apart, set_off):
            # Its titles go with it, and the notes of the table above stay behind.
            starts.append(next((row for row in range(above + 1, index) if not any(grid[row])), above + 1))
            length = 0
    return (slice(start, end) for start, end in pairwise([*starts, len(grid)]))


def _is_new_header(
    above: list[str | None], row: list[str | None], below: list[str | None], apart: bool, set_off: bool
) -> bool:
    if any(map(is_figure, row)):
        return False
    names = [index for index, cell in enumerate(row) if cell and not is_missing(cell)]
    if len({row[index] for index in names}) < max(2, len(names)):
        return False
    under_figures = sum(is_figure(above[index]) for index in names)
    if apart:
        reshaped = list(map(bool, row)) == list(map(bool, below)) != list(map(bool, above))
        over_figures = any(is_figure(below[index]) for index in names)
        return set_off or bool(under_figures) or over_figures or (reshaped and len(names) > sum(map(bool, above)))
    return under_figures > 1 or (set_off and bool(under_figures))


def is_figure(cell: str | None) -> bool:
    return bool(cell and _FIGURE.fullmatch(cell))


def _has_no_header(rows: list[list[str]], doubtful: bool) -> bool:
    """Whether the rows are labels and values. Where a header is `doubtful`, two columns must show theirs."""
    if len(rows[0]) > 1 and all(row[0].endswith(":") for row in rows[:3]):
        return True
    if len(rows[0]) != 2 or len(rows) < 2 or not rows[0][0]:
        return False
    first, *values = (row[1] for row in rows)
    values = [value for value in values if not is_missing(value)]
    figures = sum(bool(re.match(r"\W*\d", value)) for value in values)
    if doubtful and figures < len(values):
        return True
    return is_figure(first) or 0.2 <= figures / (len(values) or 1) <= 0.8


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
