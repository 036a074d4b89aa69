"""A document's tree."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored


class Node(Struct):
    title: str
    start: int
    end: int
    """Inclusive. A page on which one section ends and the next begins belongs to both."""
    summary: str = ""
    children: list["Node"] = []
    key_items: list[str] = []
    """The titles of subsections too small to be worth a node."""
    generated: bool = False
    """The title is not printed on the start page."""
    source: str = ""
    """What found it: bookmark, contents, label, numbering, font, spacing, markdown or model; else `gap`, or `split`
    for a few pages of a long stretch that has no headings."""
    offset: int = 0
    """In a document without pages, the character of its first part at which it starts."""
    figures: float = 0.0
    """The share of its pages' lines that are rows of figures."""

    @property
    def span(self) -> int:
        return self.end - self.start + 1


class Lapse(Struct):
    """A model's call for one node that failed. The node is as it would be with no model."""

    task: str
    title: str
    page: int
    kind: FailureKind
    cause: str


class Tree(Stored):
    nodes: list[Node]
    pages: int = 0
    document: str = ""
    error: str | None = None
    lapses: list[Lapse] = []
    seconds: float = 0.0


def walk(nodes: list[Node]) -> Iterator[Node]:
    """Every node, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.children)
