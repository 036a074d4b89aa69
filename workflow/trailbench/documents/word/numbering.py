"""The numbers of headings, clauses and list items. A file holds only the rules by which Word counts them."""

import re

from trailbench.documents.word.markup import Element, Styles, W, value
from trailbench.text.numbers import numeral


class Numbering:
    """It must be given every paragraph, in order."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(W + "numId"): each for each in numbering.findall(W + "num")}
        self._schemes = {each.get(W + "abstractNumId"): each for each in numbering.findall(W + "abstractNum")}
        # Lists of one scheme count together, but for where one says that it starts again.
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Element) -> str:
        """Empty for a bullet, and for a paragraph that is in no list."""
        name = self._styles.of_paragraph(paragraph, f"numPr/{W}numId")
        if (scheme := self._scheme(name)) is None:
            return ""
        depth = self._depth(paragraph, scheme)
        counts, restart = self._counts.setdefault(scheme, {}), value(self._override(name, depth), "startOverride")
        if restart is not None and (name, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((name, depth))
        levels = [self._level(name, scheme, each) for each in range(9)]
        for above in range(depth):
            counts.setdefault(above, int(value(levels[above], "start") or 0))
        counts[depth] = counts[depth] + 1 if depth in counts else int(restart or value(levels[depth], "start") or 0)
        for below in [each for each in counts if each > depth and value(levels[each], "lvlRestart") != "0"]:
            del counts[below]
        if value(levels[depth], "numFmt") == "bullet":
            return ""

        def written(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            form = "decimal" if value(levels[depth], "isLgl") else value(levels[level], "numFmt")
            return numeral(counts.get(level, 1), form or "decimal")

        return re.sub("%([1-9])", written, value(levels[depth], "lvlText") or "").strip()

    def _scheme(self, name: str | None) -> Element | None:
        scheme = self._schemes.get(value(self._lists.get(name), "abstractNumId"))
        if style := value(scheme, "numStyleLink"):
            return next((each for each in self._schemes.values() if value(each, "styleLink") == style), None)
        return scheme

    def _depth(self, paragraph: Element, scheme: Element) -> int:
        style = value(paragraph, f"pPr/{W}pStyle")
        tied = (
            level.get(W + "ilvl") for level in scheme.findall(W + "lvl") if style and value(level, "pStyle") == style
        )
        return min(8, int(self._styles.of_paragraph(paragraph, f"numPr/{W}ilvl") or next(tied, 0)))

    def _override(self, name: str | None, depth: int) -> Element | None:
        return self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, name: str | None, scheme: Element, depth: int) -> Element | None:
        override = self._override(name, depth)
        own = None if override is None else override.find(W + "lvl")
        return scheme.find(f"{W}lvl[@{W}ilvl='{depth}']") if own is None else own
