"""A document's lines in their setting, without running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median, quantiles

from trailbench.indexes.tree.labels import BARE, Label, parse_label
from trailbench.indexes.tree.wording import is_capitals, is_tabular, squash
from trailbench.records.pdf_layout import PageLayout, PageLink, TextLine

FOLIO = r"(?:[A-Z]{1,2}-)?\d{1,4}|[ivx]{1,6}"
_FOLIO_ALONE = re.compile(rf"(?:[Pp]age\s*)?[-–]?\s*({FOLIO})\s*[-–.]?(?:\s*(?:of|/)\s*\d+)?")
_FOLIO_AT_AN_END = re.compile(r"^(\d{1,4})\s|\s(\d{1,4})$")
EDGE_LINES = 3
HEAD_LINES = 4
PROSE_WORDS = 8
LARGER = 1.09


@dataclass(eq=False)
class Page:
    number: int
    links: list[PageLink]
    rows: list["Row"] = field(default_factory=list)
    folio: str | None = None
    """Its printed number."""
    body_size: float = 0.0
    pitch: float = 0.0
    """From one line to the next, in font sizes."""
    left: float = 0.0
    right: float = 1.0
    column: float = 1.0
    """The width of its text."""
    fresh: bool = False
    """The page before was left unfinished, as it is before a new section."""


@dataclass(eq=False)
class Row:
    line: TextLine
    page: Page
    index: int
    from_top: int
    repeats: bool
    """It goes on as a running header on later pages."""
    adjoins: bool
    """No line was taken out just before it."""

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def place(self) -> tuple[int, int]:
        return self.page.number, self.index

    @property
    def before(self) -> "Row | None":
        return self.page.rows[self.index - 1] if self.index else None

    @property
    def after(self) -> "Row | None":
        return self.page.rows[self.index + 1] if self.index + 1 < len(self.page.rows) else None

    @property
    def at_head(self) -> bool:
        return self.from_top < HEAD_LINES

    @cached_property
    def squashed(self) -> str:
        return squash(self.text)

    @cached_property
    def label(self) -> Label | None:
        return parse_label(self.text)

    @cached_property
    def tabular(self) -> bool:
        return is_tabular(self.text)

    @property
    def prose(self) -> bool:
        return self.text.count(" ") >= PROSE_WORDS - 1 and not self.tabular

    @property
    def larger(self) -> bool:
        return self.line.size >= LARGER * self.page.body_size

    @property
    def emphasised(self) -> bool:
        return self.line.bold or self.larger or is_capitals(self.text[: self.line.lead or None])

    @property
    def spaced(self) -> bool:
        """Whether it stands apart from the line before, or starts a page or a column."""
        if self.before is None:
            return True
        gap, size = self.line.top - self.before.line.bottom, max(self.line.size, self.before.line.size)
        return gap < -size or gap > 1.2 * self.page.pitch * size

    @property
    def centred(self) -> bool:
        middle = (self.line.left + self.line.right) / 2
        off_centre = min(abs(middle - 0.5), abs(middle - (self.page.left + self.page.right) / 2))
        return off_centre < 0.04 and self.line.left > self.page.left + 0.04

    @property
    def full(self) -> bool:
        """Whether it fills its column, so that its text may go on in the next line."""
        line, page = self.line, self.page
        return line.right > page.right - 0.12 * (page.right - page.left) or line.right - line.left > 0.9 * page.column


def lay_out(sheets: list[PageLayout]) -> list[Page]:
    _find_unnamed_bold(sheets)
    by_height = [sorted(sheet.lines, key=lambda line: line.top) for sheet in sheets]
    running, first_of_run = _running_lines(by_height)
    pages = []
    for number, (sheet, lines) in enumerate(zip(sheets, by_height, strict=True), 1):
        page = Page(number, sheet.links)
        page.folio, folio_line = _folio(lines, running)
        ranks = {
            id(line): rank for rank, line in enumerate(x for x in lines if id(x) not in running and x is not folio_line)
        }
        for before, line in zip([None, *sheet.lines], sheet.lines, strict=False):
            if id(line) in ranks:
                adjoins = id(before) in ranks
                page.rows.append(Row(line, page, len(page.rows), ranks[id(line)], id(line) in first_of_run, adjoins))
        pages.append(page)
    _measure(pages)
    _mark_fresh(pages)
    return pages


def _find_unnamed_bold(sheets: list[PageLayout]) -> None:
    """Some PDFs number their fonts and name none. There, the commonest face after the body's is taken for bold."""
    lines = [line for sheet in sheets for line in sheet.lines]
    faces = Counter(line.face for line in lines).most_common(2)
    if len(faces) == 2 and sum(line.bold for line in lines) < 0.002 * len(lines) and faces[1][1] < 0.6 * faces[0][1]:
        for line in lines:
            line.bold = line.bold or (line.face == faces[1][0] and not line.italic)


