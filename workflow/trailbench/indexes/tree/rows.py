"""A PDF's lines as rows of measured pages, without running headers, footers and page numbers."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median, quantiles

from trailbench.indexes.tree.labels import Label, parse_label
from trailbench.indexes.tree.running_headers import find_page_number, find_running_lines
from trailbench.indexes.tree.wording import is_capitals, is_tabular, squash
from trailbench.records.pdf_layout import PageLayout, PageLink, TextLine

HEAD_LINES = 4
PROSE_WORDS = 8
# These two are multiples of the body's font size.
LARGER = 1.09
SMALLER = 0.9
# These two stand in where there is too little text to measure.
USUAL_BODY_SIZE = 10.0
USUAL_LINE_SPACING = 1.2
LEAST_ROWS_TO_MEASURE = 5
LEAST_ROWS_FOR_BODY_SIZE = 10
# A page whose text ends above this share of the depth that its neighbours reach was left unfinished.
UNFINISHED_DEPTH = 0.62
# A line's opening in another face is a title by itself, and not only a label, if it has more characters than this.
LONG_LEAD = 8


@dataclass(eq=False)
class MeasuredPage:
    """A page's rows, and the measurements of its body text that a heading stands out against."""

    number: int
    links: list[PageLink]
    rows: list["PageRow"] = field(default_factory=list)
    printed_number: str | None = None
    body_size: float = 0.0
    line_spacing: float = 0.0
    """The distance from one line to the next, in font sizes."""
    left: float = 0.0
    right: float = 1.0
    column_width: float = 1.0
    """The width of a line of prose. Like `left` and `right`, it is a share of the page's width."""
    fresh: bool = False
    """The page before was left unfinished, as it is before a new section."""


@dataclass(eq=False)
class PageRow:
    """A line of text, with its page and its neighbours."""

    line: TextLine
    page: MeasuredPage
    index: int
    """Its index among the page's rows in reading order."""
    from_top: int
    """Its index among the page's rows from top to bottom."""
    repeats: bool
    """Its text goes on as a running header on later pages."""
    adjoins: bool
    """No line was taken out between this row and the one before."""

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def lead_text(self) -> str:
        """Return the text that is set in the line's opening face."""
        return self.text[: self.line.lead or None]

    @property
    def position(self) -> tuple[int, int]:
        """Return the page's number and the row's index, which sort rows into reading order."""
        return self.page.number, self.index

    @property
    def before(self) -> "PageRow | None":
        """Return the previous row on the page."""
        return self.page.rows[self.index - 1] if self.index else None

    @property
    def after(self) -> "PageRow | None":
        """Return the next row on the page."""
        return self.page.rows[self.index + 1] if self.index + 1 < len(self.page.rows) else None

    @property
    def at_head(self) -> bool:
        """Say whether the row is one of the few at the top of its page."""
        return self.from_top < HEAD_LINES

    @cached_property
    def squashed(self) -> str:
        return squash(self.text)

    @property
    def squashed_with_next(self) -> str:
        """Return the squashed text of this row and the next, for matching a title that wraps."""
        after = self.after
        return self.squashed + after.squashed if after else self.squashed

    @cached_property
    def label(self) -> Label | None:
        return parse_label(self.text)

    @cached_property
    def tabular(self) -> bool:
        return is_tabular(self.text)

    @property
    def prose(self) -> bool:
        """Say whether the row has enough words to be running text, and is no row of figures."""
        return self.text.count(" ") >= PROSE_WORDS - 1 and not self.tabular

    @property
    def larger(self) -> bool:
        """Say whether the row is set clearly larger than the body text."""
        return self.line.size >= LARGER * self.page.body_size

    @property
    def smaller(self) -> bool:
        """Say whether the row is set clearly smaller than the body text."""
        return self.line.size < SMALLER * self.page.body_size

    @property
    def emphasised(self) -> bool:
        """Say whether the row opens in bold, in a larger size or in capitals."""
        return self.line.bold or self.larger or is_capitals(self.lead_text)

    @property
    def spaced(self) -> bool:
        """Say whether the row stands apart from the one before, or starts a page or a column."""
        before = self.before
        if before is None:
            return True
        gap = self.line.top - before.line.bottom
        size = max(self.line.size, before.line.size)
        starts_column = gap < -size
        return starts_column or gap > 1.2 * self.page.line_spacing * size

    @property
    def centred(self) -> bool:
        """Say whether the row is indented, and in the middle of the page or of the page's text."""
        middle = (self.line.left + self.line.right) / 2
        middle_of_text = (self.page.left + self.page.right) / 2
        off_centre = min(abs(middle - 0.5), abs(middle - middle_of_text))
        return off_centre < 0.04 and self.line.left > self.page.left + 0.04

    @property
    def full(self) -> bool:
        """Say whether the row fills its column, so that its text may go on in the next line."""
        line = self.line
        page = self.page
        reaches_margin = line.right > page.right - 0.12 * (page.right - page.left)
        return reaches_margin or line.right - line.left > 0.9 * page.column_width


