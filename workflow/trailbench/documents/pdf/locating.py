"""Where on a PDF's page a line of its text is printed."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2

from trailbench.documents.pdf.text import opened
from trailbench.records.documents import Reading

Box = tuple[int, int, int, int]
"""The left, top, right and bottom of a place, in thousandths of the page as it is shown."""

# A line that is not found whole, as when a table's cells have been joined, is looked for by this many words.
FEWEST_WORDS = 3


def locate_lines(path: Path, lines: Iterable[tuple[int, str]], reading: Reading) -> dict[tuple[int, str], Box]:
    """Return the place of each line, given after its page's number, that is in the text layer."""
    boxes = {}
    with opened(path, reading) as pdf:
        for number, line in lines:
            with closing(pdf[number - 1]) as page:
                box = _locate(page, line)
            if box:
                boxes[number, line] = box
    return boxes


def _locate(page: Any, line: str) -> Box | None:
    """Return the box around a line, or around its first words if only one place has those."""
    text = page.get_textpage()
    words = line.replace("|", " ").strip("# ").split()
    for phrase in (words, words[:FEWEST_WORDS]):
        if not phrase:
            continue
        search = text.search(" ".join(phrase), match_case=True)
        found = search.get_next()
        if found and (phrase is words or not search.get_next()):
            rectangles = [text.get_rect(index) for index in range(text.count_rects(*found))]
            return _around(rectangles, page) if rectangles else None
    return None


def _around(rectangles: list[tuple[float, float, float, float]], page: Any) -> Box:
    """Return the box around rectangles that are given in the page's own space, which may be turned or cropped."""
    positions = pypdfium2.PdfPosConv(page, (0, 0, 1000, 1000, 0))
    corners = []
    for left, bottom, right, top in rectangles:
        corners += [positions.to_bitmap(left, top), positions.to_bitmap(right, bottom)]
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
