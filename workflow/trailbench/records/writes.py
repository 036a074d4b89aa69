"""What an agent has written to a forest. A journal of these outlives the forest."""

from typing import Literal

from msgspec import Struct

from trailbench.records.stored import Stored


class Address(Struct, frozen=True):
    """A node, in terms that hold when its document is edited."""

    document: str
    headings: list[str]
    """From the document down to the node. The document itself has none."""
    page: int
    """It counts only among nodes with the same headings."""


class Write(Stored):
    """It is known by its place in the journal, counted from 1."""

    action: Literal["note", "link", "summary", "aliases", "tags", "undo"]
    time: str
    nodes: list[Address] = []
    title: str = ""
    text: str = ""
    """A note's body, a link's reason, or a passport's new words."""
    undoes: int = 0
