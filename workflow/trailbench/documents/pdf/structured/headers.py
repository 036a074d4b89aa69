"""The lines above a grid that make its header, and the name that they give each column."""

import re
from dataclasses import dataclass

from trailbench.documents.pdf.structured.captions import find_units, text_of
from trailbench.documents.pdf.structured.grid import Grid
from trailbench.documents.pdf.structured.lines import Line
from trailbench.documents.pdf.structured.sheet import Sheet, Span
from trailbench.documents.pdf.structured.spanning import Naming
from trailbench.text.figures import YEAR

MOST_LEVELS, MOST_HEADINGS, LONGEST_NAME = 8, 6, 150
_ASIDE = re.compile(r"\((un|não )audit\w+\)|[-_=]+", re.IGNORECASE)
_SENTENCE = re.compile(r"\b[a-z]{5,}[.:]$")
_AMOUNT = re.compile(r"\d[,.](?!000)\d{3}\b|(?:^| )[$(]+\d+[.,]\d+\)?(?: |$)")
_LETTER = re.compile(r"[^\W\d]|[%$€£#]")


@dataclass
class Header:
    names: list[str]
    stub: str
    """What stands above the labels."""
    spans: list[Span]
    """All that is on the header's lines."""


def levels_above(grid: Grid, lines: list[Line], grids: list[Grid]) -> list[Line]:
    """What stands over the grid, up to the one before, nearest first. The text may give a header in any order."""
    left, right = grid.left - 2 * grid.height, grid.columns[-1].right + grid.height
    bottom = grid.level(0) - 0.5 * grid.height
    ends = [other.level(-1) for other in grids if other.left < right and other.columns[-1].right > left]
    top = max((end + 0.5 * grid.height for end in ends if end < bottom), default=float("-inf"))
    spans = [span for line in lines for span in line if top < span.middle < bottom]
    levels: list[Line] = []
    for span in sorted(spans, key=lambda span: -span.middle):
        if span.right <= left or span.left >= right:
            continue
        if levels and levels[-1][0].middle - span.middle < 0.4 * grid.height:
            levels[-1].append(span)
        else:
            levels.append([span])
    return [sorted(level, key=lambda span: span.left) for level in levels]


def read_header(grid: Grid, levels: list[Line], sheet: Sheet) -> Header:
    naming, edge = Naming(grid, sheet), _edge(grid)
    spans: list[Span] = []
    stubs: list[str] = []
    below, used = grid.level(0), 0
    for count, level in enumerate(levels):
        stub, over = _parted(level, grid, edge)
        step, below = (below - level[0].middle) / grid.height, level[0].middle
        named = all(naming.names) and len(set(naming.names)) == len(naming.names)
        middle = (grid.columns[0].left + grid.columns[-1].right) / 2
        crowns = len(over) == 1 and abs(over[0].centre - middle) < grid.height
        if step > (2.6 if used and not crowns else 4.5) or used == MOST_LEVELS or (not used and count > MOST_HEADINGS):
            break
        if _is_title(stub, over, grid, edge, named) or (named and not over and step > 0.8):
            break
        if over or used:
            spans += level
            stubs.insert(0, text_of(stub))
        if over := [span for span in over if not _is_aside(span, over)]:
            naming.add(over)
            used += 1
    names, words = naming.names, " ".join(filter(None, stubs))
    if words.endswith(",") and all(map(YEAR.fullmatch, names)) and not find_units([words]):
        return Header([f"{words} {name}" for name in names], "", spans)
    return Header(names, words, spans)


def sure_names(grid: Grid, names: list[str]) -> list[str] | None:
    """None unless every column has a name of its own. An amount and its percentage may share a header."""
    shares = {number for row in grid.rows for number, cell in row.cells.items() if "%" in cell.text}
    names = [
        names[n - 1] if not name and n in shares and n and n - 1 not in shares else name for n, name in enumerate(names)
    ]
    worded = sum(bool(_LETTER.search(name) or YEAR.search(name)) for name in names)
    if not all(names) or max(map(len, names)) > LONGEST_NAME or 2 * worded <= len(names):
        return None
    if any(map(_AMOUNT.search, names)):  # a row was taken for a line of the header
        return None
    names = [f"{name} %" if n in shares and names.count(name) > 1 else name for n, name in enumerate(names)]
    return names if len({name.lower() for name in names}) == len(names) else None


def _edge(grid: Grid) -> float:
    """Where the labels' room ends and the first column's begins."""
    first, *others = grid.columns
    width = others[0].right - first.right if others else first.right - first.left + 4 * grid.height
    labels = max((span.right for row in grid.rows for span in row.label), default=grid.left)
    return min(first.left, max(first.right - width, labels))


def _parted(level: Line, grid: Grid, edge: float) -> tuple[Line, Line]:
    """What is over the labels, and what is over the columns."""
    first = grid.columns[0]
    count = sum(span.centre <= edge or span.right <= edge + grid.height for span in level)
    if len(level) > count + 1 and level[count].right < first.left and first.meets(level[count + 1]):
        count += 1
    return level[:count], level[count:]


def _is_aside(span: Span, over: Line) -> bool:
    """Such as the units, which are given once for a row."""
    units = len({other.text for other in over}) == 1 and find_units([span.text]) == span.text.strip("()")
    return bool(units or _ASIDE.fullmatch(span.text))


def _is_title(stub: Line, over: Line, grid: Grid, edge: float, named: bool) -> bool:
    """Whether the line is a title or prose, and so ends the header."""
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
