"""What the author says the sections are: printed tables of contents, their links, and bookmarks.

None of these is trusted alone. Printed page numbers drift, and links often land a page early, so each title is looked
for on the pages that they point near.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from trailbench.indexes.tree.labels import BARE, PART, parse_label
from trailbench.indexes.tree.rows import LONG_LEAD, MeasuredPage, PageRow
from trailbench.indexes.tree.running_headers import PAGE_NUMBER
from trailbench.indexes.tree.wording import could_be_title, squash
from trailbench.records.pdf_layout import Bookmark

# Matches "Daily care ...... 12" and "Daily care 12-14", and captures the title and the first page number.
_ENTRY = re.compile(rf"(.*?[^\s.…·_])[\s.…·_]+({PAGE_NUMBER})(?:\s?[-–]\s?\d+)?")
LEAST_ENTRIES = 4
LEAST_BOOKMARKS = 3
# A table of contents is believed if this share of its titles is found, on at least this many pages.
LEAST_CONFIRMED_SHARE = 0.35
LEAST_CONFIRMED_PAGES = 3


@dataclass(frozen=True)
class Listing:
    """A title that the author lists, and the row where its section starts."""

    title: str
    row: PageRow
    level: float
    """Its indent in the table of contents, or its level among the bookmarks."""
    printed: bool = True
    """The title was found in the text. Otherwise `row` is the first on the bookmark's page."""
    contents_page: int = 0
    """The page of the table of contents that lists the title."""


class _ContentsEntry(NamedTuple):
    """A row that could be an entry of a table of contents, with the pages that it may point to."""

    row: PageRow
    title: str
    targets: list[int]


def read_contents(pages: list[MeasuredPage]) -> tuple[list[Listing], set[PageRow]]:
    """Return the sections that tables of contents name, and the rows of those tables."""
    by_printed_number: defaultdict[str, list[int]] = defaultdict(list)
    for page in pages:
        if page.printed_number:
            by_printed_number[page.printed_number].append(page.number)
    listings: list[Listing] = []
    contents_rows: set[PageRow] = set()
    for page in pages:
        entries = list(_entries(page, by_printed_number))
        confirmed = _confirm(entries, page, pages)
        if confirmed:
            listings += confirmed
            contents_rows.update(_rows_of_table(entries, page))
        contents_rows.update(_runs_of_labelled_titles(page))
        contents_rows.update(_unconfirmed_table(page))
    return [listing for listing in listings if listing.row not in contents_rows], contents_rows


def _entries(page: MeasuredPage, by_printed_number: dict[str, list[int]]) -> Iterator[_ContentsEntry]:
    """Yield the page's rows that could be entries: those that end in a page number, or link to a later page."""
    for row in page.rows:
        links = [link.target for link in page.links if link.top <= row.line.top <= link.bottom + 2]
        targets = []
        if links and links[0] > page.number and not row.full:
            targets.append(links[0])
        title = row.text
        ends_in_number = row.text[-1].isdigit() or row.text[-1] in "ivx"
        match = _ENTRY.fullmatch(row.text) if ends_in_number else None
        if match:
            title, printed_number = match.groups()
            numbered_so = [number for number in by_printed_number.get(printed_number, []) if number >= page.number]
            targets += numbered_so[:2]
            targets += links[:1]
            if not targets and printed_number.isdigit():
                targets = [int(printed_number), int(printed_number) + page.number]
        if targets and (could_be_title(title) or _starts_as_title(title)):
            yield _ContentsEntry(row, title, targets)


def _starts_as_title(title: str) -> bool:
    """Say whether a long entry's first words could be a title, since such an entry may end in dates."""
    words = title.split()
    return len(words) > 6 and could_be_title(" ".join(words[:5]))


def _confirm(entries: list[_ContentsEntry], page: MeasuredPage, pages: list[MeasuredPage]) -> list[Listing]:
    """Return the entries whose titles are printed where they point, or none if too few are for a table of contents."""
    if len(entries) < LEAST_ENTRIES:
        return []
    listings = []
    for entry in entries:
        title_row = _locate(entry.title, pages, entry.targets, after_page=page.number)
        if title_row:
            indent = entry.row.line.left - page.left
            listings.append(Listing(entry.title, title_row, indent, contents_page=page.number))
    confirmed_pages = {listing.row.page.number for listing in listings}
    if len(confirmed_pages) < LEAST_CONFIRMED_PAGES or len(listings) < LEAST_CONFIRMED_SHARE * len(entries):
        return []
    return listings


def _rows_of_table(entries: list[_ContentsEntry], page: MeasuredPage) -> list[PageRow]:
    """Return the rows from the first entry to the last, with a line such as "Part I" that stands over the first."""
    start = entries[0].row.index
    above = entries[0].row.before
    if above and above.label and above.label.rank == PART:
        start -= 1
    return page.rows[start : entries[-1].row.index + 1]


