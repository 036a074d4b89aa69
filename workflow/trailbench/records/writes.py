"""What an agent has written to a forest. A journal of these outlives the forest."""

from typing import Literal

from msgspec import Struct

from trailbench.records.stored import Stored


class Address(Struct, frozen=True):
    """A way to name a node that stays valid when its document is edited."""

    document: str
    headings: list[str]
    """The titles from the document down to the node. The document itself has none."""
    page: int
    """The node's first page. It is used only to tell apart nodes with the same headings."""


class Write(Stored):
    """One change to a forest. Its number is its position in the journal, counted from 1."""

    action: Literal["note", "link", "summary", "aliases", "tags", "undo"]
    time: str
    nodes: list[Address] = []
    title: str = ""
    text: str = ""
    """A note's body, a link's reason, or a passport's new words."""
    undoes: int = 0
    """For an undo, the number of the write that it takes back."""
    drawn_from: list[str] | None = None
    """For a note, the documents that its writer could see. None means all."""
