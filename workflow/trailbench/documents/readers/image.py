"""Reads a picture by OCR. Each frame of a TIFF file is a page."""

from functools import partial
from pathlib import Path
from typing import Any

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.readers.reader import FormatReader
from trailbench.records.documents import Document, Reading
from trailbench.storage import file_digest


def read(path: Path, reading: Reading) -> Document:
    """Read the words of each page."""
    from PIL import Image, UnidentifiedImageError

    from trailbench.documents.pictures.ocr import SIDE, read_picture

    try:
        with Image.open(path) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except (UnidentifiedImageError, Image.DecompressionBombError) as error:
        raise UnreadableError("it is damaged, far too large, or not an image") from error
    if count > reading.max_pages:
        raise UnreadableError(f"it has {count:,} pages, and max_pages is {reading.max_pages:,}")

    numbers = list(range(1, count + 1))
    document = Document("", "", [""] * count, figure_pages=numbers)
    if reading.ocr:
        content = file_digest(path)
        document.ocr_pages = numbers
        for number in numbers:
            page = partial(picture, path, number, SIDE, reading)
            document.pages[number - 1] = read_picture(page, [content, number], reading.cache)
    return document


def picture(path: Path, number: int, side: int, reading: Reading) -> Any:
    """Return a page as a PIL image, shrunk if its longer side has more pixels than this."""
    from PIL import Image

    from trailbench.documents.pictures.ocr import on_white

    with Image.open(path) as image:
        image.seek(number - 1)
        page = on_white(image)
    page.thumbnail((side, side))
    return page


READER = FormatReader((".png", ".jpg", ".jpeg", ".tif", ".tiff"), read, picture=picture)