def _runs_of_labelled_titles(page: MeasuredPage) -> Iterator[PageRow]:
    """Yield labelled titles that come one straight after another: a table of contents, even with no page numbers."""
    for labelled, rows in groupby(page.rows, key=_has_worded_label):
        if labelled:
            run = list(rows)
            if len(run) > LEAST_ENTRIES:
                yield from run


def _has_worded_label(row: PageRow) -> bool:
    return row.label is not None and row.label.rank < BARE


def _unconfirmed_table(page: MeasuredPage) -> list[PageRow]:
    """Return the rows of many labelled titles that each end in a number: a table of contents, wherever they point."""
    entries = [row for row in page.rows if row.label and _ENTRY.fullmatch(row.text[row.label.length :])]
    if len(entries) < max(2 * LEAST_ENTRIES, len(page.rows) / 3):
        return []
    return page.rows[max(0, entries[0].index - 2) : entries[-1].index + 1]


def read_bookmarks(bookmarks: list[Bookmark], pages: list[MeasuredPage], contents_rows: set[PageRow]) -> list[Listing]:
    """Return the sections that bookmarks name, if the bookmarks are sound.

    They are sound if there are three or more, they do not follow one template such as "scan_1" and "scan_2", and at
    least half of their titles are printed in the text.
    """
    templates = {re.sub(r"\d+", "", squash(bookmark.title)) for bookmark in bookmarks}
    if len(bookmarks) < LEAST_BOOKMARKS or len(templates) < max(LEAST_BOOKMARKS, 0.3 * len(bookmarks)):
        return []
    listings = []
    taken = set(contents_rows)
    for bookmark in bookmarks:
        row = _locate(bookmark.title, pages, [bookmark.page], taken=taken)
        if row:
            listings.append(Listing(bookmark.title, row, bookmark.level))
            taken.add(row)
        elif bookmark.page <= len(pages):
            rows = pages[bookmark.page - 1].rows
            if rows:
                listings.append(Listing(bookmark.title, rows[0], bookmark.level, printed=False))
    printed = [listing for listing in listings if listing.printed]
    return listings if len(printed) >= 0.5 * len(bookmarks) else []


def _locate(
    title: str, pages: list[MeasuredPage], targets: list[int], after_page: int = 0, taken: Container[PageRow] = ()
) -> PageRow | None:
    """Return the row that prints the title, on a target page or next to one.

    A good match on a neighbouring page beats a poor one on the target itself.
    """
    label = parse_label(title)
    whole = squash(title)
    unlabelled = squash(title[label.length :]) if label else whole
    best_row = None
    best_score = 0.0
    for target in dict.fromkeys(targets):
        for shift in (0, 1, -1):
            number = target + shift
            if not after_page < number <= len(pages):
                continue
            for row in pages[number - 1].rows:
                likeness = _likeness(row, whole, unlabelled)
                if not likeness or row in taken:
                    continue
                score = _match_score(row, likeness, shift)
                if score > best_score:
                    best_row = row
                    best_score = score
    return best_row


def _match_score(row: PageRow, likeness: float, shift: int) -> float:
    """Adjust a row's likeness to a title by its looks, and by its being `shift` pages past the expected page."""
    score = likeness
    if row.emphasised:
        score += 0.5
    if row.larger or row.label:
        score += 0.2
    if row.smaller:
        score -= 0.4
    score -= 0.35 * abs(shift)
    if shift < 0:
        score -= 0.05
    return score


def _likeness(row: PageRow, whole: str, unlabelled: str) -> float:
    """Return 1 if the row prints the title, 0.7 if it looks like a heading and one starts with the other, and else 0.

    The title comes squashed, both whole and without its label.
    """
    text = row.squashed
    if not unlabelled or not text:
        return 0.0
    # This cheap test rules out nearly every row.
    starts_alike = text[:3] == whole[:3] or text[:3] == unlabelled[:3]
    if not starts_alike and unlabelled[:8] not in text[:24]:
        return 0.0
    if row.line.lead > LONG_LEAD:
        text = squash(row.lead_text)
    unlabelled_text = squash(row.lead_text[row.label.length :]) if row.label else text
    next_text = row.after.squashed if row.after else ""
    if whole in (text, text + next_text) or unlabelled == unlabelled_text:
        return 1.0
    shorter, longer = sorted((unlabelled_text, unlabelled), key=len)
    if len(shorter) < 12 or not longer.startswith(shorter) or row.tabular:
        return 0.0
    looks_like_heading = row.emphasised or (row.spaced and not row.full)
    return 0.7 if looks_like_heading else 0.0
