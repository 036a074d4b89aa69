"""The name of each column, from the lines above its figures."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from trailbench.corpus.structured.captions import states_units
from trailbench.corpus.structured.grid import Column, Grid
from trailbench.corpus.structured.lines import YEAR, Line
from trailbench.corpus.structured.words import Span

MOST_LEVELS, MOST_HEADINGS = 8, 6
_ASIDE = re.compile(r"\((un|não )audit\w+\)|[-_=]+", re.IGNORECASE)


@dataclass
class Header:
    names: list[str]
    stub: str = ""
    """What stands above the labels."""
    spans: list[Span] = field(default_factory=list)
    """All that is on the header's lines."""


def levels_above(grid: Grid, lines: list[Line], floor: int) -> list[Line]:
    """What stands over the grid, nearest first, by place: the text gives a header of several lines cell by cell."""
    first = grid.rows[0]
    top = min(span.middle for span in first.cells.values()) - 0.5 * grid.height
    left, right = grid.left - 2 * grid.height, grid.columns[-1].right + grid.height
    spans = [
        span
        for line in lines[floor : first.line]
        for span in line
        if span.middle < top and span.right > left and span.left < right
    ]
    levels: list[Line] = []
    for span in sorted(spans, key=lambda span: -span.middle):
        if levels and levels[-1][0].middle - span.middle < 0.4 * grid.height:
            levels[-1].append(span)
        else:
            levels.append([span])
    return [sorted(level, key=lambda span: span.left) for level in levels]


def read_header(grid: Grid, levels: list[Line]) -> Header:
    header = Header([""] * len(grid.columns))
    cells = _with_margins(grid)
    below, skipped, used = next(iter(grid.rows[0].cells.values())).middle, 0, 0
    for level in levels:
        over = [span for span in level if span.centre > cells[0].left and span.right > cells[0].left + grid.height]
        stub = [span for span in level if span not in over]
        if below - level[0].middle > (2.6 if used else 4.5) * grid.height or used == MOST_LEVELS:
            break
        if _is_title(over, grid, cells, header.names) or (
            used and not over and all(header.names) and _far(level, header)
        ):
            break
        below = level[0].middle
        if not over and not used:
            if (skipped := skipped + 1) > MOST_HEADINGS or stub[-1].right > cells[0].right:
                break
            continue
        if over:
            header.spans += level
            header.stub = " ".join([*(span.text for span in stub), header.stub]).strip()
        over = [
            span
            for span in over
            if not _ASIDE.fullmatch(span.text) and not (len(over) == 1 and states_units(span.text))
        ]
        for span, run in zip(over, _runs(over, grid, cells, header), strict=True):
            for number in run:
                header.names[number] = f"{span.text} {header.names[number]}".strip()
        used += bool(over)
    if header.stub.endswith(",") and all(map(YEAR.fullmatch, header.names)) and not states_units(header.stub):
        return Header([f"{header.stub} {name}" for name in header.names], "", header.spans)
    return header


def sure_names(grid: Grid, names: list[str]) -> list[str] | None:
    """None unless every column has a name of its own. An amount and its percentage may share a header."""
    if not all(names) or max(map(len, names)) > 150:
        return None
    shares = [any("%" in row.cells[n].text for row in grid.rows if n in row.cells) for n in range(len(names))]
    names = [
        f"{name} %" if share and names.count(name) > 1 else name for name, share in zip(names, shares, strict=True)
    ]
    return names if len({name.lower() for name in names}) == len(names) else None


def _far(level: Line, header: Header) -> bool:
    return min(span.middle for span in header.spans) - level[0].middle > 0.8 * level[0].height


def _with_margins(grid: Grid) -> list[Column]:
    """Figures are flush right, so the space on a column's left is its own."""
    first, *others = grid.columns
    cells = [Column(before.right, after.right) for before, after in pairwise(grid.columns)]
    width = cells[0].right - cells[0].left if others else first.right - first.left + 4 * grid.height
    labels = max((span.right for row in grid.rows for span in row.label), default=grid.left)
    return [Column(min(first.left, max(first.right - width, labels)), first.right), *cells]


