"""Lines that look like headings: by their number, their font, or the space around them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from trailbench.indexes.tree.labels import ATTACHMENT, BARE, Label
from trailbench.indexes.tree.rows import Page, Row
from trailbench.indexes.tree.wording import (
    as_title,
    could_be_title,
    is_capitals,
    is_continued,
    is_title_case,
    is_unfinished,
)

TITLE_WORDS = 16
LONGEST_BLOCK = 6
MARGIN = 0.06
# A heading's standing: plain text, the opening words of a paragraph, a whole sentence, a title on a line of its own.
PLAIN, RUN_IN, SENTENCE, TITLE = range(4)
_RUN_IN_TITLE = re.compile(r"(.{3,90}?)\s?(?:[.:]\s+|\s[-–—]\s|—)(?=[A-Z“\"(])")
_QUANTITY = re.compile(r"\d{1,3} [^\W\d]+(?: [a-z]+ \w+)?")
_PERSON = re.compile(r"(?:(?:Mr|Mr?s|Dr)\.? .*|[A-Z][\w'’-]+(?: [A-Z]\.)+ [A-Z][\w'’-]+(?:,.*)?)")
_SIGNED = re.compile(r"(?:By:? ?)?/[sS]/|By:|Name:|Title:")
_PARAGRAPH_SIGN = r"(?:\(\w{1,4}\)|[a-z]\.|\d{1,2}(?:\.\d{1,3})*\.?)\s+"
_DEFINITION = re.compile(rf"(?:{_PARAGRAPH_SIGN})?[“\"«„]([A-Z][^”\"»“]{{2,60}})[”\"»“][ ,:]")
# An entry of a program's reference manual, such as "class shapes.Circle(radius)".
_CODE_ENTRY = re.compile(r"(?:class|def|function|struct|interface|enum) [\w.]*\w(?=\(|$)|\w+(?:\.\w+){2,}(?=\(\w)")
_LETTERED_TITLE = re.compile(rf"({_PARAGRAPH_SIGN})?([A-Z][^.:]{{2,70}})[.:]\s+(?=[A-Z“\"(])")


class Style(NamedTuple):
    """Of two styles, the greater is the more prominent."""

    standing: int
    size: float
    bold: bool
    capitals: bool
    centred: bool
    upright: bool


_LEAST_PROMINENT = Style(PLAIN, size=0, bold=False, capitals=False, centred=False, upright=False)


@dataclass(eq=False)
class Heading:
    title: str
    row: Row
    style: Style
    label: Label | None = None
    rows: int = 1
    bookmark: int | None = None
    """Its level among the bookmarks."""
    listed: float | None = None
    """Its indent in a printed table of contents."""
    table: int = 0
    """The page of that table."""
    generated: bool = False

    @property
    def page(self) -> int:
        return self.row.page.number

    @property
    def on_fresh_page(self) -> bool:
        return self.row.page.fresh and self.row.from_top < 2 and self.style.standing == TITLE

    @property
    def source(self) -> str:
        if self.bookmark is not None or self.listed is not None:
            return "contents" if self.bookmark is None else "bookmark"
        if self.label:
            return "numbering" if self.label.rank == BARE else "label"
        return "font" if self.style.standing else "spacing"


def style_of(row: Row, title: str, standing: int = TITLE) -> Style:
    if not (row.emphasised or row.line.italic):
        standing = PLAIN
    return Style(standing, round(row.line.size), row.line.bold, is_capitals(title), row.centred, not row.line.italic)


def find_headings(pages: list[Page], excluded: set[Row]) -> list[Heading]:
    at_head = Counter(row.squashed for page in pages for row in page.rows if row.at_head)
    # Such as the company's name over each of its statements.
    stock = {text for text, count in at_head.items() if count >= 4}
    return [heading for page in pages for heading in _of_page(page, excluded, stock)]


def _of_page(page: Page, excluded: set[Row], stock: set[str]) -> Iterator[Heading]:
    index, follows_heading = 0, False
    while index < len(page.rows):
        row, heading, taken = page.rows[index], None, 1
        if row not in excluded and not is_continued(row.text):
            apart = row.spaced or follows_heading
            heading = _numbered(row, apart)
            if heading is None and (row.emphasised or row.line.italic):
                block = _block(row)
                heading, taken = _emphasised(block, apart, stock), len(block)
            elif heading is None and apart:
                heading = _plain(row)
            if heading is None and (opening := _paragraph_opening(row, apart)):
                yield opening
        if heading and not (_is_cell(heading) or _is_signature(heading)):
            yield heading
        follows_heading = heading is not None
        index += max(taken, heading.rows if heading else 1)


def _is_cell(heading: Heading) -> bool:
    """As "1 Year" is: a figure and its unit, with no prose under it, set no larger than the text."""
    row, after = heading.row, heading.row.after
    counted = _QUANTITY.fullmatch(heading.title) and not row.larger
    return bool(counted) and not (after and (after.prose or after.label) and _is_placed_as_heading(row, row))


def _is_signature(heading: Heading) -> bool:
    """A person's name, by its initial or by the signature beside it."""
    row = heading.row
    if heading.label or row.larger or len(heading.title.split()) > 5:
        return False
    beside = (each.text for each in (row.before, row.after) if each)
    return bool(_PERSON.fullmatch(heading.title)) or any(map(_SIGNED.match, beside))


