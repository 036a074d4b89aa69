"""Find the lines that look like headings: by their number, their font, or the space around them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from trailbench.indexes.tree.labels import ATTACHMENT, BARE, Label
from trailbench.indexes.tree.rows import MeasuredPage, PageRow
from trailbench.indexes.tree.wording import (
    as_title,
    could_be_title,
    is_capitals,
    is_continued,
    is_title_case,
    is_unfinished,
)

TITLE_WORDS = 16
PLAIN_TITLE_WORDS = 10
ATTACHMENT_TITLE_WORDS = 12
NAME_WORDS = 5
LONGEST_BLOCK = 6
# Two left edges within this share of the page's width are aligned.
MARGIN = 0.06
# Text that is at the head of pages this often is a letterhead, such as the company's name over each of its statements.
LETTERHEAD_REPEATS = 4
# The forms of a heading, weakest first: plain text, the opening words of a paragraph, a whole sentence, and a title on
# a line of its own.
PLAIN, RUN_IN, SENTENCE, TITLE = range(4)
# Captures "Payment Terms" in "Payment Terms. The buyer shall pay".
_RUN_IN_TITLE = re.compile(r"(.{3,90}?)\s?(?:[.:]\s+|\s[-–—]\s|—)(?=[A-Z“\"(])")
# Matches "1 Year" and "5 Years or more".
_QUANTITY = re.compile(r"\d{1,3} [^\W\d]+(?: [a-z]+ \w+)?")
# Matches "Dr. Lee" and "Ann B. Lee, Director".
_PERSON = re.compile(r"(?:(?:Mr|Mr?s|Dr)\.? .*|[A-Z][\w'’-]+(?: [A-Z]\.)+ [A-Z][\w'’-]+(?:,.*)?)")
# Matches the start of "/s/ Ann Lee" and of "Title: Director".
_SIGNED = re.compile(r"(?:By:? ?)?/[sS]/|By:|Name:|Title:")
# Matches "(iv) ", "b. " and "2.1 ".
_PARAGRAPH_SIGN = r"(?:\(\w{1,4}\)|[a-z]\.|\d{1,2}(?:\.\d{1,3})*\.?)\s+"
# Captures Business Day in '(b) "Business Day" means'.
_DEFINITION = re.compile(rf"(?:{_PARAGRAPH_SIGN})?[“\"«„]([A-Z][^”\"»“]{{2,60}})[”\"»“][ ,:]")
# Matches an entry of a program's reference manual, such as "class shapes.Circle(radius)".
_CODE_ENTRY = re.compile(r"(?:class|def|function|struct|interface|enum) [\w.]*\w(?=\(|$)|\w+(?:\.\w+){2,}(?=\(\w)")
# Captures "Late Payment" in "(b) Late Payment. Interest accrues".
_LETTERED_TITLE = re.compile(rf"(?:{_PARAGRAPH_SIGN})?([A-Z][^.:]{{2,70}})[.:]\s+(?=[A-Z“\"(])")


class HeadingStyle(NamedTuple):
    """How a heading is set. Styles compare field by field, and the greater is the more prominent."""

    form: int
    """One of PLAIN, RUN_IN, SENTENCE and TITLE."""
    size: float
    bold: bool
    capitals: bool
    centred: bool
    upright: bool

    @property
    def font(self) -> tuple[float, bool]:
        """Return the size and the boldness, for comparing two styles by their fonts alone."""
        return self.size, self.bold


_LEAST_PROMINENT = HeadingStyle(PLAIN, size=0, bold=False, capitals=False, centred=False, upright=False)


@dataclass(eq=False)
class PdfHeading:
    """A title that may start a section, with all the evidence for it."""

    title: str
    row: PageRow
    """The first row of the title."""
    style: HeadingStyle
    label: Label | None = None
    row_count: int = 1
    bookmark_level: int | None = None
    """Its level among the bookmarks, if one points to it."""
    contents_indent: float | None = None
    """Its indent in a printed table of contents, if one lists it."""
    contents_page: int = 0
    """The page of that table."""
    generated: bool = False
    """The title is a bookmark's, and is not printed on the page."""

    @property
    def page(self) -> int:
        return self.row.page.number

    @property
    def bookmarked(self) -> bool:
        return self.bookmark_level is not None

    @property
    def listed(self) -> bool:
        """Say whether a printed table of contents lists the heading."""
        return self.contents_indent is not None

    @property
    def on_fresh_page(self) -> bool:
        """Say whether the heading is a title at the top of a page, after a page that was left unfinished."""
        return self.row.page.fresh and self.row.from_top < 2 and self.style.form == TITLE

    @property
    def source(self) -> str:
        """Name the strongest evidence for the heading, as `Node.source` stores it."""
        if self.bookmarked:
            return "bookmark"
        if self.listed:
            return "contents"
        if self.label:
            return "numbering" if self.label.rank == BARE else "label"
        return "spacing" if self.style.form == PLAIN else "font"


