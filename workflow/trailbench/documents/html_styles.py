"""Turns what a web page's styles hide, strike out or raise into plain elements and attributes."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

# The declarations that have each effect. What is "shifted" upwards may be a footnote's number, or only layout.
_STYLED = {
    "unseen": re.compile(r"display:none|visibility:hidden|mso-hide:all"),
    "del": re.compile(r"text-decoration(-line)?:[^;]*line-through"),
    "sup": re.compile(r"vertical-align:super"),
    "shifted": re.compile(r"vertical-align:(text-)?top|(?<![\w-])(top:-|bottom:)[\d.]*[1-9]"),
}
# Comments, and the rules for other screens and for paper.
_NOT_IN_FORCE = re.compile(r"/\*.*?\*/|<!--|-->|@media[^{}]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", re.DOTALL)
# The selectors and the declarations of a rule, such as `.old, s { color: grey }`.
_RULE = re.compile(r"(?<![^{}])([^{}]+)\{([^{}]*)\}")
_CLASS = re.compile(r"\.([\w-]+)")
_INLINE = ("span", "font", "a")


def apply_styles(page: BeautifulSoup) -> None:
    """Give hidden elements the `hidden` attribute, and wrap struck and raised text in `del` and `sup`."""
    styled = [(element, effects, False) for element, effects in _styled_by_sheets(page)]
    styled += [(element, _effects(str(element["style"])), True) for element in page.select("[style]")]
    for element, effects, by_attribute in styled:
        # A block that a class hides is often a tab or a fold, so its text stays.
        if "unseen" in effects and (by_attribute or _is_inline(element)):
            element["hidden"] = ""
        if "shifted" in effects and _is_footnote_number(element):
            effects = effects | {"sup"}
        for name in sorted(effects & {"del", "sup"}):
            for words in element.find_all(string=True):
                if words.strip():
                    words.wrap(page.new_tag(name))


def _is_inline(element: Tag) -> bool:
    return element.name in _INLINE and not element.find(["p", "div"])


def _effects(style: str) -> set[str]:
    """Return the keys of `_STYLED` that some CSS declarations match."""
    style = "".join(style.lower().split())
    return {name for name, pattern in _STYLED.items() if pattern.search(style)}


def _styled_by_sheets(page: BeautifulSoup) -> Iterator[tuple[Tag, set[str]]]:
    """Yield each element that a rule of the page's style sheets affects, with that rule's effects."""
    sheets = _NOT_IN_FORCE.sub("", " ".join(sheet.get_text() for sheet in page.find_all("style")))
    rules = []
    for selectors, style in _RULE.findall(sheets):
        effects = _effects(style)
        if effects:
            rules.append((selectors, effects))
    if not rules:
        return
    classes = {name for element in page.find_all(class_=True) for name in element["class"]}
    for selectors, effects in rules:
        _, _, selectors = selectors.rpartition(";")  # a statement such as `@import` may come first
        for selector in selectors.split(","):
            # A framework's sheet has thousands of rules, of which a page uses few.
            if classes.issuperset(_CLASS.findall(selector)):
                with suppress(SelectorSyntaxError, NotImplementedError):
                    for element in page.select(selector):
                        yield element, effects


def _is_footnote_number(element: Tag) -> bool:
    """Say whether an element is a digit or two at the very end of a word."""
    if element.name not in _INLINE or not re.fullmatch(r"\d\d?", element.get_text()):
        return False
    before = str(element.find_previous(string=True) or " ")[-1]
    return not before.isspace() and element.previous_sibling is not None
