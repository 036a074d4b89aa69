"""Plain text and Markdown."""

from pathlib import Path

from trailbench.documents.decoding import to_text
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.parts import LONGEST_PART, parted
from trailbench.documents.readers.reader import Reader
from trailbench.documents.tables.pipes import pipe_tables
from trailbench.records.documents import Document, Reading


def read_text(path: Path) -> str:
    return decoded(path.read_bytes()).strip()


def decoded(content: bytes) -> str:
    try:
        return to_text(content)
    except ValueError as error:
        raise UnreadableError(str(error)) from error


def read_plain(path: Path, reading: Reading) -> Document:
    return parted(read_text(path), markdown=False)


def read_markdown(path: Path, reading: Reading) -> Document:
    return parted(text := read_text(path), pipe_tables(text))


READER = Reader((".txt",), read_plain, isolated=False)
MARKDOWN_READER = Reader((".md", ".markdown"), read_markdown, has_tables=True, isolated=False)


def is_one_part(path: Path) -> bool:
    """As far as can be told without reading it."""
    is_text = path.suffix.lower() in (*READER.suffixes, *MARKDOWN_READER.suffixes)
    return is_text and path.is_file() and path.stat().st_size <= LONGEST_PART