def _numbered(row: Row, apart: bool) -> Heading | None:
    label = row.label
    if label is None or not (apart or row.emphasised) or (row.tabular and label.length < len(row.text)):
        return None
    rest = row.text[label.length :]
    if label.rank == ATTACHMENT and not (row.from_top < 2 and len(rest.split()) <= 12 and not rest.endswith(".")):
        return None
    if label.rank == BARE and row.line.size < 0.9 * row.page.body_size:
        return None  # a footnote
    run_in = _RUN_IN_TITLE.match(rest)
    if row.line.lead > label.length + 2 and row.line.bold:
        return _heading(row, row.text[: row.line.lead], label, standing=RUN_IN if label.rank == BARE else TITLE)
    if run_in and row.full and not row.emphasised and is_title_case(run_in[1]):
        return _heading(row, row.text[: label.length] + run_in[1], label)
    block = [row, *_title_after(row)] if not rest else _block(row) if row.emphasised else [row]
    if not rest or (row.emphasised and not 0 < row.line.lead <= label.length):
        return _heading(row, " ".join(each.text for each in block), label, len(block))
    short = len(rest.split()) <= TITLE_WORDS and (is_title_case(rest) or (label.rank < BARE and not row.full))
    return _heading(row, row.text, label) if short and (label.rank < BARE or not row.full) else None


def _title_after(row: Row) -> list[Row]:
    """The title of a label that has a line to itself."""
    after = row.after
    if after is None or not after.adjoins or after.label or not could_be_title(after.text):
        return []
    beside = abs(after.line.top - row.line.top) < row.line.size
    return _block(after)[:2] if beside or (after.emphasised and not after.line.lead) else []


def _block(row: Row) -> list[Row]:
    """The row and those that carry on its text in the same style."""
    block = [row]
    while (
        (after := block[-1].after)
        and after.adjoins
        and not after.spaced
        and not after.label
        and not block[-1].line.lead
    ):
        last = block[-1]
        same = (after.line.bold, after.line.italic, after.line.size) == (row.line.bold, row.line.italic, row.line.size)
        if not same or after.emphasised != row.emphasised or after.tabular:
            break
        wraps = last.full or after.text[0].islower() or last.text.endswith("-") or is_unfinished(last.text)
        if not (wraps or row.larger or (row.centred and after.centred)):
            break
        block.append(after)
    return block


