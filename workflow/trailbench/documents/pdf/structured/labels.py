"""Each row's whole label, and the headings that it stands under."""

import re
from collections import Counter
from dataclasses import dataclass

from trailbench.documents.pdf.structured.captions import states_units, text_of
from trailbench.documents.pdf.structured.grid import Grid, Row
from trailbench.documents.pdf.structured.lines import Line
from trailbench.text.figures import YEAR

_UNFINISHED = re.compile(r"(?:[,;&/–—-]|\b(?:(?i:and|or|of|to|for|from|in|on|by|at|the|with|de|d[ao]s?)|e))$")
_TOTAL = re.compile(r"(?:sub)?total\b", re.IGNORECASE)


@dataclass
class Labelled:
    row: Row
    label: str
    headings: list[str]
    """Outermost first."""
    indented: bool
    start: int
    end: int
    """The row's place in the plain page, with all the lines of its label."""


@dataclass
class _Heading:
    text: str
    left: float
    indents: bool | None = None


def label_rows(grid: Grid, lines: list[Line], first: int) -> list[Labelled]:
    """`first` is the line after the header."""
    labelled: list[Labelled] = []
    headings: list[_Heading] = []
    capitals = 2 * sum(row.label[0].text[0].islower() for row in grid.rows if row.label) < len(grid.rows)
    for row in grid.rows:
        *above, own = _paragraphs([*lines[first : row.line], row.label], row, grid, capitals)
        if labelled and above and capitals and above[0][0].text[0].islower() and first > labelled[-1].row.line:
            tail = above.pop(0)
            labelled[-1].label += " " + text_of(tail)
            labelled[-1].end = max(span.end for span in tail)
        for heading in above:
            if not (states_units(text := text_of(heading)) and text.startswith("(")):
                _open(headings, _Heading(text.rstrip(": "), heading[0].left))
        label = text_of(own)
        depth = len(headings)
        if own:
            _close(headings, own[0].left)
        indented = bool(headings and headings[-1].indents)
        start, end = min(span.start for span in own + lines[row.line]), max(span.end for span in lines[row.line])
        labelled.append(Labelled(row, label, [heading.text for heading in headings], indented, start, end))
        if headings and _TOTAL.match(label) and len(headings) == depth and not YEAR.search(headings[-1].text):
            headings.pop()
        first = row.line + 1
    return labelled


def full_labels(rows: list[Labelled]) -> list[str]:
    """With a heading where the label alone is missing, short or repeated, or the heading holds its date."""
    alone = Counter(row.label for row in rows)
    paired = Counter((row.label, *row.headings[-1:]) for row in rows)
    labels = []
    for row in rows:
        short = len(row.label.split()) <= (2 if row.indented and not _TOTAL.match(row.label) else 1)
        count = len(row.headings) if paired[row.label, *row.headings[-1:]] > 1 else short or alone[row.label] > 1
        kept = [
            heading
            for depth, heading in enumerate(reversed(row.headings))
            if depth < count or (YEAR.search(heading) and len(heading) < 60)
        ]
        labels.append(": ".join(filter(None, [*reversed(kept), row.label])))
    return labels


def _paragraphs(lines: list[Line], row: Row, grid: Grid, capitals: bool) -> list[Line]:
    """The lines up to a row's own label, joined where they were wrapped."""
    if not lines[-1] and len(lines) > 1:
        level = next(iter(row.cells.values())).middle
        if level - lines[-2][0].middle < 0.7 * grid.height:
            lines = lines[:-1]
    paragraphs = [list(lines[0])]
    for line in lines[1:]:
        if line and _wraps(paragraphs[-1], line, grid, capitals):
            paragraphs[-1] += line
        else:
            paragraphs.append(list(line))
    return paragraphs


def _wraps(above: Line, line: Line, grid: Grid, capitals: bool) -> bool:
    last, following = above[-1], line[0]
    step = (following.middle - last.middle) / grid.height
    if step > 2.2 or last.right > grid.columns[0].right or following.left > last.right:
        return False
    if capitals and following.text[0].islower():
        return True
    if step > 1.6 or last.text.endswith(":"):
        return False
    word = (following.right - following.left) * len(following.text.split()[0]) / len(following.text)
    full = last.right + word > grid.columns[0].left - 2 * grid.height and following.left > above[0].left - 1
    text = text_of(above)
    return full or bool(_UNFINISHED.search(last.text)) or text.count("(") > text.count(")")


def _open(headings: list[_Heading], heading: _Heading) -> None:
    """A heading ends those that are indented as far, except one right above it or one that dates what follows."""
    dated = YEAR.search(heading.text)
    while headings and (last := headings[-1]).indents is not None:
        if not dated and (last.left < heading.left - 2 or YEAR.search(last.text)):
            break
        headings.pop()
    headings.append(heading)


def _close(headings: list[_Heading], left: float) -> None:
    for heading in headings:
        if heading.indents is None:
            heading.indents = left > heading.left + 2
    while headings and (last := headings[-1]).indents and left < last.left + 2 and not YEAR.search(last.text):
        headings.pop()
