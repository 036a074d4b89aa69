"""A document as it is set on the page: what an outline is read from."""

from msgspec import Struct


class TextLine(Struct):
    """A line of text, with its font and its position on the page."""

    text: str
    face: str
    size: float
    bold: bool
    italic: bool
    left: float
    right: float
    """`left` and `right` are shares of the page's width."""
    top: float
    bottom: float
    """`top` and `bottom` are the first and last baselines, in points down the page. They can differ because PDFium
    makes one line of two that a hyphen joins."""
    lead: int = 0
    """How many characters are in the opening face, where the line goes on in another, and otherwise 0."""


class PageLink(Struct):
    """A link to the page numbered `target`. `top` and `bottom` are in points down the page that has the link."""

    top: float
    bottom: float
    target: int


class PageLayout(Struct):
    """A page's lines in reading order, its height in points, and its links."""

    lines: list[TextLine]
    height: float
    links: list[PageLink]


class Bookmark(Struct):
    """An entry of the PDF's own outline. A lower `level` is nearer the top."""

    title: str
    level: int
    page: int


class PdfLayout(Struct):
    """The layout of each of a PDF's pages, and its bookmarks."""

    sheets: list[PageLayout]
    bookmarks: list[Bookmark]
