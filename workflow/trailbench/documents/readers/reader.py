"""Defines what each file format declares."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trailbench.records.documents import Document, Reading


@dataclass(frozen=True)
class FormatReader:
    """Says which files are of a format, and how to read them."""

    suffixes: tuple[str, ...]
    read: Callable[[Path, Reading], Document]
    """Reads a file or raises `UnreadableError`, and imports any heavy library. The caller fills in the id and hash."""
    paged: bool = False
    """Whether the file is a PDF, whose pages PDFium can count and outline."""
    has_tables: bool = False
    isolated: bool = True
    """Whether a file is read in a child process, since its parser may hang or crash."""
    preload: str | None = None
    """A module to import before the child is forked, or the process of every file would import it again."""
    picture: Callable[[Path, int, int, Reading], Any] | None = None
    """Returns a page as a PIL image, or None. It takes the page's number, and the pixels wanted of the longer side."""
    pictures_are_whole: bool = True
    """Whether such an image is all of the page. If not, the page's text always goes with it."""
