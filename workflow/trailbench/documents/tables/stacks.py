"""Finds where one table ends and the next begins, when they stand one under another or side by side."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from trailbench.documents.tables.grids import Grid
from trailbench.documents.tables.headers import DATE
from trailbench.documents.tables.rows import is_missing
from trailbench.text.figures import YEAR, is_figure

Row = list[str | None]

# The rows on either side that show what a table's figures are like.
COMPARED = 20


def stacked(grid: Grid, emphasised: Collection[int] = ()) -> Iterator[slice]:
    """Return the rows of each table in a grid. `emphasised` has the rows that are formatted as headers are."""
    # A row with one cell is a title or a note, and no row of a table.
    rows = [index for index, row in enumerate(grid) if _count_filled(row) > 1]
    starts = [0]
    header_position = 0
    for position in range(1, len(rows) - 1):
        if position - header_position < 2:
            continue
        above, index, below = rows[position - 1 : position + 2]
        has_text_between = [any(row) for row in grid[above + 1 : index]]
        names = _names(grid[index], grid[above])
        if not (names or has_text_between):
            continue
        stands_out = index in emphasised and above not in emphasised and below not in emphasised
        header = grid[rows[header_position]]
        earlier = [grid[row] for row in rows[max(header_position + 1, position - COMPARED) : position]]
        later = [grid[row] for row in rows[position : position + 3]]
        follows_blank_row = not all(has_text_between)
        if follows_blank_row:
            has_own_title = has_text_between[-1] and _is_about_one_thing(header) and _are_unlike(earlier, later)
            has_header = bool(names) and (stands_out or _heads_after_gap(names, grid[above], grid[index], grid[below]))
            is_new = has_own_title or has_header
        else:
            under_figures = any(is_figure(grid[above][column]) for column in names)
            is_new = under_figures and (stands_out or _heads_without_gap(header, earlier, later))
        if is_new:
            # Its titles go with it, and the notes of the table above stay behind.
            blank_rows = (row for row in range(above + 1, index) if not any(grid[row]))
            starts.append(next(blank_rows, above + 1))
            header_position = position
    return (slice(start, end) for start, end in pairwise([*starts, len(grid)]))


def side_by_side(grid: Grid) -> list[list[int]]:
    """Return the columns of each table in a grid, without the empty ones. An empty column alone does not part two."""
    blocks: list[list[int]] = []
    for column, cells in enumerate(zip(*grid, strict=True)):
        if not any(cells):
            continue
        is_after_gap = not blocks or all(cell == "" for cell in (row[column - 1] for row in grid))
        if is_after_gap:
            blocks.append([])
        blocks[-1].append(column)

    tables = blocks[:1]
    for block in blocks[1:]:
        if _are_two_tables(grid, tables[-1], block):
            tables.append(block)
        else:
            tables[-1] = [*tables[-1], *block]
    return tables


def _are_two_tables(grid: Grid, left: list[int], right: list[int]) -> bool:
    """Say whether the columns on the right have labels of their own, and either other rows or figures of their own."""

    def rows_of(columns: list[int]) -> Grid:
        return [cells for cells in ([row[column] for column in columns] for row in grid) if _count_filled(cells) > 1]

    left_rows = rows_of(left)
    right_rows = rows_of(right)
    if len(left_rows) < 2 or len(right_rows) < 2:
        return False
    if left_rows[0] == right_rows[0]:
        return True
    has_labels = not any(is_figure(label) and not DATE.fullmatch(label or "") for label, *_ in right_rows[1:])
    both_have_figures = all(any(map(is_figure, rows[-1][1:])) for rows in (left_rows, right_rows))
    return has_labels and (len(left_rows) != len(right_rows) or both_have_figures)


def _count_filled(row: Row) -> int:
    return sum(map(bool, row))


def _names(row: Row, above: Row) -> list[int]:
    """Return the columns that a row names, if it could be a header. Years and dates may name those of figures."""
    for cell, upper in zip(row, above, strict=True):
        if is_figure(cell):
            is_date_under_amount = DATE.fullmatch(cell or "") and is_figure(upper) and not DATE.match(upper or "")
            if not is_date_under_amount:
                return []
    columns = [column for column, cell in enumerate(row) if cell and not is_missing(cell)]
    are_distinct = len({row[column] for column in columns}) == len(columns)
    return columns if len(columns) >= 2 and are_distinct else []


def _heads_after_gap(names: list[int], above: Row, row: Row, below: Row) -> bool:
    """Say whether a row after a blank one is a header: it names columns of figures, or begins a wider table."""
    if any(is_figure(above[column]) or is_figure(below[column]) for column in names):
        return True
    shape = [bool(cell) for cell in row]
    is_like_below = shape == [bool(cell) for cell in below]
    is_like_above = shape == [bool(cell) for cell in above]
    return is_like_below and not is_like_above and len(names) > _count_filled(above)


def _heads_without_gap(header: Row, earlier: Grid, later: Grid) -> bool:
    """Say whether the first of the `later` rows is a header, though no blank row comes before it.

    A row of "TBD", or of figures that look like years, is no header. The table must be seen to start again.
    """
    row, *body = later
    years = [int(cell) for cell in row if cell and YEAR.fullmatch(cell)]
    if years:
        steps = {after - before for before, after in pairwise(years)}
        if len(years) > 2 and steps in ({1}, {-1}):
            return True
        return steps <= {1, -1} and _are_unlike(earlier, body)
    labels = [label for label, *_ in earlier]
    are_distinct = len(set(labels)) == len(labels)
    labels_start_again = are_distinct and body[0][0] == labels[0] and row[0] not in labels
    return row[0] == header[0] or labels_start_again or _are_unlike(earlier, body)


def _is_about_one_thing(header: Row) -> bool:
    """Say whether a header is two names without digits, as "Region, Revenue" is.

    The sections of a statement differ in size as separate tables do, but share their years.
    """
    return _count_filled(header) == 2 and not any(re.search(r"\d", cell or "") for cell in header)


def _are_unlike(earlier: Grid, later: Grid) -> bool:
    """Say whether, in some column, all the figures of one grid are over ten times as large as all of the other."""
    earlier_columns = zip(*earlier, strict=True)
    later_columns = zip(*later, strict=True)
    for upper_cells, lower_cells in zip(earlier_columns, later_columns, strict=True):
        upper = [_size(cell) for cell in upper_cells if cell and is_figure(cell)]
        lower = [_size(cell) for cell in lower_cells if cell and is_figure(cell)]
        if upper and lower and (min(upper) > 10 * max(lower) > 0 or min(lower) > 10 * max(upper) > 0):
            return True
    return False


def _size(figure: str) -> float:
    """Return the rough size of a figure, with either decimal mark, by dropping its decimals and its signs."""
    return float(re.sub(r"[.,]\d{1,2}(?!\d)|\D", "", figure)[:18] or 0)
