"""WordprocessingML's names, and the properties that a paragraph or a run has from its styles."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

Element = Any
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value(element: Element | None, name: str) -> str | None:
    """The `val` of a child. A child without one is switched on."""
    child = None if element is None else element.find(W + name)
    return None if child is None else str(child.get(W + "val", "1"))


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def text_run(text: str) -> Element:
    run = etree.Element(W + "r")
    etree.SubElement(run, W + "t").text = text
    return run


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}

    def lineage(self, name: str | None) -> Iterator[Element]:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")

    def name(self, style: str | None) -> str | None:
        return value(self._styles.get(style), "name")

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        holders = (paragraph, *self.lineage(value(paragraph, f"pPr/{W}pStyle")))
        return _first(holders, f"pPr/{W}{path}")

    def of_run(self, run: Element, name: str) -> str | None:
        paragraph = next(run.iterancestors(W + "p"), None)
        styles = (value(run, f"rPr/{W}rStyle"), value(paragraph, f"pPr/{W}pStyle"))
        return _first((run, *(each for style in styles for each in self.lineage(style))), f"rPr/{W}{name}")


def _first(holders: tuple[Element, ...], path: str) -> str | None:
    return next((found for holder in holders if (found := value(holder, path)) is not None), None)