def _is_title(over: Line, grid: Grid, cells: list[Column], names: list[str]) -> bool:
    if not over:
        return False
    span = over[0]
    if span.left < (grid.left + cells[0].left) / 2 and span.right > cells[0].right:
        return True
    centred = abs(span.centre - (grid.left + cells[-1].right) / 2) < 1.5 * grid.height
    named = all(names) and len(set(names)) == len(names)
    overhangs = span.left < cells[0].left - 3 * grid.height
    return len(over) == 1 and (len(span.text) > 90 or (named and (centred or overhangs)))


def _runs(level: Line, grid: Grid, cells: list[Column], header: Header) -> list[range]:
    """The columns that each phrase of one line of the header stands for."""
    names, under = header.names, [_under(span, grid.columns, cells) for span in level]
    if (groups := _repeats(names, len(level))) and all(
        set(own) <= set(group) for own, group in zip(under, groups, strict=True)
    ):
        return groups
    runs: list[range] = []
    for index, (span, own) in enumerate(zip(level, under, strict=True)):
        low = min(runs[-1].stop, own.start) if runs else 0
        high = max(under[index + 1].start, own.stop) if index + 1 < len(level) else len(names)
        if len(own) > 1 or _may_span(span, level, own.start, grid, header):
            own = _centred(span, own, range(low, high), grid, names)
        runs.append(own)
    return runs


def _under(span: Span, columns: list[Column], cells: list[Column]) -> range:
    met = [number for number, column in enumerate(columns) if column.meets(span)]
    if len(met) == 2:  # a wide header may just touch its neighbour's figures
        met = [n for n in met if min(columns[n].right, span.right) - max(columns[n].left, span.left) > 3] or met
    met = met or [next((number for number, cell in enumerate(cells) if span.centre < cell.right), len(cells) - 1)]
    return range(met[0], met[-1] + 1)


def _repeats(names: list[str], times: int) -> list[range]:
    """The runs of columns that have the same names, if there are so many: 2022 and 2021 for each of two periods."""
    twins = [number for number, name in enumerate(names) if name and names.count(name) > 1]
    if times < 2 or len(twins) < 2 * times or len(twins) % times:
        return []
    size = len(twins) // times
    groups = [range(twins[start], twins[start + size - 1] + 1) for start in range(0, len(twins), size)]
    patterns = {tuple(names[number] for number in group) for group in groups}
    return groups if len(patterns) == 1 and len(set(patterns.pop())) == size else []


def _may_span(span: Span, level: Line, number: int, grid: Grid, header: Header) -> bool:
    """A short phrase over one column may be the first line of its name, or be centred over its neighbours too."""
    name, column = header.names[number], grid.columns[number]
    lower = [other for other in header.spans if other.middle > span.middle + 0.4 * grid.height]
    if not name or any(
        0 < other.start - span.end < 2 and Column(span.left, span.right).meets(other) for other in lower
    ):
        return False
    if not column.meets(span) and not any(Column(span.left, span.right).meets(other) for other in lower):
        return True
    alone = [other.text for other in level].count(span.text) == 1
    dated = bool(YEAR.search(span.text)) != bool(YEAR.search(name))
    return alone and (header.names.count(name) > 1 or (dated and (len(level) == 1 or bool(YEAR.search(span.text)))))


def _centred(span: Span, own: range, free: range, grid: Grid, names: list[str]) -> range:
    """The widest run of columns on which the phrase is centred, or else the one on which it most nearly is."""
    columns = grid.columns
    pitch = (columns[-1].right - columns[0].right) / max(len(columns) - 1, 1)

    def error(run: range) -> float:
        first = columns[run.start]
        left = min(first.left, (first.left + first.right - pitch) / 2)
        return abs((left + columns[run[-1]].right) / 2 - span.centre)

    runs = [range(start, stop) for start in range(free.start, own.start + 1) for stop in range(own.stop, free.stop + 1)]
    runs = [run for run in runs if run == own or len({names[n] for n in run} - {""}) == len(run)]
    near = [run for run in runs if error(run) < 0.25 * pitch]
    return max(near, key=len) if near else min(runs, key=error)
