"""A document as it is set on the page: what an outline is read from."""

from msgspec import Struct


class TextLine(Struct):
    text: str
    face: str
    size: float
    bold: bool
    italic: bool
    left: float
    right: float
    """Shares of the page's width."""
    top: float
    bottom: float
    """Points down the page to the first and last baselines: PDFium makes one line of two that a hyphen joins."""
    lead: int = 0
    """How many characters are in the opening face, where the line goes on in another. Else 0."""


class PageLink(Struct):
    top: float
    bottom: float
    target: int


class PageLayout(Struct):
    lines: list[TextLine]
    height: float
    links: list[PageLink]


class Bookmark(Struct):
    title: str
    level: int
    page: int


class PdfLayout(Struct):
    sheets: list[PageLayout]
    bookmarks: list[Bookmark]