def _running_lines(pages: list[list[TextLine]]) -> tuple[set[int], set[int]]:
    """Lines that recur at the edges of nearby pages. The first of a short run at the top may be a real heading."""
    seen: defaultdict[tuple[bool, str], list[tuple[int, TextLine]]] = defaultdict(list)
    for number, lines in enumerate(pages):
        for at_top, edge in ((True, lines[:EDGE_LINES]), (False, lines[EDGE_LINES:][-2:])):
            for line in edge:
                label = parse_label(line.text)
                text = line.text if label and label.rank < BARE else _FOLIO_AT_AN_END.sub("", line.text)
                seen[at_top, squash(text)].append((number, line))
    running, first_of_run = set[int](), set[int]()
    for (at_top, _), places in seen.items():
        runs = [[places[0]]]
        for (number, line), following in pairwise(places):
            if following[0] - number > 2 or abs(following[1].size - line.size) > 0.3 * line.size:
                runs.append([])
            runs[-1].append(following)
        everywhere = len(places) >= max(3, 0.3 * len(pages))
        for run in runs:
            if everywhere or len(run) >= 3:
                kept = int(at_top and not everywhere)
                first_of_run.update(id(line) for _, line in run[:kept])
                running.update(id(line) for _, line in run[kept:])
    return running, first_of_run


def _folio(lines: list[TextLine], running: set[int]) -> tuple[str | None, TextLine | None]:
    edges = [*lines[:-3:-1], *lines[:1]]
    for line in edges:
        if match := _FOLIO_ALONE.fullmatch(line.text):
            return match[1], line
    for line in edges:
        if id(line) in running and (match := _FOLIO_AT_AN_END.search(line.text)):
            return match[1] or match[2], line
    return None, None


def _mark_fresh(pages: list[Page]) -> None:
    depths = [max((row.line.bottom for row in page.rows), default=0.0) for page in pages]
    for index, page in enumerate(pages[1:]):
        page.fresh = depths[index] < 0.62 * max(depths[max(0, index - 5) : index + 6])


def _measure(pages: list[Page]) -> None:
    """Each page's body text is measured among its neighbours, since attachments are often set in another size."""
    prose = [[row for row in page.rows if row.prose] for page in pages]
    sizes = [Counter(row.line.size for row in rows) for rows in prose]
    overall = sum(sizes, Counter[float]()) or Counter(row.line.size for page in pages for row in page.rows)
    usual = max(overall, key=overall.__getitem__, default=10.0)
    for index, page in enumerate(pages):
        near = (
            sizes[index] if sizes[index].total() >= 10 else sum(sizes[max(0, index - 2) : index + 3], Counter[float]())
        )
        page.body_size = max(near, key=near.__getitem__, default=usual)
        if page.body_size < usual and sizes[index][usual]:
            page.body_size = usual  # a page of footnotes or references
        gaps = [(row.after.line.top - row.line.bottom) / (row.line.size or 1) for row in prose[index] if row.after]
        page.pitch = median([gap for gap in gaps if 0.8 < gap < 2.6] or [1.2]) if len(gaps) >= 5 else 1.2
        if len(prose[index]) >= 5:
            page.column = max(0.3, quantiles([row.line.right - row.line.left for row in prose[index]], n=4)[2])
        if page.rows:
            page.left = min(row.line.left for row in page.rows)
            page.right = max(0.7, *(row.line.right for row in page.rows))