def style_of(row: PageRow, title: str, form: int = TITLE) -> HeadingStyle:
    """Return the style of a title on a row. A row with neither emphasis nor italics is always PLAIN."""
    if not (row.emphasised or row.line.italic):
        form = PLAIN
    return HeadingStyle(
        form,
        size=round(row.line.size),
        bold=row.line.bold,
        capitals=is_capitals(title),
        centred=row.centred,
        upright=not row.line.italic,
    )


def find_headings(pages: list[MeasuredPage], contents_rows: set[PageRow]) -> list[PdfHeading]:
    """Return all that looks like a heading, in reading order, except in the rows of tables of contents."""
    times_at_head: Counter[str] = Counter()
    for page in pages:
        times_at_head.update(row.squashed for row in page.rows if row.at_head)
    letterheads = {text for text, count in times_at_head.items() if count >= LETTERHEAD_REPEATS}
    return [heading for page in pages for heading in _page_headings(page, contents_rows, letterheads)]


def _page_headings(page: MeasuredPage, contents_rows: set[PageRow], letterheads: set[str]) -> Iterator[PdfHeading]:
    index = 0
    follows_heading = False
    while index < len(page.rows):
        row = page.rows[index]
        if row in contents_rows or is_continued(row.text):
            follows_heading = False
            index += 1
            continue
        apart = row.spaced or follows_heading
        heading, rows_used = _heading_starting_at(row, apart, letterheads)
        if heading is None:
            opening = _paragraph_opening(row, apart)
            if opening:
                yield opening
        elif not (_is_table_cell(heading) or _is_signature(heading)):
            yield heading
        follows_heading = heading is not None
        index += rows_used


def _heading_starting_at(row: PageRow, apart: bool, letterheads: set[str]) -> tuple[PdfHeading | None, int]:
    """Return the heading that starts at the row, if any, and the number of rows that this has dealt with.

    Here and below, `apart` says that the row has space above it, or follows a heading.
    """
    heading = _numbered_heading(row, apart)
    if heading:
        return heading, heading.row_count
    if row.emphasised or row.line.italic:
        block = _block(row)
        return _emphasised_heading(block, apart, letterheads), len(block)
    if apart:
        return _plain_heading(row), 1
    return None, 1


def _is_table_cell(heading: PdfHeading) -> bool:
    """Say whether the title is a cell such as "1 Year": a figure and its unit, in no larger size, over no prose."""
    row = heading.row
    if not _QUANTITY.fullmatch(heading.title) or row.larger:
        return False
    after = row.after
    heads_text = after is not None and (after.prose or after.label is not None)
    return not (heads_text and _is_placed_as_heading(row, row))


def _is_signature(heading: PdfHeading) -> bool:
    """Say whether the title is a person's name, judging by its initial or by a signature beside it."""
    row = heading.row
    if heading.label or row.larger or len(heading.title.split()) > NAME_WORDS:
        return False
    if _PERSON.fullmatch(heading.title):
        return True
    return any(_SIGNED.match(neighbour.text) for neighbour in (row.before, row.after) if neighbour)


