"""What a format declares."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from trailbench.records.documents import Document, Reading


@dataclass(frozen=True)
class Reader:
    suffixes: tuple[str, ...]
    read: Callable[[Path, Reading], Document]
    """Raises `UnreadableError`. The caller fills in the id and the hash. A heavy library is imported within it."""
    paged: bool = False
    """Any other file is cut into parts, which stand for pages."""
    has_tables: bool = False
    isolated: bool = True
    """It is read in a child process, since its parser may hang or crash."""
    preload: str | None = None
    """A module to import before that, or the process of every file would import it again."""
