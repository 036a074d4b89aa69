"""What an agent has written to a forest. A journal of these outlives the forest."""

from typing import Literal

from trailbench.records.stored import Stored
from trailbench.records.trails import Stop


class Write(Stored):
    """It is known by its place in the journal, counted from 1."""

    action: Literal["note", "link", "summary", "aliases", "tags", "undo"]
    time: str
    nodes: list[Stop] = []
    title: str = ""
    text: str = ""
    """A note's body, a link's reason, or a passport's new words."""
    undoes: int = 0
