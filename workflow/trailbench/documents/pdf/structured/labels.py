"""Finds each row's whole label, and the headings that it stands under."""

import re
from collections import Counter
from dataclasses import dataclass

from trailbench.documents.pdf.structured.captions import states_units, text_of
from trailbench.documents.pdf.structured.grid import FigureGrid, FigureRow
from trailbench.documents.pdf.structured.lines import Line
from trailbench.text.figures import YEAR

# The end of a line that cannot end a label, as in "Property, plant and".
_UNFINISHED = re.compile(r"(?:[,;&/–—-]|\b(?:(?i:and|or|of|to|for|from|in|on|by|at|the|with|de|d[ao]s?)|e))$")
_TOTAL = re.compile(r"(?:sub)?total\b", re.IGNORECASE)
# In points. A line that begins further right than another by more than this is indented.
LEAST_INDENT = 2
LONGEST_DATED_HEADING = 60


@dataclass
class Labelled:
    """A row with its whole label, and the headings that it stands under."""

    row: FigureRow
    label: str
    headings: list[str]
    """The outermost heading comes first."""
    indented: bool
    start: int
    end: int
    """The row's offsets in the plain page, with all the lines of its label."""


@dataclass
class _Heading:
    """A heading among the rows. `indents` says whether its rows are indented, and is None until one is seen."""

    text: str
    left: float
    indents: bool | None = None


def label_rows(grid: FigureGrid, lines: list[Line], first: int) -> list[Labelled]:
    """Give each row of a grid its label and headings. `first` is the index of the line after the header."""
    labelled: list[Labelled] = []
    headings: list[_Heading] = []
    # Where most labels begin with a capital, a line that does not continues the one before.
    lower_case_count = sum(row.label[0].text[0].islower() for row in grid.rows if row.label)
    capitals = 2 * lower_case_count < len(grid.rows)
    for row in grid.rows:
        *above, label_spans = _paragraphs([*lines[first : row.line], row.label], row, grid, capitals)
        continues_label = above and capitals and text_of(above[0])[0].islower()
        if labelled and continues_label and first > labelled[-1].row.line:
            tail = above.pop(0)
            labelled[-1].label += " " + text_of(tail)
            labelled[-1].end = max(span.end for span in tail)
        for paragraph in above:
            text = text_of(paragraph)
            if not (states_units(text) and text.startswith("(")):
                _open_heading(headings, _Heading(text.rstrip(": "), paragraph[0].left))

        label = text_of(label_spans)
        depth = len(headings)
        if label_spans:
            _close_headings(headings, label_spans[0].left)
        indented = bool(headings and headings[-1].indents)
        start = min(span.start for span in label_spans + lines[row.line])
        end = max(span.end for span in lines[row.line])
        labelled.append(Labelled(row, label, [heading.text for heading in headings], indented, start, end))

        # A total ends its heading, unless its indent has just ended one, or the heading is a date.
        if headings and _TOTAL.match(label) and len(headings) == depth and not YEAR.search(headings[-1].text):
            headings.pop()
        first = row.line + 1
    return labelled


def full_labels(rows: list[Labelled]) -> list[str]:
    """Return each row's label, after a heading if it is missing, short or repeated, or the heading holds its date."""
    label_counts = Counter(row.label for row in rows)
    counts_under_heading = Counter((row.label, *row.headings[-1:]) for row in rows)
    labels = []
    for row in rows:
        most_words = 2 if row.indented and not _TOTAL.match(row.label) else 1
        is_short = len(row.label.split()) <= most_words
        if counts_under_heading[row.label, *row.headings[-1:]] > 1:
            first_needed = 0
        elif is_short or label_counts[row.label] > 1:
            first_needed = len(row.headings) - 1
        else:
            first_needed = len(row.headings)
        kept = [heading for depth, heading in enumerate(row.headings) if depth >= first_needed or _is_date(heading)]
        labels.append(": ".join(filter(None, [*kept, row.label])))
    return labels


def _is_date(heading: str) -> bool:
    return bool(YEAR.search(heading)) and len(heading) < LONGEST_DATED_HEADING


def _paragraphs(lines: list[Line], row: FigureRow, grid: FigureGrid, capitals: bool) -> list[Line]:
    """Join the lines up to a row's own label where they were wrapped. The last paragraph is the row's label."""
    # A row without a label takes the line before it, if that is at about the same height.
    if not lines[-1] and len(lines) > 1 and row.level - lines[-2][0].middle < 0.7 * grid.height:
        lines = lines[:-1]
    paragraphs = [list(lines[0])]
    for line in lines[1:]:
        if line and _wraps(paragraphs[-1], line, grid, capitals):
            paragraphs[-1] += line
        else:
            paragraphs.append(list(line))
    return paragraphs


def _wraps(above: Line, line: Line, grid: FigureGrid, capitals: bool) -> bool:
    """Say whether a line continues the paragraph above it."""
    last = above[-1]
    following = line[0]
    step = (following.middle - last.middle) / grid.height
    if step > 2.2 or last.right > grid.columns[0].right or following.left > last.right:
        return False
    if capitals and following.text[0].islower():
        return True
    if step > 1.6 or last.text.endswith(":"):
        return False
    # The line above is full if the next word would not have fitted on it.
    word_width = (following.right - following.left) * len(following.text.split()[0]) / len(following.text)
    full = last.right + word_width > grid.columns[0].left - 2 * grid.height and following.left > above[0].left - 1
    text = text_of(above)
    return full or bool(_UNFINISHED.search(last.text)) or text.count("(") > text.count(")")


def _open_heading(headings: list[_Heading], heading: _Heading) -> None:
    """Add a heading to those in force.

    It ends those that are indented as far, except one right above it or one that dates what follows.
    """
    dated = YEAR.search(heading.text)
    while headings and headings[-1].indents is not None:
        last = headings[-1]
        if not dated and (last.left < heading.left - LEAST_INDENT or YEAR.search(last.text)):
            break
        headings.pop()
    headings.append(heading)


def _close_headings(headings: list[_Heading], left: float) -> None:
    """End the headings whose rows are indented, if a label that begins at `left` is not. A date stays in force."""
    for heading in headings:
        if heading.indents is None:
            heading.indents = left > heading.left + LEAST_INDENT
    while headings and headings[-1].indents:
        last = headings[-1]
        if left >= last.left + LEAST_INDENT or YEAR.search(last.text):
            break
        headings.pop()
