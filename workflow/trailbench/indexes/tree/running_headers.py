"""Find what is printed at the edges of pages: running headers and footers, and page numbers."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from trailbench.indexes.tree.labels import BARE, parse_label
from trailbench.indexes.tree.wording import squash
from trailbench.records.pdf_layout import TextLine

# Matches "12", "F-3" and "xiv".
PAGE_NUMBER = r"(?:[A-Z]{1,2}-)?\d{1,4}|[ivx]{1,6}"
# Matches "12", "- 12 -" and "Page 12 of 40".
_NUMBER_ALONE = re.compile(rf"(?:[Pp]age\s*)?[-–]?\s*({PAGE_NUMBER})\s*[-–.]?(?:\s*(?:of|/)\s*\d+)?")
# Matches the number in "12 Annual report" and in "Annual report 12".
_NUMBER_AT_AN_END = re.compile(r"^(\d{1,4})\s|\s(\d{1,4})$")
HEADER_LINES = 3
FOOTER_LINES = 2
LEAST_RUN = 3


class _EdgeLine(NamedTuple):
    page_index: int
    line: TextLine


def find_running_lines(pages: list[list[TextLine]]) -> tuple[set[int], set[int]]:
    """Find the lines that recur at the edges of nearby pages. Each page's lines come from top to bottom.

    Return two sets of `id(line)`: the running headers and footers, and the first line of each short run of headers.
    Such a first line may be a real heading, so it is left out of the first set.
    """
    running: set[int] = set()
    first_of_run: set[int] = set()
    for (at_top, _), occurrences in _edge_lines_by_text(pages).items():
        everywhere = len(occurrences) >= max(LEAST_RUN, 0.3 * len(pages))
        for run in _runs(occurrences):
            if not everywhere and len(run) < LEAST_RUN:
                continue
            line_ids = [id(line) for line in run]
            if at_top and not everywhere:
                first_of_run.add(line_ids.pop(0))
            running.update(line_ids)
    return running, first_of_run


def _edge_lines_by_text(pages: list[list[TextLine]]) -> dict[tuple[bool, str], list[_EdgeLine]]:
    """Group the first and last lines of every page by whether they are at the top, and by their text."""
    groups = defaultdict(list)
    for page_index, lines in enumerate(pages):
        header = lines[:HEADER_LINES]
        footer = lines[HEADER_LINES:][-FOOTER_LINES:]
        for at_top, edge in ((True, header), (False, footer)):
            for line in edge:
                text = squash(_without_page_number(line.text))
                groups[at_top, text].append(_EdgeLine(page_index, line))
    return groups


def _without_page_number(text: str) -> str:
    label = parse_label(text)
    if label and label.rank < BARE:
        return text  # the number in "Chapter 3" is not a page's
    return _NUMBER_AT_AN_END.sub("", text)


def _runs(occurrences: list[_EdgeLine]) -> list[list[TextLine]]:
    """Split the occurrences of one text wherever it skips two pages or changes its size."""
    runs = [[occurrences[0].line]]
    for previous, current in pairwise(occurrences):
        far_apart = current.page_index - previous.page_index > 2
        resized = abs(current.line.size - previous.line.size) > 0.3 * previous.line.size
        if far_apart or resized:
            runs.append([])
        runs[-1].append(current.line)
    return runs


def find_page_number(lines: list[TextLine], running: set[int]) -> tuple[str | None, TextLine | None]:
    """Return a page's printed number and the line that has it, or two Nones. The lines come from top to bottom."""
    candidates = [*reversed(lines[-FOOTER_LINES:]), *lines[:1]]
    for line in candidates:
        match = _NUMBER_ALONE.fullmatch(line.text)
        if match:
            return match[1], line
    for line in candidates:
        if id(line) in running:
            match = _NUMBER_AT_AN_END.search(line.text)
            if match:
                return match[1] or match[2], line
    return None, None
