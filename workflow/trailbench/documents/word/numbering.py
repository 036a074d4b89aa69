"""Numbers headings, clauses and list items. A file holds only the rules by which Word counts them."""

import re

from trailbench.documents.word.markup import Element, Styles, W, value
from trailbench.text.numbers import numeral

LEVELS = 9


class ParagraphCounter:
    """Counts the numbered paragraphs of a Word file. It must be given every paragraph, in order."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {element.get(W + "numId"): element for element in numbering.findall(W + "num")}
        self._schemes = {scheme.get(W + "abstractNumId"): scheme for scheme in numbering.findall(W + "abstractNum")}
        # Lists of one scheme count together, but for where one says that it starts again.
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Element) -> str:
        """Count a paragraph and return its label, such as `2.1(a)`. A bullet, or a paragraph in no list, has none."""
        list_id = self._styles.of_paragraph(paragraph, f"numPr/{W}numId")
        scheme = self._scheme(list_id)
        if scheme is None:
            return ""
        depth = self._depth(paragraph, scheme)
        levels = [self._level(list_id, scheme, number) for number in range(LEVELS)]
        counts = self._count(list_id, scheme, depth, levels)
        if value(levels[depth], "numFmt") == "bullet":
            return ""

        def written(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            form = "decimal" if value(levels[depth], "isLgl") else value(levels[level], "numFmt")
            return numeral(counts.get(level, 1), form or "decimal")

        template = value(levels[depth], "lvlText") or ""
        return re.sub("%([1-9])", written, template).strip()

    def _count(self, list_id: str | None, scheme: Element, depth: int, levels: list[Element | None]) -> dict[int, int]:
        """Count one more item at a depth, restart the levels below it, and return the count at each level."""
        counts = self._counts.setdefault(scheme, {})
        restart = value(self._override(list_id, depth), "startOverride")
        if restart is not None and (list_id, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((list_id, depth))
        for above in range(depth):
            counts.setdefault(above, int(value(levels[above], "start") or 0))
        if depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = int(restart or value(levels[depth], "start") or 0)
        for level in list(counts):
            if level > depth and value(levels[level], "lvlRestart") != "0":
                del counts[level]
        return counts

    def _scheme(self, list_id: str | None) -> Element | None:
        """Return the `abstractNum` that defines a list's levels, following any link through a style."""
        scheme = self._schemes.get(value(self._lists.get(list_id), "abstractNumId"))
        style = value(scheme, "numStyleLink")
        if style:
            return next((linked for linked in self._schemes.values() if value(linked, "styleLink") == style), None)
        return scheme

    def _depth(self, paragraph: Element, scheme: Element) -> int:
        """Return a paragraph's level from 0: the one that it states, or else the one that is tied to its style."""
        style = value(paragraph, f"pPr/{W}pStyle")
        stated = self._styles.of_paragraph(paragraph, f"numPr/{W}ilvl")
        tied = (
            level.get(W + "ilvl") for level in scheme.findall(W + "lvl") if style and value(level, "pStyle") == style
        )
        return min(LEVELS - 1, int(stated or next(tied, 0)))

    def _override(self, list_id: str | None, depth: int) -> Element | None:
        """Return what a list changes in its scheme at a depth."""
        return self._lists[list_id].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, list_id: str | None, scheme: Element, depth: int) -> Element | None:
        """Return the definition of a level: the list's own, or else its scheme's."""
        override = self._override(list_id, depth)
        level = None if override is None else override.find(W + "lvl")
        if level is not None:
            return level
        return scheme.find(f"{W}lvl[@{W}ilvl='{depth}']")
