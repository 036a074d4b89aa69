"""What a document says, before it has pages.

A block's `facts` names the facts that it states, so that the layout can record the page of each.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class DraftHeading:
    """A heading. Level 1 is a part, which starts a page; 2 a section; 3 a subheading, left out of the contents."""

    text: str
    level: int


@dataclass(frozen=True)
class DraftParagraph:
    """A paragraph, and the names of the facts that it states."""

    text: str
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class DraftRow:
    """A row of a table. A `total` is printed in bold, and ruled."""

    cells: tuple[str, ...]
    total: bool = False


@dataclass(frozen=True)
class DraftTable:
    """A table, and the names of the facts that it states."""

    header: tuple[str, ...]
    rows: tuple[DraftRow, ...]
    facts: tuple[str, ...] = ()


Block = DraftHeading | DraftParagraph | DraftTable


@dataclass(frozen=True)
class DraftDocument:
    """A whole report. `owner` is the company's name."""

    owner: str
    title: str
    blocks: tuple[Block, ...]