def _numbered_heading(row: PageRow, apart: bool) -> PdfHeading | None:
    """Return the heading on a row that starts with a label, such as "Item 7." or "2.4", if the row is one."""
    label = row.label
    if label is None or not _could_be_numbered_heading(row, label, apart):
        return None
    rest = row.text[label.length :]
    if row.line.bold and row.line.lead > label.length + 2:
        return _heading(row, row.lead_text, label, form=RUN_IN if label.rank == BARE else TITLE)
    run_in = _RUN_IN_TITLE.match(rest)
    if run_in and row.full and not row.emphasised and is_title_case(run_in[1]):
        return _heading(row, row.text[: label.length] + run_in[1], label)
    if not rest:
        block = [row, *_title_after(row)]
        return _heading(row, _joined(block), label, len(block))
    only_label_is_emphasised = 0 < row.line.lead <= label.length
    if row.emphasised and not only_label_is_emphasised:
        block = _block(row)
        return _heading(row, _joined(block), label, len(block))
    if len(rest.split()) > TITLE_WORDS:
        return None
    if label.rank == BARE:
        looks_like_title = is_title_case(rest) and not row.full
    else:
        looks_like_title = is_title_case(rest) or not row.full
    return _heading(row, row.text, label) if looks_like_title else None


def _could_be_numbered_heading(row: PageRow, label: Label, apart: bool) -> bool:
    """Rule out labels within a paragraph, in a table and on a footnote, and an attachment's that opens no page."""
    rest = row.text[label.length :]
    if not (apart or row.emphasised):
        return False
    if row.tabular and rest:
        return False
    if label.rank == ATTACHMENT:
        return row.from_top < 2 and len(rest.split()) <= ATTACHMENT_TITLE_WORDS and not rest.endswith(".")
    is_footnote = label.rank == BARE and row.smaller
    return not is_footnote


def _title_after(row: PageRow) -> list[PageRow]:
    """Return the rows that hold the title of a label that has a line to itself."""
    after = row.after
    if after is None or not after.adjoins or after.label or not could_be_title(after.text):
        return []
    beside = abs(after.line.top - row.line.top) < row.line.size
    wholly_emphasised = after.emphasised and not after.line.lead
    return _block(after)[:2] if beside or wholly_emphasised else []


def _block(first: PageRow) -> list[PageRow]:
    """Return the row and those that carry on its text in the same style."""
    block = [first]
    for row in first.page.rows[first.index + 1 :]:
        if not _carries_on(row, block):
            break
        block.append(row)
    return block


def _carries_on(row: PageRow, block: list[PageRow]) -> bool:
    """Say whether the row continues the text of the block just above it."""
    first = block[0]
    last = block[-1]
    if not row.adjoins or row.spaced or row.label or last.line.lead:
        return False
    same_font = (row.line.bold, row.line.italic, row.line.size) == (first.line.bold, first.line.italic, first.line.size)
    if not same_font or row.emphasised != first.emphasised or row.tabular:
        return False
    wraps = last.full or row.text[0].islower() or last.text.endswith("-") or is_unfinished(last.text)
    return wraps or first.larger or (first.centred and row.centred)


def _joined(rows: list[PageRow]) -> str:
    return " ".join(row.text for row in rows)


def _emphasised_heading(block: list[PageRow], apart: bool, letterheads: set[str]) -> PdfHeading | None:
    """Return the heading in a block of emphasised or italic rows, if the block holds one."""
    first = block[0]
    if len(block) > LONGEST_BLOCK or not _is_placed_as_heading(first, block[-1]):
        return None
    if first.line.lead:
        return _run_in_heading(first, apart)
    before = first.before
    follows_paragraph = before is not None and before.line.bold != first.line.bold and before.text.endswith(".")
    if not (apart or first.at_head or follows_paragraph):
        return None
    if first.centred or first.at_head:
        block = _without_letterhead(block, letterheads)
    text = _joined(block)
    if not text or not could_be_title(text) or text.endswith(","):
        return None
    form = SENTENCE if _is_sentence(text) else TITLE
    if form == SENTENCE and not (first.line.bold or first.line.italic):
        return None
    # Only lines that follow one another are printed as one title.
    title_rows = [row for offset, row in enumerate(block) if row.index == block[0].index + offset]
    return _heading(block[0], _joined(title_rows), row_count=len(title_rows), form=form)


def _is_sentence(text: str) -> bool:
    word_count = len(text.split())
    if word_count > TITLE_WORDS:
        return True
    return text.endswith(".") and word_count > 5 and not is_title_case(text)


