"""Find the series of numbered headings that divides a stretch of pages: attachments, "Note 1…", or "1., 2.…"."""

from collections import defaultdict
from typing import NamedTuple

from trailbench.indexes.tree.headings import PLAIN, TITLE, PdfHeading
from trailbench.indexes.tree.labels import ATTACHMENT, BARE
from trailbench.indexes.tree.wording import squash

# A series of bare numbers must reach across this share of a stretch to divide it.
LEAST_REACH = 0.25
# A series of plain headings with this many members divides a stretch even if larger headings cut across it.
LONG_SERIES = 5


class _SeriesKey(NamedTuple):
    rank: int
    depth: int
    name: str


class _RisingRun(NamedTuple):
    weight: float
    headings: list[PdfHeading]


def attachment_series(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the attachments, which follow all that the first table of contents lists.

    An "Exhibit" that comes before that is only a figure by another name.
    """
    end_of_body = _last_listed_page(headings)
    attachments: list[PdfHeading] = []
    for heading in headings:
        if not heading.label or heading.label.rank != ATTACHMENT or heading.page <= end_of_body:
            continue
        if not attachments or not _belongs_to(heading, attachments[-1]):
            attachments.append(heading)
    return attachments


def _last_listed_page(headings: list[PdfHeading]) -> int:
    """Return the page of the last part, chapter or the like that the first table of contents lists, or else 0."""
    listed = [
        heading
        for heading in headings
        if heading.contents_page and heading.label and ATTACHMENT < heading.label.rank < BARE
    ]
    first_table = min((heading.contents_page for heading in listed), default=0)
    return max((heading.page for heading in listed if heading.contents_page <= first_table + 1), default=0)


def _belongs_to(heading: PdfHeading, attachment: PdfHeading) -> bool:
    """Say whether a heading is within the attachment before it, or only repeats that attachment's title."""
    # "Appendix A" within "Exhibit 10.1" is that exhibit's own.
    if _label_has_digits(attachment) and not _label_has_digits(heading):
        return True
    return squash(attachment.title) == squash(heading.title) and heading.page <= attachment.page + 1


def _label_has_digits(heading: PdfHeading) -> bool:
    if heading.label is None:
        return False
    return any(character.isdigit() for character in heading.row.text[: heading.label.length])


def worded_series(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the widest series of labels such as "Chapter 1" that has two members, or one that the contents list."""
    for key, labelled in _by_series(headings):
        if ATTACHMENT < key.rank < BARE:
            members = _heaviest_rising_run(labelled)
            if len(members) > 1 or members[0].listed:
                return members
    return []


def bare_series(headings: list[PdfHeading], first: int, last: int) -> list[PdfHeading]:
    """Return a series of bare numbers such as "1." that divides pages `first` to `last`, trying larger fonts first."""
    for key, labelled in _by_series(headings):
        if key.rank != BARE:
            continue
        by_font = defaultdict(list)
        for heading in labelled:
            by_font[heading.style.font].append(heading)
        for font in sorted(by_font, reverse=True):
            members = _heaviest_rising_run(by_font[font])
            if _divides(members, headings, last - first):
                return members
    return []


def _divides(members: list[PdfHeading], headings: list[PdfHeading], stretch_length: int) -> bool:
    """Say whether bare numbers run through the stretch with little that is larger cutting across, unlike a list."""
    first_page = members[0].page
    last_page = members[-1].page
    if len(members) < 2 or last_page - first_page < LEAST_REACH * stretch_length:
        return False
    style = members[0].style
    if style.form == PLAIN and len(members) >= LONG_SERIES:
        return True
    titles = [heading for heading in headings if first_page < heading.page < last_page and heading.style.form == TITLE]
    larger = [heading for heading in titles if heading.style.font > style.font and not heading.label]
    return len(larger) <= len(members) / 2


def _by_series(headings: list[PdfHeading]) -> list[tuple[_SeriesKey, list[PdfHeading]]]:
    """Group the labelled headings by series, widest first. Of two equals, the one used first comes first."""
    series = defaultdict(list)
    for heading in headings:
        label = heading.label
        if label:
            series[_SeriesKey(label.rank, label.depth, label.series)].append(heading)
    keys = sorted(series, key=lambda key: (key.rank, key.depth))
    return [(key, series[key]) for key in keys]


def _heaviest_rising_run(members: list[PdfHeading]) -> list[PdfHeading]:
    """Return the subsequence of headings with rising numbers that has the greatest total weight."""
    runs: list[_RisingRun] = []  # the best run that ends at each member so far
    for member in members:
        extendable = [run for run in runs if _number(run.headings[-1]) < _number(member)]
        best = max(extendable, key=lambda run: run.weight, default=_RisingRun(0.0, []))
        runs.append(_RisingRun(best.weight + _weight(member), [*best.headings, member]))
    return max(runs, key=lambda run: run.weight).headings


def _weight(heading: PdfHeading) -> float:
    """Weigh a heading more if it is emphasised or the contents list it, and less if it becomes a running header."""
    weight = 1.0
    if heading.row.emphasised:
        weight += 1
    if heading.listed:
        weight += 2
    if heading.row.repeats:
        weight -= 0.5
    return weight


def _number(heading: PdfHeading) -> tuple[int, ...]:
    return heading.label.number if heading.label else ()