def _emphasised(block: list[Row], apart: bool, stock: set[str]) -> Heading | None:
    first, before = block[0], block[0].before
    if len(block) > LONGEST_BLOCK or not _is_placed_as_heading(first, block[-1]):
        return None
    if first.line.lead:
        return _run_in(first, apart)
    ends_paragraph = before is not None and before.line.bold != first.line.bold and before.text.endswith(".")
    if not (apart or first.at_head or ends_paragraph):
        return None
    if first.centred or first.at_head:
        block = _without_letterhead(block, stock)
    text = " ".join(row.text for row in block)
    if not text or not could_be_title(text) or text.endswith(","):
        return None
    words = len(text.split())
    sentence = words > TITLE_WORDS or (text.endswith(".") and words > 5 and not is_title_case(text))
    if sentence and not (first.line.bold or first.line.italic):
        return None
    # Only lines that follow one another are printed as one title.
    lines = [row.text for offset, row in enumerate(block) if row.index == block[0].index + offset]
    return _heading(block[0], " ".join(lines), rows=len(lines), standing=SENTENCE if sentence else TITLE)


def _run_in(row: Row, apart: bool) -> Heading | None:
    """The emphasised opening of a line that goes on in another face."""
    title, rest = row.text[: row.line.lead], row.text[row.line.lead :].lstrip()
    if not could_be_title(title):
        return None
    if row.at_head and row.centred:
        return _heading(row, title)
    punctuated = title[-1] in ".:—–" or rest[:1] in ".:—–-"
    return _heading(row, title, standing=RUN_IN) if apart and punctuated and not row.tabular else None


def _without_letterhead(block: list[Row], stock: set[str]) -> list[Row]:
    """Drops the names, dates and units around a title. A line that recurs is the title only if it stands alone."""
    own = [row for row in block if not row.repeats and row.squashed not in stock]
    if own := [row for row in own if could_be_title(row.text) or row.text[0].islower()]:
        return own
    after = block[-1].after
    heads_another = after is not None and after.emphasised and could_be_title(after.text) and not after.label
    return block[:1] if block[0].repeats and not heads_another else []


def _is_placed_as_heading(first: Row, last: Row) -> bool:
    """And not as the head of a column, or of a group of rows, in a table."""
    page, after = first.page, last.after
    if first.line.size < 0.88 * page.body_size and not (first.at_head and first.centred):
        return False
    if first.larger or (after is not None and after.prose and abs(after.line.left - first.line.left) < MARGIN):
        return True
    return (first.line.left < page.left + MARGIN or first.centred) and not _is_among_figures(first, last)


def _is_among_figures(first: Row, last: Row) -> bool:
    before, after = first.before, last.after
    if before is None or after is None or first.from_top <= 1:
        return False
    if before.tabular:
        return after.tabular or (after.after is not None and after.after.tabular)
    return after.tabular and not first.spaced


def _plain(row: Row) -> Heading | None:
    """A title in the body's font has only its shape to show for it."""
    if (row.prose and row.full) or not could_be_title(row.text) or row.line.size < 0.95 * row.page.body_size:
        return None
    after = row.after
    if after and row.full and after.prose:
        return None
    shaped = len(row.text.split()) <= 10 and row.text[-1] not in ".,;:" and is_title_case(row.text)
    placed = row.centred or row.line.left < row.page.left + MARGIN
    leads = after is not None and after.prose and after.text[0].isupper()
    return _heading(row, row.text) if shaped and placed and (leads or row.from_top == 0) else None


def _paragraph_opening(row: Row, apart: bool) -> Heading | None:
    """Take the term or the code that a paragraph defines, or its opening title, for the weakest kind of heading."""
    if apart and (entry := _CODE_ENTRY.match(row.text)):
        return Heading(as_title(entry[0]), row, _LEAST_PROMINENT)
    if not row.prose or not (apart or (row.before and not row.before.full)):
        return None
    if defined := _DEFINITION.match(row.text):
        title = defined[1]
    elif (titled := _LETTERED_TITLE.match(row.text)) and is_title_case(titled[2]) and len(titled[2].split()[-1]) > 3:
        title = titled[2]
    else:
        return None
    return Heading(as_title(title), row, _LEAST_PROMINENT) if could_be_title(title) else None


def _heading(row: Row, text: str, label: Label | None = None, rows: int = 1, standing: int = TITLE) -> Heading:
    title = as_title(text)
    return Heading(title, row, style_of(row, title[label.length :] or title if label else title, standing), label, rows)