def lay_out(layouts: list[PageLayout]) -> list[MeasuredPage]:
    """Turn each page's lines into rows, leaving out running headers, footers and page numbers, and measure the page."""
    _infer_bold(layouts)
    top_down = [sorted(layout.lines, key=lambda line: line.top) for layout in layouts]
    running, first_of_run = find_running_lines(top_down)
    pages = []
    for number, (layout, lines) in enumerate(zip(layouts, top_down, strict=True), 1):
        printed_number, number_line = find_page_number(lines, running)
        page = MeasuredPage(number, layout.links, printed_number=printed_number)
        body = [line for line in lines if id(line) not in running and line is not number_line]
        from_top = {id(line): rank for rank, line in enumerate(body)}
        previous_was_kept = False
        for line in layout.lines:
            is_kept = id(line) in from_top
            if is_kept:
                repeats = id(line) in first_of_run
                page.rows.append(PageRow(line, page, len(page.rows), from_top[id(line)], repeats, previous_was_kept))
            previous_was_kept = is_kept
        pages.append(page)
    _measure_body_sizes(pages)
    for page in pages:
        _measure_spacing_and_margins(page)
    _flag_fresh_pages(pages)
    return pages


def _infer_bold(layouts: list[PageLayout]) -> None:
    """Take the commonest face after the body's for bold, in a PDF that numbers its fonts and names none."""
    lines = [line for layout in layouts for line in layout.lines]
    faces = Counter(line.face for line in lines).most_common(2)
    if len(faces) < 2:
        return
    (_, body_count), (second_face, second_count) = faces
    bold_count = sum(1 for line in lines if line.bold)
    if bold_count < 0.002 * len(lines) and second_count < 0.6 * body_count:
        for line in lines:
            if line.face == second_face and not line.italic:
                line.bold = True


def _measure_body_sizes(pages: list[MeasuredPage]) -> None:
    """Set each page's body size from that page or its neighbours, since attachments are often set in another size."""
    prose_sizes = [Counter(row.line.size for row in page.rows if row.prose) for page in pages]
    document_sizes = sum(prose_sizes, Counter[float]())
    if not document_sizes:
        document_sizes = Counter(row.line.size for page in pages for row in page.rows)
    usual_size = _commonest(document_sizes, default=USUAL_BODY_SIZE)
    for index, page in enumerate(pages):
        sizes = prose_sizes[index]
        if sizes.total() < LEAST_ROWS_FOR_BODY_SIZE:
            sizes = sum(prose_sizes[max(0, index - 2) : index + 3], Counter[float]())
        page.body_size = _commonest(sizes, default=usual_size)
        if page.body_size < usual_size and prose_sizes[index][usual_size]:
            page.body_size = usual_size  # a page of footnotes or references


def _commonest(sizes: Counter[float], default: float) -> float:
    return max(sizes, key=lambda size: sizes[size], default=default)


def _measure_spacing_and_margins(page: MeasuredPage) -> None:
    prose = [row for row in page.rows if row.prose]
    gaps = [(row.after.line.top - row.line.bottom) / (row.line.size or 1) for row in prose if row.after]
    plausible_gaps = [gap for gap in gaps if 0.8 < gap < 2.6]
    if len(gaps) >= LEAST_ROWS_TO_MEASURE and plausible_gaps:
        page.line_spacing = median(plausible_gaps)
    else:
        page.line_spacing = USUAL_LINE_SPACING
    if len(prose) >= LEAST_ROWS_TO_MEASURE:
        widths = [row.line.right - row.line.left for row in prose]
        _, _, upper_quartile = quantiles(widths, n=4)
        page.column_width = max(0.3, upper_quartile)
    if page.rows:
        page.left = min(row.line.left for row in page.rows)
        page.right = max(0.7, *(row.line.right for row in page.rows))


def _flag_fresh_pages(pages: list[MeasuredPage]) -> None:
    """Set `fresh` on each page that follows one whose text ends much higher than that of the pages around it."""
    depths = [max((row.line.bottom for row in page.rows), default=0.0) for page in pages]
    for previous, page in enumerate(pages[1:]):
        nearby_depths = depths[max(0, previous - 5) : previous + 6]
        page.fresh = depths[previous] < UNFINISHED_DEPTH * max(nearby_depths)
