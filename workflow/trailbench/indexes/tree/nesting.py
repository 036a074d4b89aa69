"""From a flat list of headings to sections within sections.

No one order of styles holds for a whole document: a bold line may stand over the notes, and another within a note. So
each stretch is divided by the strongest kind of heading in it, and each of its parts is then treated alone.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from trailbench.indexes.tree.headings import PLAIN, SENTENCE, TITLE, Heading, Style
from trailbench.indexes.tree.labels import ATTACHMENT, BARE, PART
from trailbench.indexes.tree.wording import squash, vocabulary

# Plain and run-in headings are weak evidence, and are used only to divide a stretch longer than this.
LONG_PAGES = 4
INDENT = 0.012
DEEPEST = 12
HABIT = 4


@dataclass
class Section:
    heading: Heading
    children: list["Section"] = field(default_factory=list)


def nest(headings: list[Heading], first: int, last: int, depth: int = 0) -> list[Section]:
    """The sections of pages `first` to `last`."""
    dividers, trailing = _dividers(headings, first, last) if depth < DEEPEST else ([], None)
    if not dividers:
        return []
    starts = [headings.index(divider) for divider in dividers]
    end = headings.index(trailing) if trailing else len(headings)
    sections = []
    for start, stop in zip(starts, [*starts[1:], end], strict=True):
        reach = headings[stop].page if stop < len(headings) else last
        inner = [each for each in headings[start + 1 : stop] if not _is_stray(each, headings[start])]
        sections += _freeing_tables(Section(headings[start], nest(inner, headings[start].page, reach, depth + 1)))
    if dividers[0].label is None and dividers[0].bookmark is None:
        sections = _under_stacked(sections)
    before = [each for each in headings[: starts[0]] if not _is_stray(each, dividers[0])]
    leading = nest(before, first, dividers[0].page, depth + 1)
    if before and len(sections) > 1 and _introduces(before[-1], dividers[0]):
        leading, sections = nest(before[:-1], first, before[-1].page, depth + 1), [Section(before[-1], sections)]
    return [*leading, *sections, *(nest(headings[end:], trailing.page, last, depth + 1) if trailing else [])]


def _freeing_tables(section: Section) -> list[Section]:
    """A run of whole-page tables ends the prose before it, as statements end an auditor's report, whatever the fonts.

    They stay under a heading that is numbered, or that shares a word with them.
    """
    heading, children = section.heading, section.children
    tables = [_heads_a_table(child.heading) and child.heading.page > heading.page for child in children]
    start = next((index for index, pair in enumerate(pairwise(tables)) if all(pair)), None)
    if start is None or heading.label or heading.bookmark is not None:
        return [section]
    own = {word for word in vocabulary(heading.title) if len(word) > 4}
    if any(own & vocabulary(child.heading.title).keys() for child in children[start : start + 2]):
        return [section]
    return [Section(heading, children[:start]), *children[start:]]


def _heads_a_table(heading: Heading) -> bool:
    rows = heading.row.page.rows
    return heading.row.at_head and not heading.label and sum(row.tabular for row in rows) > 0.35 * len(rows)


def _under_stacked(sections: list[Section]) -> list[Section]:
    """A heading with no text before the next stands over it, though the two look alike.

    Where that is the document's habit, it stands over all that follow, up to the next such heading.
    """
    stacked = {
        first.heading
        for first, second in pairwise(sections)
        if second.heading.row.place == (first.heading.page, first.heading.row.index + first.heading.rows)
        and first.heading.page > 1
    }
    kept: list[Section] = []
    for section in sections:
        heading, parent = section.heading, kept[-1] if kept and kept[-1].heading in stacked else None
        lesser = parent and heading not in stacked and heading.listed is None and heading.style <= parent.heading.style
        if parent and (not parent.children or (lesser and len(stacked) >= HABIT and not heading.on_fresh_page)):
            parent.children.append(section)
        else:
            kept.append(section)
    return kept


def _is_stray(heading: Heading, divider: Heading) -> bool:
    """A plain line with a label of the series, out of its order, is a cross-reference."""
    label, own = heading.label, divider.label
    if label is None or own is None or (label.series, label.depth) != (own.series, own.depth) or label.rank == BARE:
        return False
    return label.number == own.number or not heading.row.emphasised


def _introduces(heading: Heading, first: Heading) -> bool:
    """As "Notes to the accounts" does, just above "Note 1"."""
    if first.label is None or first.label.rank <= PART or first.bookmark is not None or heading.label:
        return False
    return (
        heading.page == first.page > 1 and first.row.index - heading.row.index <= 3 and heading.style.standing == TITLE
    )


def _dividers(headings: list[Heading], first: int, last: int) -> tuple[list[Heading], Heading | None]:
    """The headings of the top level, and the heading, if any, at which the last of them ends."""
    if levels := [each.bookmark for each in headings if each.bookmark is not None]:
        top = [each for each in headings if each.bookmark == min(levels)]
        return top, _trailing(top[-1], headings)
    if series := _attachments(headings) or _worded_series(headings):
        return series, _trailing(series[-1], headings)
    if last - first < LONG_PAGES:
        headings = [
            each for each in headings if each.style.standing >= SENTENCE or each.label or each.listed is not None
        ]
    if series := _bare_series(headings, first, last):
        return series, _trailing(series[-1], headings)
    return _with_fresh_pages(set(_listed(headings) or _most_prominent(headings)), headings), None


def _with_fresh_pages(top: set[Heading], headings: list[Heading]) -> list[Heading]:
    """Whatever its style, a heading for which a page was left unfinished is no minor one.

    Nor is any other of its style that opens a page.
    """
    if top:
        least = min(each.style.size for each in top)
        fresh = {
            each for each in headings if each.on_fresh_page and each.row.emphasised and each.style.size >= least - 1
        }
        styles = {each.style for each in fresh}
        top |= fresh | {each for each in headings if each.row.from_top == 0 and each.style in styles}
    return [each for each in headings if each in top]


def _attachments(headings: list[Heading]) -> list[Heading]:
    """They follow all that the first table of contents lists. One before that is a figure, called an exhibit."""
    listed = [each for each in headings if each.table and each.label and ATTACHMENT < each.label.rank < BARE]
    first_table = min((each.table for each in listed), default=0)
    end_of_body = max((each.page for each in listed if each.table <= first_table + 1), default=0)
    found: list[Heading] = []
    for heading in headings:
        if heading.label and heading.label.rank == ATTACHMENT and heading.page > end_of_body:
            # "Appendix A" within "Exhibit 10.1" is that exhibit's own.
            inner = found and _has_figures(found[-1]) and not _has_figures(heading)
            if not inner and not (
                found and squash(found[-1].title) == squash(heading.title) and heading.page <= found[-1].page + 1
            ):
                found.append(heading)
    return found


def _has_figures(heading: Heading) -> bool:
    return heading.label is not None and any(map(str.isdigit, heading.row.text[: heading.label.length]))


def _by_series(headings: list[Heading]) -> dict[tuple[int, int, str], list[Heading]]:
    series = defaultdict(list)
    for heading in headings:
        if label := heading.label:
            series[label.rank, label.depth, label.series].append(heading)
    return dict(sorted(series.items(), key=lambda item: item[0][:2]))


def _worded_series(headings: list[Heading]) -> list[Heading]:
    for (rank, _, _), members in _by_series(headings).items():
        if ATTACHMENT < rank < BARE:
            members = _in_order(members)
            if len(members) > 1 or members[0].listed is not None:
                return members
    return []


def _bare_series(headings: list[Heading], first: int, last: int) -> list[Heading]:
    """Bare numbers also make lists. They divide a stretch if they run through it, and nothing larger cuts across."""
    for (rank, _, _), every in _by_series(headings).items():
        if rank != BARE:
            continue
        looks = defaultdict(list)
        for heading in every:
            looks[heading.style.size, heading.style.bold].append(heading)
        for look in sorted(looks, reverse=True):
            members = _in_order(looks[look])
            opening, closing = members[0].page, members[-1].page
            if len(members) < 2 or closing - opening < 0.25 * (last - first):
                continue
            among = [each for each in headings if opening < each.page < closing and each.style.standing == TITLE]
            larger = sum((each.style.size, each.style.bold) > look and not each.label for each in among)
            if larger <= len(members) / 2 or (members[0].style.standing == PLAIN and len(members) >= 5):
                return members
    return []


def _in_order(members: list[Heading]) -> list[Heading]:
    """The heaviest run of rising numbers. A heading weighs more if it is emphasised, or the contents list it."""
    best: list[tuple[float, list[Heading]]] = []
    for member in members:
        weight = 1 + member.row.emphasised + 2 * (member.listed is not None) - 0.5 * member.row.repeats
        earlier = [run for run in best if _number(run[1][-1]) < _number(member)]
        total, run = max(earlier, key=lambda run: run[0], default=(0.0, []))
        best.append((total + weight, [*run, member]))
    return max(best, key=lambda run: run[0])[1]


def _number(heading: Heading) -> tuple[int, ...]:
    return heading.label.number if heading.label else ()


def _trailing(last: Heading, headings: list[Heading]) -> Heading | None:
    """Nothing marks the end of a series, so its last member ends at the first heading that is at least its equal."""
    if last.label and last.label.rank <= PART:
        return None
    later = headings[headings.index(last) + 1 :]
    marked = [index for index, each in enumerate(later) if each.bookmark is not None]
    return next((each for each in later[marked[-1] + 1 if marked else 0 :] if _ends(last, each)), None)


def _ends(last: Heading, heading: Heading) -> bool:
    style, own = heading.style, last.style
    if (
        (heading.label and heading.label.depth)
        or style.standing < TITLE
        or (style.size, style.bold) < (own.size, own.bold)
    ):
        return False
    if heading.listed is not None and (
        last.listed is None or heading.listed < last.listed + INDENT or heading.row.at_head
    ):
        return True
    set_alike = style == own and last.row.larger
    return set_alike or style.size > own.size or (heading.row.at_head and style.centred and not own.centred)


def _listed(headings: list[Heading]) -> list[Heading]:
    """Those at the least indent in the contents, and others that are set as they are, at the head of a page."""
    listed = [each for each in headings if each.listed is not None]
    if len(listed) < 2:
        return []
    least = min(each.listed or 0 for each in listed)
    top = [each for each in listed if (each.listed or 0) < least + INDENT]
    top = top if len(top) > 1 else listed
    styles = {each.style for each in top}
    return [
        each
        for each in headings
        if each in top or (each.listed is None and each.row.at_head and each.style >= max(styles))
    ]


def _most_prominent(headings: list[Heading]) -> list[Heading]:
    """A style that is used on one page only divides nothing, so the next is taken with it."""
    chosen: set[Style] = set()
    for style in sorted({each.style for each in headings}, reverse=True):
        chosen.add(style)
        if len({each.page for each in headings if each.style == style}) > 1:
            break
    return [each for each in headings if each.style in chosen or each.listed is not None]
