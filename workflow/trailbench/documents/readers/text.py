"""Reads plain text and Markdown."""

from pathlib import Path

from trailbench.documents.decoding import to_text
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.markdown import read_front_matter
from trailbench.documents.metadata_values import as_metadata
from trailbench.documents.parts import LONGEST_PART, parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.tables.pipes import pipe_tables
from trailbench.records.documents import Document, Reading


def read_text(path: Path) -> str:
    """Return a file's text, without the space around it."""
    return decoded(path.read_bytes()).strip()


def decoded(content: bytes) -> str:
    """Decode a file's bytes, or raise `UnreadableError`."""
    try:
        return to_text(content)
    except ValueError as error:
        raise UnreadableError(str(error)) from error


def read_plain(path: Path, reading: Reading) -> Document:
    """Read a plain text file."""
    return parted(read_text(path), markdown=False)


def read_markdown(path: Path, reading: Reading) -> Document:
    """Read a Markdown file, with its tables."""
    text = read_text(path)
    document = parted(text, pipe_tables(text))
    document.metadata = as_metadata(read_front_matter(text).fields)
    return document


READER = FormatReader((".txt",), read_plain, isolated=False)
MARKDOWN_READER = FormatReader((".md", ".markdown"), read_markdown, has_tables=True, isolated=False)


def is_one_part(path: Path) -> bool:
    """Say whether a file is sure to make one part, as far as can be told without reading it."""
    is_text = path.suffix.lower() in (*READER.suffixes, *MARKDOWN_READER.suffixes)
    return is_text and path.is_file() and path.stat().st_size <= LONGEST_PART
