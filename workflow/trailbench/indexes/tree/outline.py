"""Work out a PDF's outline from every signal that needs no model."""

from collections import Counter
from itertools import chain, islice

from trailbench.indexes.tree.contents import Listing, read_bookmarks, read_contents
from trailbench.indexes.tree.headings import TITLE, PdfHeading, find_headings, style_of
from trailbench.indexes.tree.nesting import Section, nest
from trailbench.indexes.tree.rows import LONG_LEAD, MeasuredPage, PageRow, lay_out
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.indexes.tree.titles import with_sound_titles
from trailbench.indexes.tree.wording import mend_spaces, squash, vocabulary
from trailbench.records.pdf_layout import Bookmark, PdfLayout
from trailbench.records.trees import Node

SUMMARY_ROWS = 40
MOST_ROWS_OVER_A_TITLE = 3


def outline(layout: PdfLayout) -> list[Node]:
    """Return the PDF's sections as nodes with extractive summaries. Pages under no heading are left to `cover`."""
    pages = lay_out(layout.sheets)
    headings = _all_headings(pages, layout.bookmarks)
    words = vocabulary("\n".join(row.text for page in pages for row in page.rows))
    return _nodes(nest(headings, 1, len(pages)), None, pages, words)


def _all_headings(pages: list[MeasuredPage], bookmarks: list[Bookmark]) -> list[PdfHeading]:
    """Combine the headings that their looks give away with those that the author lists, in reading order."""
    listings, contents_rows = read_contents(pages)
    by_row = {heading.row: heading for heading in with_sound_titles(find_headings(pages, contents_rows))}
    for listing in listings:
        heading = _find_or_add_heading(listing, by_row)
        if not heading.listed:
            heading.contents_indent = listing.level
            heading.contents_page = listing.contents_page
    unprinted = []
    for listing in read_bookmarks(bookmarks, pages, contents_rows):
        if listing.printed:
            heading = _find_or_add_heading(listing, by_row)
        else:
            heading = PdfHeading(listing.title, listing.row, style_of(listing.row, listing.title), generated=True)
            unprinted.append(heading)
        heading.bookmark_level = int(listing.level)
    return sorted([*unprinted, *by_row.values()], key=lambda heading: heading.row.position)


def _find_or_add_heading(listing: Listing, by_row: dict[PageRow, PdfHeading]) -> PdfHeading:
    """Return the heading that a listing points at, and add it to `by_row` if its looks alone did not give it away."""
    row = listing.row
    if row in by_row:
        return by_row[row]
    listed_title = squash(listing.title)
    above = by_row.get(row.before) if row.before else None
    if above and listed_title[-12:] in squash(above.title):
        return above  # the title's label has a line to itself
    if listed_title == row.squashed_with_next:
        title = listing.title
    else:
        printed = row.lead_text if row.line.lead > LONG_LEAD else row.text
        title = printed.strip(" .:")
    by_row[row] = PdfHeading(title, row, style_of(row, title), row.label)
    return by_row[row]


def _nodes(
    sections: list[Section], following: PdfHeading | None, pages: list[MeasuredPage], words: Counter[str]
) -> list[Node]:
    """Make a node of each section. The last ends at the heading `following`, or else at the end of the document."""
    nodes = []
    next_headings = [*(section.heading for section in sections[1:]), following]
    for section, next_heading in zip(sections, next_headings, strict=False):
        heading = section.heading
        children = _nodes(section.children, next_heading, pages, words)
        end = len(pages) if next_heading is None else _last_page(heading, next_heading)
        nodes.append(
            Node(
                title=mend_spaces(heading.title, words),
                start=heading.page,
                end=max(end, heading.page, *(child.end for child in children)),
                summary=extract_summary(_opening_lines(heading, next_heading, pages)),
                children=children,
                generated=heading.generated,
                source=heading.source,
            )
        )
    return nodes


def _last_page(heading: PdfHeading, next_heading: PdfHeading) -> int:
    """Return a section's last page: that of the next heading, or the one before if the next heading opens its page."""
    page = next_heading.row.page
    above = page.rows[: next_heading.row.index]
    if page is heading.row.page or len(above) > MOST_ROWS_OVER_A_TITLE:
        return page.number
    # A name or a date may stand over a title, and is no part of the section before.
    opens_page = all(row.emphasised and not row.tabular for row in above)
    return page.number - 1 if opens_page else page.number


def _opening_lines(heading: PdfHeading, next_heading: PdfHeading | None, pages: list[MeasuredPage]) -> list[str]:
    """Return the section's first lines, from its first three pages, without a title that has lines to itself."""
    start = heading.row.index
    if heading.style.form == TITLE and not heading.generated and not heading.row.line.lead:
        start += heading.row_count
    next_pages = pages[heading.page : heading.page + 2]
    rows = chain(heading.row.page.rows[start:], *(page.rows for page in next_pages))
    return [
        row.text
        for row in islice(rows, SUMMARY_ROWS)
        if next_heading is None or row.position < next_heading.row.position
    ]
