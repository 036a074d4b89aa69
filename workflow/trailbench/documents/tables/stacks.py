"""Where one table ends and the next begins, when they stand one under another."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from trailbench.documents.tables.grids import Grid
from trailbench.documents.tables.rows import is_missing
from trailbench.text.figures import YEAR, is_figure

Row = list[str | None]

# The rows on either side that show what a table's figures are like.
COMPARED = 20
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?|\d\d?([./])\d\d?\2\d{4}")


def stacked(grid: Grid, emphasised: Collection[int] = ()) -> Iterator[slice]:
    """The rows of each table. Those `emphasised` are set as headers are."""
    rows = [index for index, row in enumerate(grid) if sum(map(bool, row)) > 1]
    starts, first = [0], 0
    for at, (above, index, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False), 1):
        if at - first < 2:
            continue
        between = list(map(any, grid[above + 1 : index]))
        set_off = index in emphasised and not {above, below} & {*emphasised}
        names = _names(grid[index], grid[above])
        if not (names or between):
            continue
        header, earlier = grid[rows[first]], [grid[row] for row in rows[max(first + 1, at - COMPARED) : at]]
        later = [grid[row] for row in rows[at : at + 3]]
        if not all(between):
            titled = between[-1] and _is_about_one_thing(header) and _are_unlike(earlier, later)
            is_new = titled or (bool(names) and (set_off or _heads_after_gap(names, earlier[-1], *later[:2])))
        else:
            under_figures = any(is_figure(earlier[-1][column]) for column in names)
            is_new = under_figures and (set_off or _heads_without_gap(header, earlier, later))
        if is_new:
            # Its titles go with it, and the notes of the table above stay behind.
            starts.append(next((row for row in range(above + 1, index) if not any(grid[row])), above + 1))
            first = at
    return (slice(start, end) for start, end in pairwise([*starts, len(grid)]))


def _names(row: Row, above: Row) -> list[int]:
    """The columns that the row names, if it could be a header. Years and dates may name those of figures."""
    for cell, upper in zip(row, above, strict=True):
        if is_figure(cell) and not (_DATE.fullmatch(cell or "") and is_figure(upper) and not _DATE.match(upper or "")):
            return []
    names = [column for column, cell in enumerate(row) if cell and not is_missing(cell)]
    return names if len({row[column] for column in names}) >= max(2, len(names)) else []


def _heads_after_gap(names: list[int], above: Row, row: Row, below: Row) -> bool:
    reshaped = list(map(bool, row)) == list(map(bool, below)) != list(map(bool, above))
    by_figures = any(is_figure(above[column]) or is_figure(below[column]) for column in names)
    return by_figures or (reshaped and len(names) > sum(map(bool, above)))


def _heads_without_gap(header: Row, earlier: Grid, later: Grid) -> bool:
    """A row of "TBD", or of figures that look like years, is no header. The table must be seen to start again."""
    row, *body = later
    years = [int(cell) for cell in row if cell and YEAR.fullmatch(cell)]
    steps = {after - before for before, after in pairwise(years)}
    if years:
        return (steps in ({1}, {-1}) and len(years) > 2) or (steps <= {1, -1} and _are_unlike(earlier, body))
    labels = [each[0] for each in earlier]
    repeats = len(set(labels)) == len(labels) and body[0][0] == labels[0] and row[0] not in labels
    return row[0] == header[0] or repeats or _are_unlike(earlier, body)


def _is_about_one_thing(header: Row) -> bool:
    """As "Region, Revenue" is. The sections of a statement differ in size too, but share their years."""
    return sum(map(bool, header)) == 2 and not any(re.search(r"\d", cell or "") for cell in header)


def _are_unlike(earlier: Grid, later: Grid) -> bool:
    """Whether in some column of figures all of the one are ten times as large as all of the other."""
    for columns in zip(zip(*earlier, strict=True), zip(*later, strict=True), strict=True):
        one, other = ([_size(cell or "") for cell in column if is_figure(cell)] for column in columns)
        if one and other and (min(one) > 10 * max(other) > 0 or min(other) > 10 * max(one) > 0):
            return True
    return False


def _size(figure: str) -> float:
    """Roughly, with either decimal mark."""
    return float(re.sub(r"[.,]\d{1,2}(?!\d)|\D", "", figure)[:18] or 0)
