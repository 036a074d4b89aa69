"""Plain text and Markdown."""

from pathlib import Path

from trailbench.documents.isolation import UnreadableError
from trailbench.documents.readers.reader import Reader
from trailbench.records.documents import Document, Reading


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError as error:
        raise UnreadableError(f"it is not UTF-8 text (byte {error.start}); save it as UTF-8") from error


def read(path: Path, reading: Reading) -> Document:
    return Document("", "", [read_text(path)], markdown=path.suffix.lower() != ".txt")


READER = Reader((".md", ".markdown", ".txt"), read, isolated=False)
