"""Other ways to read the pages of a PDF that PDFium gets no text from, or the wrong text."""

import re
from pathlib import Path

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.pdf.text import tidy, with_pypdf
from trailbench.documents.prerequisites import ocr_version, rely_on
from trailbench.records.documents import Reading

# Hebrew, Arabic and their neighbours, and their presentation forms.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2,}")


def read_scans(path: Path, pages: list[str], reading: Reading) -> dict[int, str]:
    """What OCR finds on each page that has no text, by number. Nothing without the `ocr` extra."""
    empty = [number for number, text in enumerate(pages, 1) if not text]
    if not (empty and reading.ocr):
        return {}
    rely_on("ocr")
    if not ocr_version():
        return {}
    from trailbench.documents.pdf.ocr import recognise

    return recognise(path, empty, reading)


def right_to_left(pages: list[str]) -> list[int]:
    return [number for number, text in enumerate(pages, 1) if not text.isascii() and _RIGHT_TO_LEFT.search(text)]


def reread_right_to_left(path: Path, pages: list[str], reading: Reading) -> dict[int, str]:
    """pypdf's text of the pages that PDFium spells backwards, as it does where one glyph stands for many letters."""
    if not (numbers := right_to_left(pages)):
        return {}
    try:
        texts = dict(zip(numbers, map(tidy, with_pypdf(path, reading, numbers)), strict=True))
    except UnreadableError:
        return {}
    return {number: text for number, text in texts.items() if _is_backwards(pages[number - 1], text)}


def _is_backwards(text: str, other: str) -> bool:
    """Where they agree on the spelling, PDFium's is kept: it is better at lines of both directions."""
    words, others = _RIGHT_TO_LEFT.findall(text), set(_RIGHT_TO_LEFT.findall(other))
    return sum(word[::-1] in others for word in words) > sum(word in others for word in words)
