"""A PDF's outline, from every signal that needs no model."""

from collections import Counter
from itertools import chain

from trailbench.indexes.tree.contents import Listing, read_bookmarks, read_contents
from trailbench.indexes.tree.headings import TITLE, Heading, find_headings, style_of
from trailbench.indexes.tree.nesting import Section, nest
from trailbench.indexes.tree.rows import Page, Row, lay_out
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.indexes.tree.titles import with_sound_titles
from trailbench.indexes.tree.wording import mend_spaces, squash, vocabulary
from trailbench.records.pdf_layout import PdfLayout
from trailbench.records.trees import Node

SUMMARY_ROWS = 40


def outline(layout: PdfLayout) -> list[Node]:
    """Nodes with extractive summaries. Pages that no heading covers are left to the optimiser."""
    pages = lay_out(layout.sheets)
    listings, excluded = read_contents(pages)
    headings = {heading.row: heading for heading in with_sound_titles(find_headings(pages, excluded))}
    for listing in listings:
        heading = _heading_at(listing, headings)
        if heading.listed is None:
            heading.listed, heading.table = listing.level, listing.table
    unprinted = []
    for listing in read_bookmarks(layout.bookmarks, pages, excluded):
        if listing.printed:
            _heading_at(listing, headings).bookmark = int(listing.level)
        else:
            style = style_of(listing.row, listing.title)
            unprinted.append(Heading(listing.title, listing.row, style, bookmark=int(listing.level), generated=True))
    ordered = sorted([*unprinted, *headings.values()], key=lambda heading: heading.row.place)
    words = vocabulary("\n".join(row.text for page in pages for row in page.rows))
    return _nodes(nest(ordered, 1, len(pages)), None, pages, words)


def _heading_at(listing: Listing, headings: dict[Row, Heading]) -> Heading:
    """The heading that a listing points at. It may be one that its looks alone did not give away."""
    row = listing.row
    above = row.before and headings.get(row.before)
    if row not in headings and above and squash(listing.title)[-12:] in squash(above.title):
        return above  # the title's label has a line to itself
    if row not in headings:
        whole = squash(listing.title) == row.squashed + (row.after.squashed if row.after else "")
        title = listing.title if whole else row.text[: row.line.lead if row.line.lead > 8 else None].strip(" .:")
        headings[row] = Heading(title, row, style_of(row, title), row.label)
    return headings[row]


def _nodes(sections: list[Section], following: Heading | None, pages: list[Page], words: Counter[str]) -> list[Node]:
    nodes = []
    for section, after in zip(sections, [*(each.heading for each in sections[1:]), following], strict=False):
        heading = section.heading
        end = len(pages) if after is None else after.page - _opens_page(after.row, heading.row)
        nodes.append(
            Node(
                title=mend_spaces(heading.title, words),
                start=heading.page,
                end=max(end, heading.page),
                summary=extract_summary(_opening(heading, after, pages)),
                children=_nodes(section.children, after, pages, words),
                generated=heading.generated,
                source=heading.source,
            )
        )
        nodes[-1].end = max([nodes[-1].end, *(child.end for child in nodes[-1].children)])
    return nodes


def _opens_page(row: Row, previous: Row) -> bool:
    """Whether nothing of the section before is on this page. A name or a date may stand over a title."""
    above = row.page.rows[: row.index]
    return (
        previous.page is not row.page
        and len(above) <= 3
        and all(each.emphasised and not each.tabular for each in above)
    )


def _opening(heading: Heading, after: Heading | None, pages: list[Page]) -> list[str]:
    """The section's first lines."""
    skip = (
        heading.rows if heading.style.standing == TITLE and not heading.generated and not heading.row.line.lead else 0
    )
    rows = chain(heading.row.page.rows[heading.row.index + skip :], *(page.rows for page in pages[heading.page :][:2]))
    return [
        row.text for row, _ in zip(rows, range(SUMMARY_ROWS), strict=False) if not after or row.place < after.row.place
    ]
