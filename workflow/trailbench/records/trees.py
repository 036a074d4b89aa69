"""A document's tree."""

from collections.abc import Iterator

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored


class Node(Struct):
    """A section of a document: a title, the pages that it runs over, and its subsections."""

    title: str
    start: int
    end: int
    """The last page, inclusive. A page on which one section ends and the next begins belongs to both."""
    summary: str = ""
    children: list["Node"] = []
    key_items: list[str] = []
    """The titles of subsections too small to be worth a node."""
    generated: bool = False
    """The title is not printed on the start page."""
    source: str = ""
    """What found the node: bookmark, contents, label, numbering, font, spacing, markdown or model. A node with no
    heading has `gap` if it comes before the first heading, or `split` if it is a few pages of a long stretch."""
    offset: int = 0
    """In a document without pages, the offset at which the node starts in its first part."""
    figures: float = 0.0
    """The share of its pages' lines that are rows of figures."""

    @property
    def span(self) -> int:
        """Return the number of pages that the node runs over."""
        return self.end - self.start + 1


class Lapse(Struct):
    """A model's call for one node that failed. The node is as it would be with no model."""

    task: str
    title: str
    page: int
    kind: FailureKind
    cause: str


class Tree(Stored):
    """A document's top-level sections, or the error that kept the document from being read."""

    nodes: list[Node]
    pages: int = 0
    document: str = ""
    error: str | None = None
    lapses: list[Lapse] = []
    seconds: float = 0.0


def walk(nodes: list[Node]) -> Iterator[Node]:
    """Yield every node, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.children)
