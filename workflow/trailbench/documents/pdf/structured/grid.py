"""Finds runs of rows, and the columns in which their figures line up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from trailbench.documents.pdf.structured.geometry import TextSpan
from trailbench.documents.pdf.structured.lines import Line, figures_of, is_figure_span, is_row

MOST_LINES_BETWEEN_ROWS = 8
# In points. Things that overlap by no more than this do not meet.
LEAST_OVERLAP = 0.5


@dataclass
class Column:
    """The stretch across the page that a column's cells fill."""

    left: float
    right: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, span: "TextSpan | Column") -> float:
        """Return the width that the column shares with a span, which is negative if they are apart."""
        return min(self.right, span.right) - max(self.left, span.left)

    def meets(self, span: "TextSpan | Column") -> bool:
        """Say whether a span lies at least partly in the column."""
        # This is called too often to go through `overlap`.
        return min(self.right, span.right) - max(self.left, span.left) > LEAST_OVERLAP


@dataclass
class FigureRow:
    """A row of a table: the index of its line on the page, its label and its cells."""

    line: int
    label: list[TextSpan]
    cells: dict[int, TextSpan]
    """The cells that are not empty, by the index of their column."""

    @property
    def level(self) -> float:
        """How far down the page the row's first cell is."""
        return next(iter(self.cells.values())).middle


@dataclass
class FigureGrid:
    """Rows whose figures line up in columns. The labels begin at `left`, and are not among the columns."""

    columns: list[Column]
    rows: list[FigureRow]
    left: float
    height: float
    """The usual height of a line."""

    def level(self, row: int) -> float:
        """Return how far down the page the row with this index is."""
        return self.rows[row].level


def find_grids(lines: list[Line]) -> Iterator[FigureGrid]:
    """Yield the grids on a page, but for tables of contents."""
    for run in _runs(lines):
        grid = _grid(lines, run)
        if grid and not _lists_pages(grid):
            yield grid


def _runs(lines: list[Line]) -> Iterator[list[int]]:
    """Yield the indexes of each run of lines that could be the rows of one table."""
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
    """Say whether a line stands to the right of a label, at about the same height."""
    return label[-1].right < line[0].left and abs(line[0].middle - label[0].middle) < 0.7 * line[0].height


def _goes_on(lines: list[Line]) -> bool:
    """Say whether only labels and headings stand between two rows: no header, no prose and no wide gap."""
    first, *between, last = lines
    height = last[-1].height
    steps = [(below[0].middle - above[0].middle) / height for above, below in pairwise(lines)]
    if len(between) > MOST_LINES_BETWEEN_ROWS or not all(-4 < step < 4.5 for step in steps):
        return False
    if last[-1].middle <= first[-1].middle:
        return False
    first_column_end = min(figures_of(first)[0].right, figures_of(last)[0].right)
    margin = min(line[0].left for line in lines)
    for line in between:
        ending = line[-1]
        is_header = ending.left > (margin + first_column_end) / 2 and ending.right > first_column_end - 4 * height
        may_be_prose = len(between) > 2 or len(line) > 1 or ending.text.endswith(".")
        if is_header or (may_be_prose and ending.right > first_column_end):
            return False
    return True


def _grid(lines: list[Line], run: list[int]) -> FigureGrid | None:
    """Make a grid of the lines at some indexes, or return None if too few of them fit its columns."""
    run_lines = [lines[index] for index in run]
    columns = _figure_columns(run_lines)
    if not columns:
        return None
    # Columns of words may stand among those of figures.
    later_spans = [[span for span in line[1:] if span.left > columns[0].right] for line in run_lines]
    columns = _merged(_columns(later_spans, columns), run_lines)
    candidates = [_row(index, lines[index], columns) for index in run]
    rows = [row for row in candidates if row]
    if len(rows) < 0.7 * len(run):
        return None
    cells = [cell for row in rows for cell in row.cells.values()]
    if sum(map(is_figure_span, cells)) < 0.5 * len(cells):
        return None
    median_height = sorted(cell.height for cell in cells)[len(cells) // 2]
    return FigureGrid(columns, rows, min(line[0].left for line in run_lines), median_height)


def _figure_columns(lines: list[Line]) -> list[Column]:
    """Return the columns in which the lines' figures stand, to the right of their labels."""
    figures = [figures_of(line) for line in lines]
    columns = _columns(figures, [])
    # A label that has a gap in it may seem to hold a figure, but other labels run through that column.
    labels = [line[0] for line in lines if not is_figure_span(line[0])]
    while columns:
        first = columns[0]
        label_count = sum(first.meets(label) for label in labels)
        figure_count = sum(any(map(first.meets, row)) for row in figures)
        if label_count < figure_count:
            break
        del columns[0]
    return columns


def _columns(rows: list[list[TextSpan]], known: list[Column]) -> list[Column]:
    """Return the `known` columns and those that the rows' spans add, from left to right.

    The fullest rows go first, so that a cell that straddles two columns cannot merge them.
    """
    columns = list(known)
    for row in sorted(rows, key=len, reverse=True):
        for span in row:
            met = [column for column in columns if column.meets(span)]
            if not met and span.right - span.left > LEAST_OVERLAP:
                columns.append(Column(span.left, span.right))
            elif len(met) == 1 and met[0] not in known:
                [column] = met
                column.left = min(column.left, span.left)
                column.right = max(column.right, span.right)
    return sorted(columns, key=lambda column: column.left)


def _merged(columns: list[Column], rows: list[Line]) -> list[Column]:
    """Merge close neighbours that no row uses together.

    They are one column, in which a dash or an indented figure is set apart.
    """
    spans = [span for row in rows for span in row]
    merged = columns[:1]
    for after in columns[1:]:
        before = merged[-1]
        spans_before = [span for span in spans if before.meets(span)]
        spans_after = [span for span in spans if after.meets(span)]
        widest_gap = 2.5 if _are_dashes(spans_before) or _are_dashes(spans_after) else 0.6
        close = after.left - before.right < widest_gap * spans_after[0].height
        both = Column(before.left, after.right)
        if close and all(sum(map(both.meets, row)) < 2 for row in rows):
            before.right = max(before.right, after.right)
        else:
            merged.append(after)
    return merged


def _are_dashes(spans: list[TextSpan]) -> bool:
    return all(span.text in "-–—" for span in spans)


def _row(index: int, line: Line, columns: list[Column]) -> FigureRow | None:
    """Sort a line's spans into a label and cells. Return None if it has no cell, or a span fits no one free column."""
    row = FigureRow(index, [], {})
    for span in line:
        met = [number for number, column in enumerate(columns) if column.meets(span)]
        if span.right <= columns[0].left + LEAST_OVERLAP or (span is line[0] and not is_figure_span(span)):
            row.label.append(span)
        elif len(met) == 1 and met[0] not in row.cells:
            row.cells[met[0]] = span
        else:
            return None
    return row if row.cells else None


def _lists_pages(grid: FigureGrid) -> bool:
    """Say whether a grid is a table of contents, which has one column of whole numbers that rise."""
    texts = [cell.text for row in grid.rows for cell in row.cells.values()]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
    falls = sum(after < before for before, after in pairwise(numbers))
    return len(grid.columns) == 1 and len(numbers) >= 0.8 * len(texts) and falls <= 0.15 * len(numbers)
