"""What a web page's styles hide, strike out or raise, as plain elements."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

_STYLED = {
    "unseen": re.compile(r"display:none|visibility:hidden|mso-hide:all"),
    "del": re.compile(r"text-decoration(-line)?:[^;]*line-through"),
    "sup": re.compile(r"vertical-align:super"),
    "mark": re.compile(r"vertical-align:(text-)?top|(?<![\w-])(top:-|bottom:)[\d.]*[1-9]"),
}
# Comments, and the rules for other screens and for paper.
_NOT_IN_FORCE = re.compile(r"/\*.*?\*/|<!--|-->|@media[^{}]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", re.DOTALL)
_RULE = re.compile(r"(?<![^{}])([^{}]+)\{([^{}]*)\}")
_CLASS = re.compile(r"\.([\w-]+)")
_INLINE = ("span", "font", "a")


def apply_styles(page: BeautifulSoup) -> None:
    """A block that a class hides is often a tab or a fold, so its text stays."""
    inline = ((each, _effects(str(each["style"])), True) for each in page.select("[style]"))
    for element, effects, own in [*_by_sheets(page), *inline]:
        if "unseen" in effects and (own or (element.name in _INLINE and not element.find(["p", "div"]))):
            element["hidden"] = ""
        if "mark" in effects and _is_mark(element):
            effects = effects | {"sup"}
        for name in sorted(effects & {"del", "sup"}):
            for words in [each for each in element.find_all(string=True) if each.strip()]:
                words.wrap(page.new_tag(name))


def _effects(style: str) -> set[str]:
    style = "".join(style.lower().split())
    return {name for name, pattern in _STYLED.items() if pattern.search(style)}


def _by_sheets(page: BeautifulSoup) -> Iterator[tuple[Tag, set[str], bool]]:
    sheets = _NOT_IN_FORCE.sub("", " ".join(sheet.get_text() for sheet in page.find_all("style")))
    rules = [(selectors, effects) for selectors, style in _RULE.findall(sheets) if (effects := _effects(style))]
    classes = {name for each in page.find_all(class_=True) for name in each["class"]} if rules else set()
    for selectors, effects in rules:
        for selector in selectors.rpartition(";")[2].split(","):
            # A framework's sheet has thousands of rules, of which a page uses few.
            if classes.issuperset(_CLASS.findall(selector)):
                with suppress(SelectorSyntaxError, NotImplementedError):
                    yield from ((element, effects, False) for element in page.select(selector))


def _is_mark(element: Tag) -> bool:
    """A digit or two, lifted at the very end of a word."""
    before = str(element.find_previous(string=True) or " ")[-1]
    is_brief = element.name in _INLINE and re.fullmatch(r"\d\d?", element.get_text())
    return bool(is_brief) and not before.isspace() and element.previous_sibling is not None
