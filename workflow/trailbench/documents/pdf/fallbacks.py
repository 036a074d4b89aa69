"""Reads in other ways the pages of a PDF that PDFium gets no text from, or the wrong text."""

import re
from pathlib import Path
from typing import Any

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.pdf.drawing import PageDrawing
from trailbench.documents.pdf.text import opened, tidy, with_pypdf
from trailbench.documents.pictures.marking import without_known_lines
from trailbench.records.documents import Reading

LONGEST_STAMP = 400
STAMP_LINES = 12
PICTURE_SHARE = 0.5
# Hebrew, Arabic and their neighbours, and their presentation forms.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2,}")


def read_scans(path: Path, pages: list[str], reading: Reading) -> dict[int, str]:
    """Recognise each page that has no text, or only a stamp, and return the texts by page number."""
    if not reading.ocr:
        return {}
    empty = [number for number, text in enumerate(pages, 1) if not text]
    scans = sorted([*empty, *stamped_scans(path, pages, reading)])
    if not scans:
        return {}
    from trailbench.documents.pdf.ocr import recognise

    return {number: _with_stamp(text, pages[number - 1]) for number, text in recognise(path, scans, reading).items()}


def stamped_scans(path: Path, pages: list[str], reading: Reading) -> list[int]:
    """Return the pages that are mostly picture, with a few words of text on it, such as a filing number."""
    brief = [number for number, text in enumerate(pages, 1) if _could_be_stamp(text)]
    if not brief:
        return []
    with opened(path, reading) as pdf:
        return [number for number in brief if _is_picture(pdf[number - 1])]


def _could_be_stamp(text: str) -> bool:
    return 0 < len(text) <= LONGEST_STAMP and text.count("\n") < STAMP_LINES


def _is_picture(page: Any) -> bool:
    area = sum(place.width * place.height for place, _ in PageDrawing(page).pictures)
    return bool(area >= PICTURE_SHARE * page.get_width() * page.get_height())


def _with_stamp(recognised: str, stamp: str) -> str:
    """Put a stamp's lines before the recognised text."""
    return "\n".join(filter(None, [stamp, without_known_lines(recognised, stamp)]))


def right_to_left(pages: list[str]) -> list[int]:
    """Return the numbers of the pages that have right-to-left words."""
    return [number for number, text in enumerate(pages, 1) if not text.isascii() and _RIGHT_TO_LEFT.search(text)]


def reread_right_to_left(path: Path, pages: list[str], reading: Reading) -> dict[int, str]:
    """Return pypdf's text, by page number, of the pages that PDFium spells backwards.

    PDFium does so where one glyph stands for many letters.
    """
    numbers = right_to_left(pages)
    if not numbers:
        return {}
    try:
        reread = with_pypdf(path, reading, numbers)
    except UnreadableError:
        return {}
    texts = {number: tidy(text) for number, text in zip(numbers, reread, strict=True)}
    return {number: text for number, text in texts.items() if _is_backwards(pages[number - 1], text)}


def _is_backwards(pdfium_text: str, pypdf_text: str) -> bool:
    """Say whether more of PDFium's words match pypdf's when they are reversed than as they are.

    Where the two agree on the spelling, PDFium's text is kept: it is better at lines of both directions.
    """
    words = _RIGHT_TO_LEFT.findall(pdfium_text)
    pypdf_words = set(_RIGHT_TO_LEFT.findall(pypdf_text))
    return sum(word[::-1] in pypdf_words for word in words) > sum(word in pypdf_words for word in words)
