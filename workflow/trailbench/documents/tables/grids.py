"""Tables whose cells may be merged, as web pages, Word and Excel have them."""

import re
from dataclasses import dataclass

from trailbench.documents.tables.rows import header_row, row_text

# None is a cell that the one on its left spreads over. A cell that spreads downwards is repeated.
Grid = list[list[str | None]]

_FIGURE = re.compile(r"(?!(19|20)\d\d$)\W*\d[\d\W]*")
_OPENS_A_BLOCK = re.compile(r"^(?=#+(?: |$)|```|~~~|<|[-=]+$)", re.MULTILINE)


@dataclass(frozen=True)
class Parted:
    titles: list[str]
    header: list[str]
    body: list[list[str]]

    def lines(self) -> list[str]:
        """Every row carries its header."""
        rows = [row_text(self.header, row) for row in self.body]
        unused = [name for index, name in enumerate(self.header) if name and not any(row[index] for row in self.body)]
        return [as_text(line) for line in (*self.titles, ", ".join(unused), *rows) if line]


def as_text(text: str) -> str:
    """So that Markdown finds no heading or code block in it."""
    return _OPENS_A_BLOCK.sub(r"\\", text)


def part(grid: Grid, marked: int = 0) -> Parted:
    """`marked` rows are known to be titles or header. The rows must be of one length."""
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
    return parts and not any(_FIGURE.fullmatch(cell or "") for cell in row)
