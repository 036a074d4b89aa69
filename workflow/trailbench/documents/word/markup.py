"""Reads WordprocessingML, and the properties that a paragraph or a run has from its styles."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

Element = Any
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value(element: Element | None, name: str) -> str | None:
    """Return the `val` of an element's child, or None if there is no such child. One without a `val` is switched on."""
    if element is None:
        return None
    child = element.find(W + name)
    return None if child is None else str(child.get(W + "val", "1"))


def is_on(setting: str | None) -> bool:
    """Say whether a setting is there and switched on."""
    return setting not in (None, "0", "false", "off")


def text_run(text: str) -> Element:
    """Make a run that holds this text."""
    run = etree.Element(W + "r")
    etree.SubElement(run, W + "t").text = text
    return run


class Styles:
    """Looks up properties through a Word file's styles."""

    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}

    def lineage(self, name: str | None) -> Iterator[Element]:
        """Yield a style, then the style that it is based on, and so on."""
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")

    def name(self, style: str | None) -> str | None:
        """Return the name of the style that has this id."""
        return value(self._styles.get(style), "name")

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        """Return a paragraph's property: its own, or else its style's."""
        holders = (paragraph, *self.lineage(value(paragraph, f"pPr/{W}pStyle")))
        return _first(holders, f"pPr/{W}{path}")

    def of_run(self, run: Element, name: str) -> str | None:
        """Return a run's property: its own, or else its style's, or else that of its paragraph's style."""
        return _first(self._holders(run), f"rPr/{W}{name}")

    def font_of(self, run: Element) -> str:
        """Return the font of a run's Latin letters, or nothing if neither it nor a style names one."""
        for holder in self._holders(run):
            for fonts in holder.iterfind(f"{W}rPr/{W}rFonts"):
                font = fonts.get(W + "asciiTheme") or fonts.get(W + "ascii") or fonts.get(W + "hAnsi")
                if font:
                    return str(font)
        return ""

    def _holders(self, run: Element) -> tuple[Element, ...]:
        """Return the run and the styles that it has its properties from, the nearest first."""
        paragraph = next(run.iterancestors(W + "p"), None)
        run_styles = self.lineage(value(run, f"rPr/{W}rStyle"))
        paragraph_styles = self.lineage(value(paragraph, f"pPr/{W}pStyle"))
        return (run, *run_styles, *paragraph_styles)


def _first(holders: tuple[Element, ...], path: str) -> str | None:
    """Return a property's value from the first element that has it."""
    for holder in holders:
        setting = value(holder, path)
        if setting is not None:
            return setting
    return None
