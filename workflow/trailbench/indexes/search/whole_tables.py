"""Keeping a table whole when a chunk has cut it, or else giving the chunk its header and saying that it goes on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from trailbench.documents.library import Library
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.wording import is_continued, is_tabular
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Page, Passage
from trailbench.text.tokens import count_tokens

LARGEST_WHOLE_TOKENS = 400
FEWEST_ROWS = 3
# Lines with no figures that may stand between two rows, such as the name of a group of rows.
LONGEST_GAP = 2
# Lines above the first row that may be its header and caption.
HEADER_LINES = 5
PROSE_WORDS = 14
# Lines at a page's edge that may be its running header, footer or number.
EDGE_LINES = 2
_LINE = re.compile(r".+")
_LEFT_OUT = "[The table's earlier rows are left out.]"
_GOES_ON = "[The table goes on.]"
_OVERLEAF = "[The table goes on overleaf, on page {}.]"
_BEGAN = "[The table began on page {}.]"
# Any of the four notices above, with its line break.
NOTICE = re.compile(r"^\[The table\b.*\]$\n?", re.MULTILINE)


@dataclass(frozen=True)
class TableSpan:
    """Where a table lies in its page, in characters. Its caption and header run from `start` to `body`."""

    start: int
    body: int
    end: int


@lru_cache(1024)
def tables_on(page: str) -> list[TableSpan]:
    """Find the tables on a page: runs of rows, each with the short lines above it."""
    matches = list(_LINE.finditer(page))
    lines = [match.group() for match in matches]
    tables = []
    first_free = 0
    for run in _runs_of_rows(lines):
        if len(run) < FEWEST_ROWS:
            continue
        first_row, second_row, *_, last_row = run
        first_line = _header_start(lines, first_row, first_free)
        # The first row is often the columns' names or years, so the body starts at the second.
        tables.append(TableSpan(matches[first_line].start(), matches[second_row].start(), matches[last_row].end()))
        first_free = last_row + 1
    return tables


def _runs_of_rows(lines: list[str]) -> list[list[int]]:
    """Group the numbers of the lines that are rows. Prose or a long gap between two rows starts a new run."""
    runs: list[list[int]] = []
    for number, line in enumerate(lines):
        if not _is_row(line):
            continue
        if runs:
            run = runs[-1]
            gap = lines[run[-1] + 1 : number]
            if len(gap) <= LONGEST_GAP and not any(map(_is_prose, gap)):
                run.append(number)
                continue
        runs.append([number])
    return runs


def _header_start(lines: list[str], first_row: int, first_free: int) -> int:
    """Return the line at which a table's caption and header start. Lines before `first_free` are another table's."""
    earliest = max(first_free, first_row - HEADER_LINES)
    start = first_row
    while start > earliest and not _is_prose(lines[start - 1]):
        start -= 1
    if start > first_free and lines[start - 1].endswith(":"):
        start -= 1
    return start


def with_whole_tables(passages: Iterable[Passage], library: Library) -> Iterator[Passage]:
    """Yield the passages with their tables mended. A table that one passage gives whole is left out of later ones."""
    given: defaultdict[Page, set[TableSpan]] = defaultdict(set)
    for passage in passages:
        pages = library.pages(passage.document)
        mended = _mend(passage, pages, given[Page(passage.document, passage.page)])
        if mended.text:
            yield mended


@dataclass(frozen=True)
class WholeTables:
    """A searcher of chunks whose passages cut no table without saying so."""

    searcher: Searcher
    library: Library

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the best passages first, with their tables mended."""
        # Several chunks of one table become one passage, so more are asked for than are wanted.
        asked = 2 * count
        while True:
            chunks = self.searcher.search(text, document, asked, meter)
            passages = list(islice(with_whole_tables(chunks, self.library), count))
            if len(passages) == count or len(chunks) < asked:
                return passages
            asked *= 2


