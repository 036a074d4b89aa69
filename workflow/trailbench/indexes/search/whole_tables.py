"""Keeping a table whole when a chunk has cut it, or else giving the chunk its header and saying that it goes on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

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
NOTICE = re.compile(r"^\[The table\b.*\]$\n?", re.MULTILINE)


@dataclass(frozen=True)
class Table:
    """Where a table lies in its page, in characters. Its caption and header run from `start` to `body`."""

    start: int
    body: int
    end: int


@lru_cache(1024)
def tables_on(page: str) -> list[Table]:
    """Find the runs of rows on a page, each with the short lines above it."""
    lines = list(_LINE.finditer(page))
    runs: list[list[int]] = []
    for number, line in enumerate(lines):
        if not _is_row(line[0]):
            continue
        gap = lines[runs[-1][-1] + 1 : number] if runs else []
        if runs and len(gap) <= LONGEST_GAP and not any(_is_prose(each[0]) for each in gap):
            runs[-1].append(number)
        else:
            runs.append([number])

    tables = []
    taken = 0
    for run in runs:
        if len(run) < FEWEST_ROWS:
            continue
        first = run[0]
        while first > max(taken, run[0] - HEADER_LINES) and not _is_prose(lines[first - 1][0]):
            first -= 1
        if first > taken and lines[first - 1][0].endswith(":"):
            first -= 1
        # The first row is often the columns' names or years.
        tables.append(Table(lines[first].start(), lines[run[1]].start(), lines[run[-1]].end()))
        taken = run[-1] + 1
    return tables


def with_whole_tables(passages: Iterable[Passage], library: Library) -> Iterator[Passage]:
    """Yield the passages with their tables mended. A table that one has given whole is left out of the later ones."""
    given: defaultdict[Page, set[Table]] = defaultdict(set)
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
        # Several chunks of one table become one passage, so more are asked for than are wanted.
        asked = 2 * count
        while True:
            found = self.searcher.search(text, document, asked, meter)
            passages = list(islice(with_whole_tables(found, self.library), count))
            if len(passages) == count or len(found) < asked:
                return passages
            asked *= 2


def _mend(passage: Passage, pages: list[str], given: set[Table]) -> Passage:
    page = pages[passage.page - 1]
    start = page.find(passage.text, passage.start)
    end = start + len(passage.text)
    touched = [table for table in tables_on(page) if start < table.end and table.start < end]
    if not touched:
        return passage
    before, after = "", ""
    for table in touched:
        if table in given:
            if table.start <= start:
                start = table.end
            elif end <= table.end:
                end = table.start
            continue
        if count_tokens(page[table.start : table.end]) <= LARGEST_WHOLE_TOKENS:
            start, end = min(start, table.start), max(end, table.end)
            given.add(table)
        elif end <= table.body:
            after = f"\n{_GOES_ON}"
            continue
        else:
            start = page.rfind("\n", 0, start + 1) + 1 if table.start < start else start
            end = page.index("\n", end) if "\n" in page[end : table.end] else max(end, table.end)
            if start > table.body:
                before = f"{page[table.start : table.body]}{_LEFT_OUT}\n"
            else:
                start = min(start, table.start)
        if end < table.end:
            after = f"\n{_GOES_ON}"
        elif passage.page < len(pages) and _runs_over(page, table, pages[passage.page]):
            after = "\n" + _OVERLEAF.format(passage.page + 1)
        if passage.page > 1 and _is_continuation(pages[passage.page - 2], page, table):
            before = f"{_BEGAN.format(passage.page - 1)}\n{before}"
    text = page[start:end].strip()
    return Passage(passage.document, passage.page, text and before + text + after, page.find(text, start))


def _runs_over(page: str, table: Table, next_page: str) -> bool:
    """Say whether the table ends its page, and the next page opens with rows under no caption of their own."""
    if len(_LINE.findall(page, table.end)) > EDGE_LINES or any(map(_is_prose, _LINE.findall(page, table.end))):
        return False
    own_lines = set(_LINE.findall(page))
    new_lines = [line for line in _LINE.findall(next_page) if line not in own_lines and not line.isdigit()]
    return any(map(_is_row, new_lines[:1])) or any(map(is_continued, new_lines[:EDGE_LINES]))


def _is_continuation(last_page: str, page: str, table: Table) -> bool:
    if len(_LINE.findall(page, 0, table.start)) > EDGE_LINES:
        return False
    return any(_runs_over(last_page, last, page) for last in tables_on(last_page)[-1:])


def _is_row(line: str) -> bool:
    """A bare figure is more often a page's number."""
    return line.count("|") >= 2 or (is_tabular(line) and not line.isdigit())


def _is_prose(line: str) -> bool:
    words = len(line.split())
    return not _is_row(line) and (words >= PROSE_WORDS or (line.endswith(".") and words > PROSE_WORDS // 2))
