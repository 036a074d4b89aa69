"""Turn a flat list of headings into sections within sections.

No one order of styles holds for a whole document: a bold line may stand over the notes, and another within a note. So
each stretch is divided by the strongest kind of heading in it, and each of its parts is then treated alone.
"""

from dataclasses import dataclass, field
from itertools import pairwise

from trailbench.indexes.tree.headings import SENTENCE, TITLE, HeadingStyle, PdfHeading
from trailbench.indexes.tree.labels import BARE, PART
from trailbench.indexes.tree.series import attachment_series, bare_series, worded_series
from trailbench.indexes.tree.wording import vocabulary

# Plain and run-in headings are weak evidence, and are used only to divide a stretch longer than this.
LONG_PAGES = 4
# Entries of a table of contents are at one level if their indents differ by less than this share of the page's width.
INDENT = 0.012
DEEPEST = 12
# With this many headings that stand straight over another, that is the document's habit.
HABITUAL_STACKS = 4
# A page is a table if more than this share of its rows are rows of figures.
TABLE_PAGE_SHARE = 0.35


@dataclass
class Section:
    """A heading, and the sections under it."""

    heading: PdfHeading
    children: list["Section"] = field(default_factory=list)


def nest(headings: list[PdfHeading], first: int, last: int, depth: int = 0) -> list[Section]:
    """Arrange the headings of pages `first` to `last` into sections."""
    if depth >= DEEPEST:
        return []
    dividers, trailing = _dividers(headings, first, last)
    if not dividers:
        return []
    starts = [headings.index(divider) for divider in dividers]
    end = headings.index(trailing) if trailing else len(headings)

    sections = []
    for start, stop in pairwise([*starts, end]):
        divider = headings[start]
        last_page = headings[stop].page if stop < len(headings) else last
        inner = _without_cross_references(headings[start + 1 : stop], divider)
        children = nest(inner, divider.page, last_page, depth + 1)
        sections += _lift_tables(Section(divider, children))
    first_divider = dividers[0]
    if first_divider.label is None and not first_divider.bookmarked:
        sections = _nest_under_stacked(sections)

    earlier = _without_cross_references(headings[: starts[0]], first_divider)
    if earlier and len(sections) > 1 and _introduces(earlier[-1], first_divider):
        introduction = earlier.pop()
        sections = [Section(introduction, sections)]
        sections_before = nest(earlier, first, introduction.page, depth + 1)
    else:
        sections_before = nest(earlier, first, first_divider.page, depth + 1)
    sections_after = nest(headings[end:], trailing.page, last, depth + 1) if trailing else []
    return [*sections_before, *sections, *sections_after]


def _lift_tables(section: Section) -> list[Section]:
    """End the section at a run of whole-page tables, whatever the fonts, and make the rest its siblings.

    This is how statements end an auditor's report. The tables stay under a heading that is numbered or bookmarked, or
    that shares a word with them.
    """
    heading = section.heading
    children = section.children
    if heading.label or heading.bookmarked:
        return [section]
    is_table = [_heads_a_table(child.heading) and child.heading.page > heading.page for child in children]
    start = next((index for index, neighbours in enumerate(pairwise(is_table)) if all(neighbours)), None)
    if start is None:
        return [section]
    long_words = {word for word in vocabulary(heading.title) if len(word) > 4}
    for table in children[start : start + 2]:
        if not long_words.isdisjoint(vocabulary(table.heading.title)):
            return [section]
    return [Section(heading, children[:start]), *children[start:]]


def _heads_a_table(heading: PdfHeading) -> bool:
    if not heading.row.at_head or heading.label:
        return False
    rows = heading.row.page.rows
    rows_of_figures = [row for row in rows if row.tabular]
    return len(rows_of_figures) > TABLE_PAGE_SHARE * len(rows)


def _nest_under_stacked(sections: list[Section]) -> list[Section]:
    """Make a heading with no text before the next heading the parent of that one, though the two look alike.

    Where that is the document's habit, it is the parent of all that follow, up to the next such heading.
    """
    headings = [section.heading for section in sections]
    stacked = {upper for upper, lower in pairwise(headings) if _is_straight_over(upper, lower) and upper.page > 1}
    is_habit = len(stacked) >= HABITUAL_STACKS
    top_level: list[Section] = []
    for section in sections:
        if not top_level or top_level[-1].heading not in stacked:
            top_level.append(section)
            continue
        parent = top_level[-1]
        heading = section.heading
        starts_anew = heading in stacked or heading.listed or heading.on_fresh_page
        is_lesser = not starts_anew and heading.style <= parent.heading.style
        if not parent.children or (is_habit and is_lesser):
            parent.children.append(section)
        else:
            top_level.append(section)
    return top_level


def _is_straight_over(upper: PdfHeading, lower: PdfHeading) -> bool:
    return lower.row.position == (upper.page, upper.row.index + upper.row_count)


def _without_cross_references(headings: list[PdfHeading], divider: PdfHeading) -> list[PdfHeading]:
    return [heading for heading in headings if not _is_cross_reference(heading, divider)]


