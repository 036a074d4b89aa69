"""Mending or dropping headings whose words make no title: those that break off, and the labels of a form."""

import re
from collections import Counter

from trailbench.indexes.tree.headings import Heading
from trailbench.indexes.tree.wording import as_title, is_unfinished, squash, without_loose_end

MOST_ADDED_ROWS = 3
# A title that a document has this often is a form's label. So is a rarer one that stands twice on one page.
FORM_REPEATS, FORM_REPEATS_ON_ONE_PAGE = 12, 5
_UNIT = re.compile(r"((amounts|dollars|figures) )?in (thousands|millions|billions)\b", re.IGNORECASE)


def with_sound_titles(headings: list[Heading]) -> list[Heading]:
    """Return the headings that name a section. A numbered one is always kept."""
    in_document = Counter(squash(each.title) for each in headings)
    on_page = Counter((squash(each.title), each.page) for each in headings)
    twice_on_a_page = {title for (title, _), count in on_page.items() if count > 1}

    def is_form_label(heading: Heading) -> bool:
        title = squash(heading.title)
        repeats = FORM_REPEATS_ON_ONE_PAGE if title in twice_on_a_page else FORM_REPEATS
        return in_document[title] >= repeats or bool(_UNIT.match(heading.title))

    kept: list[Heading] = []
    for heading in headings:
        last = kept[-1] if kept else None
        is_inside_last = last and last.page == heading.page and heading.row.index < last.row.index + last.rows
        if is_inside_last or (not heading.label and is_form_label(heading)):
            continue
        _finish(heading)
        if heading.label:
            heading.title = without_loose_end(heading.title)
        if heading.label or not is_unfinished(heading.title):
            kept.append(heading)
    return kept


def _finish(heading: Heading) -> None:
    """Carry a title that breaks off on into the next lines, if they are set as it is."""
    first = heading.row
    for row in first.page.rows[first.index + heading.rows :][:MOST_ADDED_ROWS]:
        ends_its_line = row.before is not None and heading.title.endswith(row.before.text)
        alike = row.emphasised == first.emphasised and row.line.italic == first.line.italic
        if not (is_unfinished(heading.title) and ends_its_line and alike and row.adjoins) or row.tabular:
            return
        if row.prose and not (row.emphasised or row.line.italic):
            return
        heading.title = as_title(f"{heading.title} {row.text}")
        heading.rows += 1
