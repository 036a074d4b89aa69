"""Reads a PDF's lines with their fonts and positions, its links and its bookmarks.

Only the ends of each line are measured. That costs a fifth more than the bare text, where measuring every character
would cost many times as much.
"""

import ctypes
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2 import raw

from trailbench.documents.pdf.layer import HYPHENS, Layer, units
from trailbench.documents.pdf.text import opened, tidy
from trailbench.records.documents import USUAL_READING, Reading
from trailbench.records.pdf_layout import Bookmark, PageLayout, PageLink, PdfLayout, TextLine

# Parts of fonts' names, as in `Arial-BoldMT`, TeX's `CMBX10` and `Minion-It`.
_BOLD = re.compile(rb"bold|black|heavy|demi|medi|\bbd\b|cmbx|sfbx|TB$", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|cmti|-it$", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
_ITALIC_FLAG = 1 << 6
_WORD = re.compile(r"\S+")
_HYPHEN = re.compile(f"[{HYPHENS}]")
# The most words that may open a line in a font of their own.
LONGEST_LEAD = 16
# As a share of the font's size. A word that is lower by more than this is on a new line.
LINE_DROP = 0.9


def read_layout(path: Path, reading: Reading = USUAL_READING) -> PdfLayout:
    """Return the lines and links of each page of a PDF, and its bookmarks."""
    with opened(path, reading) as pdf:
        pages = []
        for page in pdf:
            lines = list(_LineReader(page).lines())
            pages.append(PageLayout(lines, page.get_height(), list(_links(pdf, page))))
            page.close()
        return PdfLayout(pages, list(_bookmarks(pdf)))


class _LineReader:
    """Measures the lines of one page. It reuses its buffers for PDFium's answers."""

    def __init__(self, page: Any) -> None:
        self._layer = Layer(page)
        self._handle = self._layer.handle
        self._box = page.get_bbox()
        self._rotation = page.get_rotation()
        self._name = ctypes.create_string_buffer(256)
        self._flags = ctypes.c_int()
        self._matrix = raw.FS_MATRIX()
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()

    def lines(self) -> Iterator[TextLine]:
        """Yield the page's lines that hold any text."""
        offset = 0
        for text in self._layer.text.split("\r\n"):
            line = self._line(text, offset)
            ends_lower = line and line.bottom - line.top > LINE_DROP * line.size > 0
            if line and ends_lower and not _HYPHEN.search(text):
                for part_text, part_offset in self._split_lines(text, offset, line.size):
                    part = self._line(part_text, part_offset)
                    if part:
                        yield part
            elif line:
                yield line
            offset += units(text) + len("\r\n")

    def _split_lines(self, text: str, offset: int, size: float) -> Iterator[tuple[str, int]]:
        """Yield the text and offset of each line that PDFium ran together, as it does most often in small type."""
        start = 0
        level = None
        for word in _WORD.finditer(text):
            _, top = self._origin(self._character(text, offset, word.start()))
            if level is not None and top - level > LINE_DROP * size:
                yield text[start : word.start()], offset + units(text[:start])
                start = word.start()
            level = top
        yield text[start:], offset + units(text[:start])

    def _character(self, text: str, offset: int, position: int) -> int:
        """Return PDFium's index of the character at a position in a line that begins at `offset`."""
        index: int = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset + units(text[:position]))
        return index

    def _line(self, text: str, offset: int) -> TextLine | None:
        """Measure a line by its first and last characters. Return None if it shows nothing."""
        shown = tidy(_HYPHEN.sub("-", text).replace("\n", " "))
        if not shown:
            return None
        character = partial(self._character, text, offset)
        # A bullet, or a bracket, is often in a font of its own.
        alphanumeric = re.search(r"[^\W_]", text)
        start = alphanumeric.start() if alphanumeric else len(text) - len(text.lstrip())
        end = len(text.rstrip(" .:\xa0") or text)
        first = character(start)
        last = character(end - 1)
        font = self._font(first)
        lead = 0
        if self._font(last) != font:
            words = islice(_WORD.finditer(text, start), LONGEST_LEAD)
            change = next((word.start() for word in words if self._font(character(word.start())) != font), 0)
            lead = len(tidy(text[:change]))
        left, top = self._origin(first)
        right, bottom = self._origin(last)
        face, bold, italic = _describe(*font)
        return TextLine(shown, face, self._size(first), bold, italic, left, right, top, bottom, lead)

    def _font(self, index: int) -> tuple[bytes, int]:
        """Return the name and the flags of a character's font."""
        known = raw.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), self._flags)
        return (self._name.value, self._flags.value) if known else (b"", 0)

    def _size(self, index: int) -> float:
        """Return a character's size as it is shown. Many writers set every font at one point, and scale it."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        scale = abs(self._matrix.d) or abs(self._matrix.c)
        return round(float(raw.FPDFText_GetFontSize(self._handle, index) * scale), 1)

    def _origin(self, index: int) -> tuple[float, float]:
        """Return where a character is on the page as shown: across it as a share, and down it in points."""
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        left, bottom, right, top = self._box
        x = self._x.value - left
        y = top - self._y.value
        width = right - left
        height = top - bottom
        for _ in range(self._rotation // 90):
            x, y = height - y, x
            width, height = height, width
        return x / (width or 1), y


@cache
def _describe(name: bytes, flags: int) -> tuple[str, bool, bool]:
    """Return a font's name, and whether it is bold and italic.

    The weight that PDFium reports is a guess from stem widths, and often wrong, so the name decides.
    """
    bold = _BOLD.search(name) or flags & _FORCE_BOLD
    italic = _ITALIC.search(name) or flags & _ITALIC_FLAG
    return name.decode(errors="replace"), bool(bold), bool(italic)


def _links(pdf: Any, page: Any) -> Iterator[PageLink]:
    """Yield a page's links to pages of the same PDF."""
    position = ctypes.c_int()
    link = raw.FPDF_LINK()
    box = raw.FS_RECTF()
    _, _, _, top = page.get_bbox()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        destination = raw.FPDFLink_GetDest(pdf, link)
        target = raw.FPDFDest_GetDestPageIndex(pdf, destination) if destination else -1
        if target >= 0 and raw.FPDFLink_GetAnnotRect(link, box):
            yield PageLink(top - max(box.top, box.bottom), top - min(box.top, box.bottom), target + 1)


def _bookmarks(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    """Yield the bookmarks that have a title and lead to a page."""
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is None:
            continue
        with suppress(UnicodeDecodeError):  # a title that was cut in the middle of a character
            title = " ".join(tidy(bookmark.get_title()).split())
            if title:
                yield Bookmark(title, bookmark.level, index + 1)