@dataclass
class _Excerpt:
    """A stretch of a page, in characters, and the text to put before and after it."""

    page: str
    start: int
    end: int
    before: str = ""
    after: str = ""

    def leave_out(self, table: TableSpan) -> None:
        """Shrink to leave out a table at either end. A table in the middle stays."""
        if table.start <= self.start:
            self.start = table.end
        elif self.end <= table.end:
            self.end = table.start

    def cover(self, table: TableSpan) -> None:
        """Grow to hold all of the table."""
        self.start = min(self.start, table.start)
        self.end = max(self.end, table.end)

    def complete_rows(self, table: TableSpan) -> None:
        """Grow so that no row of the table is cut."""
        if table.start < self.start:
            self.start = self.page.rfind("\n", 0, self.start + 1) + 1
        row_end = self.page.find("\n", self.end, table.end)
        if row_end >= 0:
            self.end = row_end
        else:
            self.end = max(self.end, table.end)

    def add_header(self, table: TableSpan) -> None:
        """Grow to hold the table's header, or repeat the header if rows lie between it and the excerpt."""
        if self.start > table.body:
            self.before = f"{self.page[table.start : table.body]}{_LEFT_OUT}\n"
        else:
            self.start = min(self.start, table.start)


def _mend(passage: Passage, pages: list[str], given: set[TableSpan]) -> Passage:
    """Return the passage with each small table whole, and with whole rows and the header of each large one.

    `given` has the page's tables that earlier passages gave whole. Those are left out, and new ones are added to it.
    """
    page = pages[passage.page - 1]
    start = page.find(passage.text, passage.start)
    end = start + len(passage.text)
    touched = [table for table in tables_on(page) if start < table.end and table.start < end]
    if not touched:
        return passage

    excerpt = _Excerpt(page, start, end)
    for table in touched:
        if table in given:
            excerpt.leave_out(table)
        elif count_tokens(page[table.start : table.end]) <= LARGEST_WHOLE_TOKENS:
            excerpt.cover(table)
            given.add(table)
            _add_notices(excerpt, table, pages, passage.page)
        elif excerpt.end <= table.body:  # it reaches no further than the header
            excerpt.after = f"\n{_GOES_ON}"
        else:
            excerpt.complete_rows(table)
            excerpt.add_header(table)
            _add_notices(excerpt, table, pages, passage.page)

    text = page[excerpt.start : excerpt.end].strip()
    offset = page.find(text, excerpt.start)
    if text:
        text = excerpt.before + text + excerpt.after
    return replace(passage, text=text, start=offset)


def _add_notices(excerpt: _Excerpt, table: TableSpan, pages: list[str], number: int) -> None:
    """Tell the reader if the table goes on after the excerpt, or began on the page before page `number`."""
    index = number - 1
    if excerpt.end < table.end:
        excerpt.after = f"\n{_GOES_ON}"
    elif number < len(pages) and _runs_over(excerpt.page, table, pages[index + 1]):
        excerpt.after = "\n" + _OVERLEAF.format(number + 1)
    if number > 1 and _is_continuation(pages[index - 1], excerpt.page, table):
        excerpt.before = f"{_BEGAN.format(number - 1)}\n{excerpt.before}"


def _runs_over(page: str, table: TableSpan, next_page: str) -> bool:
    """Say whether the table ends its page, and the next page opens with rows under no caption of their own."""
    lines_below = _LINE.findall(page, table.end)
    if len(lines_below) > EDGE_LINES or any(map(_is_prose, lines_below)):
        return False
    # A line that both pages have is a running header, and a bare figure is a page number.
    page_lines = set(_LINE.findall(page))
    new_lines = [line for line in _LINE.findall(next_page) if line not in page_lines and not line.isdigit()]
    if new_lines and _is_row(new_lines[0]):
        return True
    return any(map(is_continued, new_lines[:EDGE_LINES]))


def _is_continuation(previous_page: str, page: str, table: TableSpan) -> bool:
    """Say whether the table opens its page, and continues the last table of the page before."""
    lines_above = _LINE.findall(page, 0, table.start)
    if len(lines_above) > EDGE_LINES:
        return False
    previous_tables = tables_on(previous_page)
    if not previous_tables:
        return False
    return _runs_over(previous_page, previous_tables[-1], page)


def _is_row(line: str) -> bool:
    """Say whether the line is a row of a table. A bare figure is not, since it is more often a page's number."""
    return line.count("|") >= 2 or (is_tabular(line) and not line.isdigit())


def _is_prose(line: str) -> bool:
    """Say whether the line is running text: long, or half as long and ending a sentence."""
    if _is_row(line):
        return False
    words = len(line.split())
    return words >= PROSE_WORDS or (line.endswith(".") and words > PROSE_WORDS // 2)
