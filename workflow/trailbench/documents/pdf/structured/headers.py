"""Finds the lines above a grid that make its header, and the name that they give each column."""

import re
from dataclasses import dataclass

from trailbench.documents.pdf.structured.captions import find_units, text_of
from trailbench.documents.pdf.structured.geometry import PageGeometry, TextSpan
from trailbench.documents.pdf.structured.grid import FigureGrid
from trailbench.documents.pdf.structured.lines import Line
from trailbench.documents.pdf.structured.spanning import Naming
from trailbench.text.figures import YEAR

MOST_LEVELS = 8
MOST_HEADINGS = 6
LONGEST_NAME = 150
_ASIDE = re.compile(r"\((un|não )audit\w+\)|[-_=]+", re.IGNORECASE)
_SENTENCE = re.compile(r"\b[a-z]{5,}[.:]$")
# Such as "1,234" or "$5.20", but not the "1,000" of a scale.
_AMOUNT = re.compile(r"\d[,.](?!000)\d{3}\b|(?:^| )[$(]+\d+[.,]\d+\)?(?: |$)")
_LETTER = re.compile(r"[^\W\d]|[%$€£#]")


@dataclass
class Header:
    """A grid's header, with a name for each column. A name is empty if nothing stands over its column."""

    names: list[str]
    stub: str
    """What stands above the labels."""
    spans: list[TextSpan]
    """All that is on the header's lines."""


def levels_above(grid: FigureGrid, lines: list[Line], grids: list[FigureGrid]) -> list[Line]:
    """Return what stands over a grid, up to the grid before it, as lines from the nearest up.

    The spans are grouped again by height, since the text may give a header in any order.
    """
    left = grid.left - 2 * grid.height
    right = grid.columns[-1].right + grid.height
    bottom = grid.level(0) - 0.5 * grid.height
    top = float("-inf")
    for neighbour in grids:
        end = neighbour.level(-1)
        if neighbour.left < right and neighbour.columns[-1].right > left and end < bottom:
            top = max(top, end + 0.5 * grid.height)
    spans = []
    for line in lines:
        spans += [span for span in line if top < span.middle < bottom and span.right > left and span.left < right]
    levels: list[Line] = []
    for span in sorted(spans, key=lambda span: -span.middle):
        if levels and levels[-1][0].middle - span.middle < 0.4 * grid.height:
            levels[-1].append(span)
        else:
            levels.append([span])
    return [sorted(level, key=lambda span: span.left) for level in levels]


def read_header(grid: FigureGrid, levels: list[Line], geometry: PageGeometry) -> Header:
    """Read a grid's header from the nearest level up, as far as a title, prose or a wide gap."""
    naming = Naming(grid, geometry)
    edge = _edge(grid)
    columns_centre = (grid.columns[0].left + grid.columns[-1].right) / 2
    spans: list[TextSpan] = []
    stubs: list[str] = []
    below = grid.level(0)
    levels_used = 0
    for count, level in enumerate(levels):
        stub, over = _split_level(level, grid, edge)
        step = (below - level[0].middle) / grid.height
        below = level[0].middle
        is_centred = len(over) == 1 and abs(over[0].centre - columns_centre) < grid.height
        widest_step = 2.6 if levels_used and not is_centred else 4.5
        if step > widest_step or levels_used == MOST_LEVELS or (not levels_used and count > MOST_HEADINGS):
            break
        named = all(naming.names) and len(set(naming.names)) == len(naming.names)
        if _is_title(stub, over, grid, edge, named) or (named and not over and step > 0.8):
            break
        if over or levels_used:
            spans += level
            stubs.insert(0, text_of(stub))
        phrases = [span for span in over if not _is_aside(span, over)]
        if phrases:
            naming.add(phrases)
            levels_used += 1
    names = naming.names
    stub_text = " ".join(filter(None, stubs))
    # A stub such as "Year ended June 30," begins the name of each year.
    if stub_text.endswith(",") and all(map(YEAR.fullmatch, names)) and not find_units([stub_text]):
        return Header([f"{stub_text} {name}" for name in names], "", spans)
    return Header(names, stub_text, spans)


def sure_names(grid: FigureGrid, header_names: list[str]) -> list[str] | None:
    """Return the columns' names, or None unless each has its own. An amount and its percentage may share a header."""
    percent_columns: set[int] = set()
    for row in grid.rows:
        percent_columns.update(column for column, cell in row.cells.items() if "%" in cell.text)
    names = list(header_names)
    for column in percent_columns:
        follows_amount = column > 0 and column - 1 not in percent_columns
        if follows_amount and not names[column]:
            names[column] = names[column - 1]

    worded = [name for name in names if _LETTER.search(name) or YEAR.search(name)]
    if not all(names) or max(map(len, names)) > LONGEST_NAME or 2 * len(worded) <= len(names):
        return None
    if any(map(_AMOUNT.search, names)):  # a row was taken for a line of the header
        return None
    repeated = {name for name in names if names.count(name) > 1}
    for column in percent_columns:
        if names[column] in repeated:
            names[column] += " %"
    return names if len({name.lower() for name in names}) == len(names) else None


def _edge(grid: FigureGrid) -> float:
    """Return where the labels' room ends and the first column's begins."""
    first, *others = grid.columns
    width = others[0].right - first.right if others else first.right - first.left + 4 * grid.height
    labels = max((span.right for row in grid.rows for span in row.label), default=grid.left)
    return min(first.left, max(first.right - width, labels))


def _split_level(level: Line, grid: FigureGrid, edge: float) -> tuple[Line, Line]:
    """Split a level into what is over the labels, and what is over the columns."""
    first = grid.columns[0]
    count = sum(span.centre <= edge or span.right <= edge + grid.height for span in level)
    if len(level) > count + 1 and level[count].right < first.left and first.meets(level[count + 1]):
        count += 1
    return level[:count], level[count:]


def _is_aside(span: TextSpan, over: Line) -> bool:
    """Say whether a span names no column, as "(unaudited)" does not, nor units that are given once for a row."""
    all_alike = len({neighbour.text for neighbour in over}) == 1
    is_units = all_alike and find_units([span.text]) == span.text.strip("()")
    return bool(is_units or _ASIDE.fullmatch(span.text))


def _is_title(stub: Line, over: Line, grid: FigureGrid, edge: float, named: bool) -> bool:
    """Say whether a level is a title or prose, and so ends the header.

    `named` says that every column already has a name of its own.
    """
    if stub and stub[-1].right > grid.columns[0].right:
        return True
    if not over:
        return False
    span = over[0]
    if span.left < (grid.left + edge) / 2 and span.right > grid.columns[0].right:
        return True
    centred = abs(span.centre - (grid.left + grid.columns[-1].right) / 2) < 1.5 * grid.height
    overhangs = span.left < edge - 3 * grid.height
    prose = len(span.text) > 90 or (span.left < edge and bool(_SENTENCE.search(span.text)))
    return len(over) == 1 and (prose or (named and (centred or overhangs)))
