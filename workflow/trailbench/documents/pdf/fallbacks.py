"""Other ways to read the pages of a PDF that PDFium gets no text from, or the wrong text."""

import re
from pathlib import Path
from typing import Any

from pypdfium2 import raw

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.pdf.text import opened, tidy, with_pypdf
from trailbench.documents.prerequisites import ocr_version, rely_on
from trailbench.records.documents import Reading

LONGEST_STAMP, STAMP_LINES = 400, 12
PICTURE_SHARE = 0.5
# Hebrew, Arabic and their neighbours, and their presentation forms.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2,}")


def read_scans(path: Path, pages: list[str], reading: Reading) -> dict[int, str]:
    """The text of each page that has none, or only a stamp, by number. Nothing without the `ocr` extra."""
    empty = [number for number, text in enumerate(pages, 1) if not text]
    if not reading.ocr or not (scans := sorted([*empty, *stamped_scans(path, pages, reading)])):
        return {}
    rely_on("ocr")
    if not ocr_version():
        return {}
    from trailbench.documents.pdf.ocr import recognise

    return {number: _with_stamp(text, pages[number - 1]) for number, text in recognise(path, scans, reading).items()}


def stamped_scans(path: Path, pages: list[str], reading: Reading) -> list[int]:
    """The pages that are mostly picture, with a few words of text on it, such as a filing number."""
    brief = [n for n, text in enumerate(pages, 1) if 0 < len(text) <= LONGEST_STAMP and text.count("\n") < STAMP_LINES]
    if not brief:
        return []
    with opened(path, reading) as pdf:
        return [number for number in brief if _is_picture(pdf[number - 1])]


def _is_picture(page: Any) -> bool:
    boxes = map(_on_page, page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area >= PICTURE_SHARE * page.get_width() * page.get_height())


def _on_page(image: Any) -> Any:
    """Stamping often wraps the old page in a form, which has coordinates of its own."""
    box = image.get_bounds()
    while image := image.container:
        box = image.get_matrix().on_rect(*box)
    return box


def _with_stamp(recognised: str, stamp: str) -> str:
    """The text layer's own lines are exact, so they stand for what OCR makes of them."""
    exact = {"".join(line.split()) for line in stamp.splitlines()}
    lines = [line for line in recognised.splitlines() if "".join(line.split()) not in exact]
    return "\n".join([*stamp.splitlines(), *lines])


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
