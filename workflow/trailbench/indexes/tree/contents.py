"""What the author says the sections are: printed tables of contents, their links, and bookmarks.

None of these is trusted alone. Printed page numbers drift, and links often land a page early, so each title is looked
for on the pages that they point near.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from trailbench.indexes.tree.labels import BARE, PART, parse_label
from trailbench.indexes.tree.rows import FOLIO, Page, Row
from trailbench.indexes.tree.wording import could_be_title, squash
from trailbench.records.pdf_layout import Bookmark

_ENTRY = re.compile(rf"(.*?[^\s.…·_])[\s.…·_]+({FOLIO})(?:\s?[-–]\s?\d+)?")
LEAST_ENTRIES = 4
LEAST_BOOKMARKS = 3


@dataclass(frozen=True)
class Listing:
    """A title that the author lists, and the row where its section starts."""

    title: str
    row: Row
    level: float
    printed: bool = True
    table: int = 0
    """The page of the table of contents that lists it."""


def read_contents(pages: list[Page]) -> tuple[list[Listing], set[Row]]:
    """The sections that tables of contents name, and the rows of those tables."""
    by_folio: defaultdict[str, list[int]] = defaultdict(list)
    for page in pages:
        if page.folio:
            by_folio[page.folio].append(page.number)
    listings: list[Listing] = []
    excluded: set[Row] = set()
    for page in pages:
        entries = list(_entries(page, by_folio))
        if len(entries) >= LEAST_ENTRIES:
            found = [(row, title, _locate(title, pages, near, after=page)) for row, title, near in entries]
            confirmed = [(row, title, target) for row, title, target in found if target]
            if len({target.page.number for *_, target in confirmed}) >= 3 and len(confirmed) >= 0.35 * len(entries):
                listings += [
                    Listing(title, target, row.line.left - page.left, table=page.number)
                    for row, title, target in confirmed
                ]
                first, last = entries[0][0], entries[-1][0]
                over = first.before is not None and first.before.label is not None and first.before.label.rank == PART
                excluded.update(page.rows[first.index - over : last.index + 1])
        excluded.update(_bare_lists(page), _unconfirmed_table(page))
    return [listing for listing in listings if listing.row not in excluded], excluded


def _is_labelled(row: Row | None) -> bool:
    return row is not None and row.label is not None and row.label.rank < BARE


def _entries(page: Page, by_folio: dict[str, list[int]]) -> Iterator[tuple[Row, str, list[int]]]:
    """Rows that could be entries, each with its title and the pages that it may mean."""
    for row in page.rows:
        near = [link.target for link in page.links if link.top <= row.line.top <= link.bottom + 2]
        near = [target for target in near[:1] if target > page.number and not row.full]
        match = _ENTRY.fullmatch(row.text) if row.text[-1].isdigit() or row.text[-1] in "ivx" else None
        title = match[1] if match else row.text
        if match:
            near += [number for number in by_folio.get(match[2], []) if number >= page.number][:2]
            near += [link.target for link in page.links if link.top <= row.line.top <= link.bottom + 2][:1]
            if not near and match[2].isdigit():
                near = [int(match[2]), int(match[2]) + page.number]
        if near and (could_be_title(title) or _starts_as_title(title)):
            yield row, title, near


def _starts_as_title(title: str) -> bool:
    """A long entry may end in dates."""
    words = title.split()
    return len(words) > 6 and could_be_title(" ".join(words[:5]))


def _bare_lists(page: Page) -> Iterator[Row]:
    """Labelled titles one straight after another are a table of contents, even with no page numbers."""
    run: list[Row] = []
    for row in [*page.rows, None]:
        if row is not None and _is_labelled(row):
            run.append(row)
        else:
            yield from run if len(run) > LEAST_ENTRIES else ()
            run = []


def _unconfirmed_table(page: Page) -> list[Row]:
    """Many labelled titles, each with a number after it, are a table of contents, wherever they point."""
    entries = [row for row in page.rows if row.label and _ENTRY.fullmatch(row.text[row.label.length :])]
    if len(entries) < max(2 * LEAST_ENTRIES, len(page.rows) / 3):
        return []
    return page.rows[max(0, entries[0].index - 2) : entries[-1].index + 1]


def read_bookmarks(bookmarks: list[Bookmark], pages: list[Page], excluded: set[Row]) -> list[Listing]:
    """The bookmarks if they are sound: three or more, mostly distinct, no one template, and mostly printed."""
    templates = {re.sub(r"\d+", "", squash(bookmark.title)) for bookmark in bookmarks}
    if len(bookmarks) < LEAST_BOOKMARKS or len(templates) < max(LEAST_BOOKMARKS, 0.3 * len(bookmarks)):
        return []
    listings, taken = [], set(excluded)
    for bookmark in bookmarks:
        if row := _locate(bookmark.title, pages, [bookmark.page], taken=taken):
            listings.append(Listing(bookmark.title, row, bookmark.level))
            taken.add(row)
        elif bookmark.page <= len(pages) and (rows := pages[bookmark.page - 1].rows):
            listings.append(Listing(bookmark.title, rows[0], bookmark.level, printed=False))
    return listings if sum(listing.printed for listing in listings) >= 0.5 * len(bookmarks) else []


def _locate(
    title: str, pages: list[Page], near: Iterable[int], after: Page | None = None, taken: set[Row] | None = None
) -> Row | None:
    """The row that prints the title. A good match on a nearby page beats a poor one on the very page."""
    label = parse_label(title)
    whole, bare = squash(title), squash(title[label.length :] if label else title)
    best: tuple[float, Row | None] = (0.0, None)
    for number in dict.fromkeys(near):
        for shift in (0, 1, -1):
            if not (after.number if after else 0) < number + shift <= len(pages):
                continue
            for row in pages[number + shift - 1].rows:
                if (likeness := _likeness(row, whole, bare)) and not (taken and row in taken):
                    score = (
                        likeness
                        + 0.5 * row.emphasised
                        + 0.2 * bool(row.larger or row.label)
                        - 0.4 * (row.line.size < 0.9 * row.page.body_size)
                        - 0.35 * abs(shift)
                        - 0.05 * (shift < 0)
                    )
                    best = max(best, (score, row), key=lambda pair: pair[0])
    return best[1]


def _likeness(row: Row, whole: str, bare: str) -> float:
    text = row.squashed
    if not bare or not text or (text[:3] != whole[:3] and text[:3] != bare[:3] and bare[:8] not in text[:24]):
        return 0.0
    if row.line.lead > 8:
        text = squash(row.text[: row.line.lead])
    own = squash(row.text[row.label.length : row.line.lead or None]) if row.label else text
    if whole in (text, text + (row.after.squashed if row.after else "")) or bare == own:
        return 1.0
    shorter, longer = sorted((own, bare), key=len)
    alike = len(shorter) >= 12 and longer.startswith(shorter) and not row.tabular
    return 0.7 if alike and (row.emphasised or (row.spaced and not row.full)) else 0.0