def _run_in_heading(row: PageRow, apart: bool) -> PdfHeading | None:
    """Return a heading for the emphasised opening of a line that goes on in another face, if the opening is one."""
    title = row.lead_text
    if not could_be_title(title):
        return None
    if row.at_head and row.centred:
        return _heading(row, title)
    rest = row.text[row.line.lead :].lstrip()
    punctuated = title[-1] in ".:—–" or rest[:1] in ".:—–-"
    if apart and punctuated and not row.tabular:
        return _heading(row, title, form=RUN_IN)
    return None


def _without_letterhead(block: list[PageRow], letterheads: set[str]) -> list[PageRow]:
    """Drop the names, dates and units around a title. A line that recurs is the title only if it stands alone."""
    unrepeated = [row for row in block if not row.repeats and row.squashed not in letterheads]
    title_rows = [row for row in unrepeated if could_be_title(row.text) or row.text[0].islower()]
    if title_rows:
        return title_rows
    after = block[-1].after
    heads_another = after is not None and after.emphasised and could_be_title(after.text) and not after.label
    return block[:1] if block[0].repeats and not heads_another else []


def _is_placed_as_heading(first: PageRow, last: PageRow) -> bool:
    """Say whether these rows sit where a heading would, rather than over a table's column or a group of its rows."""
    page = first.page
    if first.line.size < 0.88 * page.body_size and not (first.at_head and first.centred):
        return False
    if first.larger:
        return True
    after = last.after
    if after is not None and after.prose and abs(after.line.left - first.line.left) < MARGIN:
        return True
    return _is_at_margin_or_centred(first) and not _is_among_figures(first, last)


def _is_at_margin_or_centred(row: PageRow) -> bool:
    return row.line.left < row.page.left + MARGIN or row.centred


def _is_among_figures(first: PageRow, last: PageRow) -> bool:
    """Say whether the rows from `first` to `last` are inside a table, going by the rows around them."""
    before = first.before
    after = last.after
    if before is None or after is None or first.from_top <= 1:
        return False
    if before.tabular:
        return after.tabular or (after.after is not None and after.after.tabular)
    return after.tabular and not first.spaced


def _plain_heading(row: PageRow) -> PdfHeading | None:
    """Return a heading for a row in the body's font, if its wording and its position are those of a title."""
    if row.prose and row.full:
        return None
    if not could_be_title(row.text) or row.line.size < 0.95 * row.page.body_size:
        return None
    after = row.after
    if after and row.full and after.prose:
        return None
    worded_as_title = len(row.text.split()) <= PLAIN_TITLE_WORDS and row.text[-1] not in ".,;:"
    if not (worded_as_title and is_title_case(row.text) and _is_at_margin_or_centred(row)):
        return None
    heads_paragraph = after is not None and after.prose and after.text[0].isupper()
    return _heading(row, row.text) if heads_paragraph or row.from_top == 0 else None


def _paragraph_opening(row: PageRow, apart: bool) -> PdfHeading | None:
    """Take the term or the code that a paragraph defines, or its opening title, for the weakest kind of heading."""
    code_entry = _CODE_ENTRY.match(row.text) if apart else None
    if code_entry:
        return PdfHeading(as_title(code_entry[0]), row, _LEAST_PROMINENT)
    if not row.prose:
        return None
    starts_paragraph = apart or (row.before is not None and not row.before.full)
    if not starts_paragraph:
        return None
    title = _defined_term_or_title(row.text)
    if title is None or not could_be_title(title):
        return None
    return PdfHeading(as_title(title), row, _LEAST_PROMINENT)


def _defined_term_or_title(text: str) -> str | None:
    """Return the term in quotes, or else the title, that a paragraph opens with."""
    definition = _DEFINITION.match(text)
    if definition:
        return definition[1]
    titled = _LETTERED_TITLE.match(text)
    if not titled:
        return None
    title = titled[1]
    last_word = title.split()[-1]
    # A full stop after a short word may be an abbreviation's, as in "Acme Inc."
    return title if is_title_case(title) and len(last_word) > 3 else None


def _heading(row: PageRow, text: str, label: Label | None = None, row_count: int = 1, form: int = TITLE) -> PdfHeading:
    """Make a heading of the text. The words after its label, if there are any, decide whether it is in capitals."""
    title = as_title(text)
    after_label = title[label.length :] if label else title
    return PdfHeading(title, row, style_of(row, after_label or title, form), label, row_count)
