"""Finds the figures of a PDF's pages, and puts the words in its pictures where the pictures stand in the text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from trailbench.documents.pdf.drawing import PageDrawing, Rect
from trailbench.documents.pictures.marking import marked_figure, without_known_lines
from trailbench.records.documents import Reading

# A smaller picture, as a share of its page, is a logo or an icon.
LEAST_SHARE = 0.04
# A picture that stands in one place on so many pages is their background.
PAGES_OF_A_BACKGROUND = 3
# With more characters over it, a picture is a background, or a scan that has been through OCR.
MOST_TEXT_OVER = 200
# In points. Strips that lie this close are one picture, and the line above one is looked for this far up.
STRIP_GAP = 2
REACH_ABOVE = 120
LEAST_BARS = 3
LEAST_CURVE = 40


@dataclass(frozen=True)
class Picture:
    """A picture on a page that also has text."""

    place: Rect
    identity: tuple[int, ...]
    line_above: str


@dataclass
class PageSurvey:
    """What was seen of a page beside its text."""

    pictures: list[Picture] = field(default_factory=list)
    has_chart: bool = False
    """Whether it seems to draw a chart or a diagram with lines and shapes."""
    unseen_characters: int = 0


def survey(page: Any, text_page: Any, drawing: PageDrawing, looks_for_charts: bool) -> PageSurvey:
    """Find a page's pictures, and if asked, whether it draws a chart."""
    result = PageSurvey(has_chart=looks_for_charts and _draws_a_chart(drawing))
    shown = Rect(*page.get_bbox()) if drawing.pictures else Rect(0, 0, 0, 0)
    for whole, size in _joined(drawing.pictures):
        place = Rect(
            max(whole.left, shown.left),
            max(whole.bottom, shown.bottom),
            min(whole.right, shown.right),
            min(whole.top, shown.top),
        )
        is_large = place.width > 0 and place.width * place.height >= LEAST_SHARE * shown.width * shown.height
        if is_large and len(text_page.get_text_bounded(*place)) <= MOST_TEXT_OVER:
            above = text_page.get_text_bounded(shown.left, place.top, shown.right, place.top + REACH_ABOVE)
            line_above = " ".join(above.strip().rpartition("\n")[2].split())
            result.pictures.append(Picture(place, (size, *map(round, place)), line_above))
    return result


def own_pictures(surveys: list[PageSurvey]) -> dict[int, list[Picture]]:
    """Return the pictures by the number of their page, without backgrounds."""
    counts = Counter(picture.identity for page in surveys for picture in page.pictures)
    pictures = defaultdict(list)
    for number, page in enumerate(surveys, 1):
        for picture in page.pictures:
            if counts[picture.identity] < PAGES_OF_A_BACKGROUND:
                pictures[number].append(picture)
    return dict(pictures)


def with_figures(path: Path, pages: list[str], pictures: dict[int, list[Picture]], reading: Reading) -> dict[int, str]:
    """Return the text of each page that has pictures, with each marked and followed by the words in it."""
    from trailbench.documents.pdf.ocr import recognise_parts

    places = [(number, picture.place) for number, of_page in pictures.items() for picture in of_page]
    words = recognise_parts(path, places, reading) if reading.ocr else {}
    texts = {}
    for number, of_page in pictures.items():
        lines = pages[number - 1].split("\n")
        for picture in reversed(of_page):
            figure = marked_figure(without_known_lines(words.get((number, picture.place), ""), pages[number - 1]))
            ends_above = (row for row, line in enumerate(lines, 1) if picture.line_above and picture.line_above in line)
            lines.insert(next(ends_above, len(lines)), figure)
        texts[number] = "\n".join(lines)
    return texts


def _joined(pictures: Iterable[tuple[Rect, int]]) -> list[tuple[Rect, int]]:
    """Join each picture to the one before it if they touch, as the strips of one picture do."""
    joined: list[tuple[Rect, int]] = []
    for place, size in pictures:
        if joined and joined[-1][0].touches(place, STRIP_GAP):
            last_place, last_size = joined.pop()
            joined.append((last_place.joined(place), last_size + size))
        else:
            joined.append((place, size))
    return joined


def _draws_a_chart(drawing: PageDrawing) -> bool:
    """Say whether there is a large curve, or bars: boxes of one thickness on one base, and of several lengths."""
    if any(min(curve.width, curve.height) >= LEAST_CURVE for curve in drawing.curves()):
        return True
    lengths = defaultdict(set)
    for box in drawing.paths:
        if min(box.width, box.height) > 4:
            lengths["upright", round(box.bottom), round(box.width)].add(round(box.height))
            lengths["level", round(box.left), round(box.height)].add(round(box.width))
    return any(len(of_base) >= LEAST_BARS for of_base in lengths.values())
