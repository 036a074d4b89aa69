"""A PDF's lines with their fonts and places, its links and its bookmarks.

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

_BOLD = re.compile(rb"bold|black|heavy|demi|medi|\bbd\b|cmbx|sfbx|TB$", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|cmti|-it$", re.IGNORECASE)
_FORCE_BOLD, _ITALIC_FLAG = 1 << 18, 1 << 6
_WORD = re.compile(r"\S+")
_HYPHEN = re.compile(f"[{HYPHENS}]")
LONGEST_LEAD = 16


def read_layout(path: Path, reading: Reading = USUAL_READING) -> PdfLayout:
    with opened(path, reading) as pdf:
        sheets = []
        for page in pdf:
            sheets.append(PageLayout(list(_Typesetting(page).lines()), page.get_height(), list(_links(pdf, page))))
            page.close()
        return PdfLayout(sheets, list(_bookmarks(pdf)))


class _Typesetting:
    def __init__(self, page: Any) -> None:
        self._layer = Layer(page)
        self._handle = self._layer.handle
        self._box = page.get_bbox()
        self._rotation = page.get_rotation()
        self._name = ctypes.create_string_buffer(256)
        self._flags = ctypes.c_int()
        self._matrix = raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def lines(self) -> Iterator[TextLine]:
        offset = 0
        for text in self._layer.text.split("\r\n"):
            line = self._line(text, offset)
            if line and line.bottom - line.top > 0.9 * line.size > 0 and not _HYPHEN.search(text):
                yield from filter(None, (self._line(*part) for part in self._parted(text, offset, line.size)))
            elif line:
                yield line
            offset += units(text) + 2

    def _parted(self, text: str, offset: int, size: float) -> Iterator[tuple[str, int]]:
        """PDFium runs some lines together, most often in small type."""
        start, level = 0, None
        for word in _WORD.finditer(text):
            _, top = self._place(self._character(text, offset, word.start()))
            if level is not None and top - level > 0.9 * size:
                yield text[start : word.start()], offset + units(text[:start])
                start = word.start()
            level = top
        yield text[start:], offset + units(text[:start])

    def _character(self, text: str, offset: int, position: int) -> int:
        index: int = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset + units(text[:position]))
        return index

    def _line(self, text: str, offset: int) -> TextLine | None:
        if not (shown := tidy(_HYPHEN.sub("-", text).replace("\n", " "))):
            return None
        character = partial(self._character, text, offset)
        # A bullet, or a bracket, is often in a font of its own.
        start = next((match.start() for match in re.finditer(r"[^\W_]", text)), len(text) - len(text.lstrip()))
        first, last = character(start), character(len(text.rstrip(" .:\xa0") or text) - 1)
        font, lead = self._font(first), 0
        if self._font(last) != font:
            words = islice(_WORD.finditer(text, start), LONGEST_LEAD)
            change = next((word.start() for word in words if self._font(character(word.start())) != font), 0)
            lead = len(tidy(text[:change]))
        (left, top), (right, bottom) = self._place(first), self._place(last)
        face, bold, italic = _describe(*font)
        return TextLine(shown, face, self._size(first), bold, italic, left, right, top, bottom, lead)

    def _font(self, index: int) -> tuple[bytes, int]:
        known = raw.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), self._flags)
        return (self._name.value, self._flags.value) if known else (b"", 0)

    def _size(self, index: int) -> float:
        """Many writers set every font at one point, and scale it."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        scale = abs(self._matrix.d) or abs(self._matrix.c)
        return round(float(raw.FPDFText_GetFontSize(self._handle, index) * scale), 1)

    def _place(self, index: int) -> tuple[float, float]:
        """Across the page as a share, and down it in points, as the page is shown."""
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        left, bottom, right, top = self._box
        x, y, width, height = self._x.value - left, top - self._y.value, right - left, top - bottom
        for _ in range(self._rotation // 90):
            x, y, width, height = height - y, x, height, width
        return x / (width or 1), y


@cache
def _describe(name: bytes, flags: int) -> tuple[str, bool, bool]:
    """The weight that PDFium reports is a guess from stem widths, and often wrong, so the name decides."""
    bold, italic = _BOLD.search(name) or flags & _FORCE_BOLD, _ITALIC.search(name) or flags & _ITALIC_FLAG
    return name.decode(errors="replace"), bool(bold), bool(italic)


def _links(pdf: Any, page: Any) -> Iterator[PageLink]:
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    top = page.get_bbox()[3]
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        destination = raw.FPDFLink_GetDest(pdf, link)
        target = raw.FPDFDest_GetDestPageIndex(pdf, destination) if destination else -1
        if target >= 0 and raw.FPDFLink_GetAnnotRect(link, box):
            yield PageLink(top - max(box.top, box.bottom), top - min(box.top, box.bottom), target + 1)


def _bookmarks(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        with suppress(UnicodeDecodeError):  # a title that was cut in the middle of a character
            if index is not None and (title := " ".join(tidy(bookmark.get_title()).split())):
                yield Bookmark(title, bookmark.level, index + 1)
