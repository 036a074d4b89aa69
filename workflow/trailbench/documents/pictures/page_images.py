"""A corpus's pages as images, made from its files when they are wanted."""

import io
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from trailbench.documents.library import Library
from trailbench.documents.readers.registry import reader_of
from trailbench.errors import Failure
from trailbench.records.documents import Page, Reading
from trailbench.storage import file_digest

JPEG_QUALITY = 85
PDFIUM_TURN = threading.Lock()
"""PDFium takes one thread at a time."""


def has_images(library: Library, document: str) -> bool:
    """Say whether a document is of a format whose pages can be shown."""
    path = library.file_of(document)
    return path is not None and path.suffix.lower() != ".jsonl" and reader_of(path).picture is not None


def is_shown_whole(library: Library, document: str) -> bool:
    """Say whether the image of a document's page holds all that its text does."""
    return reader_of(library.file_of(document) or "").pictures_are_whole


def page_image(library: Library, page: Page, side: int) -> Any:
    """Return a page as a PIL image, or None if it has none. Raise `Failure` if its file has changed or gone."""
    if not has_images(library, page.document):
        return None
    path = checked_file(library, page.document)
    render = reader_of(path).picture
    assert render is not None
    try:
        with PDFIUM_TURN:
            return render(path, page.page, side, reading_of(library))
    except Exception as error:  # files are odd in ways without number, and one page must not stop a run
        raise Failure("unreadable_document", f"page {page.page} of {page.document} cannot be drawn: {error}") from error


def as_jpeg(image: Any, quality: int = JPEG_QUALITY) -> bytes:
    """Encode a PIL image."""
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def reading_of(library: Library) -> Reading:
    """Return the options that open a corpus's files again."""
    return Reading(library.manifest.password_env, max_pages=10**9)


def checked_file(library: Library, document: str) -> Path:
    """Return a document's file, or raise `Failure` unless it is still the one that was read."""
    path = library.file_of(document)
    if path is None or not path.is_file() or _digest(path, path.stat().st_ctime_ns) != library.listed[document].sha256:
        raise Failure("unreadable_document", f"the pages of {document} cannot be shown: its file has changed or gone")
    return path


@lru_cache(1024)
def _digest(path: Path, changed: int) -> str:
    """Hash a file. `changed` is there only to key the cache."""
    return file_digest(path)
