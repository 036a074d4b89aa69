"""Renders a PDF's pages, or parts of them, and has OCR read them."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from trailbench.documents.pdf.drawing import Rect
from trailbench.documents.pdf.text import opened
from trailbench.documents.pictures.ocr import SIDE, read_picture
from trailbench.records.documents import Reading
from trailbench.storage import file_digest

MOST_SCALE = 300 / 72  # 300 dots an inch


def recognise(path: Path, numbers: list[int], reading: Reading) -> dict[int, str]:
    """Return the recognised text of some whole pages, by number."""
    texts = recognise_parts(path, [(number, None) for number in numbers], reading)
    return {number: text for (number, _), text in texts.items()}


def recognise_parts(
    path: Path, parts: Sequence[tuple[int, Rect | None]], reading: Reading
) -> dict[tuple[int, Rect | None], str]:
    """Return the recognised text of each part: a page's number, and a place on it or None for all of it."""
    texts = {}
    content = file_digest(path)
    with opened(path, reading) as pdf:
        for number, place in parts:
            with closing(pdf[number - 1]) as page:
                is_blank = next(page.get_objects(), None) is None
                render = partial(_rendered, page, place)
                texts[number, place] = "" if is_blank else read_picture(render, [content, number, place], reading.cache)
    return texts


def _rendered(page: Any, place: Rect | None) -> Any:
    bitmap = page.render(scale=min(MOST_SCALE, SIDE / max(page.get_size())))
    image = bitmap.to_pil().convert("RGB")
    if place is None:
        return image
    positions = bitmap.get_posconv(page)
    xs, ys = zip(
        positions.to_bitmap(place.left, place.top), positions.to_bitmap(place.right, place.bottom), strict=True
    )
    return image.crop((min(xs), min(ys), max(xs) + 1, max(ys) + 1))
