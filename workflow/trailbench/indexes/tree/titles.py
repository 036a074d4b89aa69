"""Mend or drop headings whose words make no title: those that break off, and the labels of a form."""

import re
from collections import Counter

from trailbench.indexes.tree.headings import PdfHeading
from trailbench.indexes.tree.wording import as_title, is_unfinished, squash, without_loose_end

MOST_ADDED_ROWS = 3
# A title that a document has this often is a form's label. So is a rarer one that stands twice on one page.
FORM_REPEATS = 12
FORM_REPEATS_ON_ONE_PAGE = 5
# Matches the start of "Dollars in millions, except per share".
_UNIT = re.compile(r"((amounts|dollars|figures) )?in (thousands|millions|billions)\b", re.IGNORECASE)


def with_sound_titles(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the headings that name a section. A numbered one is always kept."""
    form_labels = _form_labels(headings)
    kept: list[PdfHeading] = []
    for heading in headings:
        if kept and _is_within_title(heading, kept[-1]):
            continue
        if not heading.label and (squash(heading.title) in form_labels or _UNIT.match(heading.title)):
            continue
        _finish(heading)
        if heading.label:
            heading.title = without_loose_end(heading.title)
        if heading.label or not is_unfinished(heading.title):
            kept.append(heading)
    return kept


def _form_labels(headings: list[PdfHeading]) -> set[str]:
    """Return the squashed titles that recur so often that they are the labels of a form."""
    in_document = Counter(squash(heading.title) for heading in headings)
    on_page = Counter((squash(heading.title), heading.page) for heading in headings)
    twice_on_a_page = {title for (title, _), count in on_page.items() if count > 1}
    labels = set()
    for title, count in in_document.items():
        least_repeats = FORM_REPEATS_ON_ONE_PAGE if title in twice_on_a_page else FORM_REPEATS
        if count >= least_repeats:
            labels.add(title)
    return labels


def _is_within_title(heading: PdfHeading, previous: PdfHeading) -> bool:
    """Say whether the heading starts on a row that the previous heading's title has taken."""
    return heading.page == previous.page and heading.row.index < previous.row.index + previous.row_count


def _finish(heading: PdfHeading) -> None:
    """Carry a title that breaks off on into the next lines, if they are set in the same way."""
    first = heading.row
    start = first.index + heading.row_count
    for row in first.page.rows[start : start + MOST_ADDED_ROWS]:
        ends_its_line = row.before is not None and heading.title.endswith(row.before.text)
        if not (is_unfinished(heading.title) and ends_its_line and row.adjoins):
            return
        set_alike = row.emphasised == first.emphasised and row.line.italic == first.line.italic
        is_body_text = row.prose and not (row.emphasised or row.line.italic)
        if not set_alike or row.tabular or is_body_text:
            return
        heading.title = as_title(f"{heading.title} {row.text}")
        heading.row_count += 1