def _is_cross_reference(heading: PdfHeading, divider: PdfHeading) -> bool:
    """Say whether a heading that is out of order in the divider's series is plain, or repeats the divider's number."""
    label = heading.label
    if label is None or divider.label is None or label.rank == BARE:
        return False
    if (label.series, label.depth) != (divider.label.series, divider.label.depth):
        return False
    return label.number == divider.label.number or not heading.row.emphasised


def _introduces(heading: PdfHeading, first_member: PdfHeading) -> bool:
    """Say whether the heading names a whole series, as "Notes to the accounts" does just above "Note 1"."""
    if first_member.label is None or first_member.label.rank <= PART or first_member.bookmarked:
        return False
    if heading.label or heading.style.form != TITLE or heading.page <= 1:
        return False
    return heading.page == first_member.page and first_member.row.index - heading.row.index <= 3


def _dividers(headings: list[PdfHeading], first: int, last: int) -> tuple[list[PdfHeading], PdfHeading | None]:
    """Return the headings of the top level, and the heading, if any, at which the last of them ends."""
    series = _top_bookmarks(headings) or attachment_series(headings) or worded_series(headings)
    if not series:
        if last - first < LONG_PAGES:
            headings = [heading for heading in headings if _is_strong(heading)]
        series = bare_series(headings, first, last)
    if series:
        return series, _end_of_series(series[-1], headings)
    top = _top_listed(headings) or _most_prominent(headings)
    return _with_fresh_pages(top, headings), None


def _is_strong(heading: PdfHeading) -> bool:
    return heading.style.form >= SENTENCE or heading.label is not None or heading.listed


def _top_bookmarks(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the headings whose bookmarks are at the highest level among these headings."""
    levels = [heading.bookmark_level for heading in headings if heading.bookmark_level is not None]
    if not levels:
        return []
    top_level = min(levels)
    return [heading for heading in headings if heading.bookmark_level == top_level]


def _top_listed(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the headings at the least indent in the contents, and unlisted ones as prominent at the head of a page."""
    indents = {heading: heading.contents_indent for heading in headings if heading.contents_indent is not None}
    if len(indents) < 2:
        return []
    least_indent = min(indents.values())
    top = {heading for heading, indent in indents.items() if indent < least_indent + INDENT}
    if len(top) < 2:
        top = set(indents)
    top_style = max(heading.style for heading in top)
    unlisted = [heading for heading in headings if not heading.listed]
    top.update(heading for heading in unlisted if heading.row.at_head and heading.style >= top_style)
    return [heading for heading in headings if heading in top]


def _most_prominent(headings: list[PdfHeading]) -> list[PdfHeading]:
    """Return the headings in the most prominent style, and any that the contents list.

    A style that is used on one page only divides nothing, so the next style is taken with it.
    """
    chosen: set[HeadingStyle] = set()
    for style in sorted({heading.style for heading in headings}, reverse=True):
        chosen.add(style)
        pages = {heading.page for heading in headings if heading.style == style}
        if len(pages) > 1:
            break
    return [heading for heading in headings if heading.style in chosen or heading.listed]


def _with_fresh_pages(top: list[PdfHeading], headings: list[PdfHeading]) -> list[PdfHeading]:
    """Add to the top level the headings for which a page was left unfinished, since those are no minor ones.

    Nor is any other heading minor that has the style of one of those and opens a page.
    """
    if not top:
        return []
    least_size = min(heading.style.size for heading in top) - 1
    fresh = [
        heading
        for heading in headings
        if heading.on_fresh_page and heading.row.emphasised and heading.style.size >= least_size
    ]
    fresh_styles = {heading.style for heading in fresh}
    set_alike = [heading for heading in headings if heading.row.from_top == 0 and heading.style in fresh_styles]
    chosen = {*top, *fresh, *set_alike}
    return [heading for heading in headings if heading in chosen]


def _end_of_series(last_member: PdfHeading, headings: list[PdfHeading]) -> PdfHeading | None:
    """Return the first heading after a series, and after every bookmark, that is at least its last member's equal.

    Nothing else shows where a series ends. An attachment or a part runs to the end of the stretch.
    """
    if last_member.label and last_member.label.rank <= PART:
        return None
    later = headings[headings.index(last_member) + 1 :]
    bookmarked = [index for index, heading in enumerate(later) if heading.bookmarked]
    if bookmarked:
        later = later[bookmarked[-1] + 1 :]
    return next((heading for heading in later if _ends_section(heading, last_member)), None)


def _ends_section(heading: PdfHeading, member: PdfHeading) -> bool:
    """Say whether the heading is prominent enough to end the section of a series' member."""
    style = heading.style
    is_subsection = heading.label is not None and heading.label.depth > 0
    if is_subsection or style.form < TITLE or style.font < member.style.font:
        return False
    if heading.contents_indent is not None:
        is_indented = member.contents_indent is not None and heading.contents_indent >= member.contents_indent + INDENT
        if not is_indented or heading.row.at_head:
            return True
    set_alike = style == member.style and member.row.larger
    newly_centred = heading.row.at_head and style.centred and not member.style.centred
    return set_alike or style.size > member.style.size or newly_centred
