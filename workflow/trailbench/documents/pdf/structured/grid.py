"""Runs of rows, and the columns in which their figures line up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from trailbench.documents.pdf.structured.lines import Line, is_figure, is_row
from trailbench.documents.pdf.structured.sheet import Span

MOST_LINES_BETWEEN_ROWS = 8


@dataclass
class Column:
    left: float
    right: float

    def meets(self, span: "Span | Column") -> bool:
        return min(self.right, span.right) - max(self.left, span.left) > 0.5


@dataclass
class Row:
    line: int
    label: list[Span]
    cells: dict[int, Span]
    """By column."""


@dataclass
class Grid:
    columns: list[Column]
    rows: list[Row]
    left: float
    height: float
    """Of a line."""

    def level(self, row: int) -> float:
        return next(iter(self.rows[row].cells.values())).middle


def find_grids(lines: list[Line]) -> Iterator[Grid]:
    for run in _runs(lines):
        if (grid := _grid(lines, run)) and not _lists_pages(grid):
            yield grid


def _runs(lines: list[Line]) -> Iterator[list[int]]:
    run: list[int] = []
    for index, line in enumerate(lines):
        if not is_row(line) or (len(line) == 1 and not _beside(lines[index - 1], line)):
            continue
        if run and not _goes_on(lines[run[-1] : index + 1]):
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def _beside(label: Line, line: Line) -> bool:
    return label[-1].right < line[0].left and abs(line[0].middle - label[0].middle) < 0.7 * line[0].height


def _goes_on(lines: list[Line]) -> bool:
    """Whether only labels and headings stand between two rows: no header, no prose and no wide gap."""
    first, *between, last = lines
    height = last[-1].height
    steps = [(below[0].middle - above[0].middle) / height for above, below in pairwise(lines)]
    if len(between) > MOST_LINES_BETWEEN_ROWS or not all(-4 < step < 4.5 for step in steps):
        return False
    if last[-1].middle <= first[-1].middle:
        return False
    edge = min(next(span.right for span in row[1:] or row if is_figure(span)) for row in (first, last))
    margin = min(first[0].left, last[0].left, *(line[0].left for line in between))
    for line in between:
        text = line[-1].text
        if line[-1].left > (margin + edge) / 2 and line[-1].right > edge - 4 * height:
            return False
        if line[-1].right > edge and (len(between) > 2 or len(line) > 1 or text.endswith(".")):
            return False
    return True


def _grid(lines: list[Line], run: list[int]) -> Grid | None:
    figures = [[span for span in lines[index][1:] or lines[index] if is_figure(span)] for index in run]
    columns = _columns(figures, [])
    # A label that has a gap in it may seem to hold a figure, but other labels run through its place.
    labels = [lines[index][0] for index in run if not is_figure(lines[index][0])]
    while columns and sum(map(columns[0].meets, labels)) >= sum(any(map(columns[0].meets, row)) for row in figures):
        del columns[0]
    if not columns:
        return None
    rest = [[span for span in lines[index][1:] if span.left > columns[0].right] for index in run]
    columns = _merged(_columns(rest, columns), [lines[index] for index in run])
    rows = [row for index in run if (row := _row(index, lines[index], columns))]
    cells = [cell for row in rows for cell in row.cells.values()]
    if not rows or len(rows) < 0.7 * len(run) or sum(map(is_figure, cells)) < 0.5 * len(cells):
        return None
    height = sorted(cell.height for cell in cells)[len(cells) // 2]
    return Grid(columns, rows, min(lines[index][0].left for index in run), height)


def _columns(rows: list[list[Span]], known: list[Column]) -> list[Column]:
    """The fullest rows go first, so that a cell that straddles two columns cannot merge them."""
    columns = list(known)
    for row in sorted(rows, key=len, reverse=True):
        for span in row:
            met = [column for column in columns if column.meets(span)]
            if not met and span.right - span.left > 0.5:
                columns.append(Column(span.left, span.right))
            elif len(met) == 1 and met[0] not in known:
                met[0].left, met[0].right = min(met[0].left, span.left), max(met[0].right, span.right)
    return sorted(columns, key=lambda column: column.left)


def _merged(columns: list[Column], rows: list[Line]) -> list[Column]:
    """Neighbours that no row uses together are one column, in which a dash or an indented figure is set apart."""
    merged = columns[:1]
    for after in columns[1:]:
        before = merged[-1]
        inside = [[span for row in rows for span in row if column.meets(span)] for column in (before, after)]
        dashes = any(all(span.text in "-–—" for span in spans) for spans in inside)
        close = after.left - before.right < (2.5 if dashes else 0.6) * inside[1][0].height
        both = Column(before.left, after.right)
        if close and all(sum(map(both.meets, row)) < 2 for row in rows):
            before.right = max(before.right, after.right)
        else:
            merged.append(after)
    return merged


def _row(index: int, line: Line, columns: list[Column]) -> Row | None:
    row = Row(index, [], {})
    for span in line:
        met = [number for number, column in enumerate(columns) if column.meets(span)]
        if span.right <= columns[0].left + 0.5 or (span is line[0] and not is_figure(span)):
            row.label.append(span)
        elif len(met) == 1 and met[0] not in row.cells:
            row.cells[met[0]] = span
        else:
            return None
    return row if row.cells else None


def _lists_pages(grid: Grid) -> bool:
    """A table of contents has one column of whole numbers that rise."""
    texts = [cell.text for row in grid.rows for cell in row.cells.values()]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
    falls = sum(after < before for before, after in pairwise(numbers))
    return len(grid.columns) == 1 and len(numbers) >= 0.8 * len(texts) and falls <= 0.15 * len(numbers)
