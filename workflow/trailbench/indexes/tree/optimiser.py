"""Shape a tree by what it costs to use, in pages read."""

import math
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from trailbench.records.trees import Node, walk

LARGEST_LEAF = 5
SPLIT_PAGES = 4
# The author gave these a name or a number, so a reader will look for them by it.
_DECLARED = ("bookmark", "contents", "label")


def cost(node: Node) -> int:
    """Return the most pages that finding something in the node takes. Looking at a list of children counts as one."""
    if not node.children:
        return node.span
    covered = {page for child in node.children for page in range(child.start, child.end + 1)}
    uncovered_pages = node.span - len(covered)
    costliest_child = max(cost(child) for child in node.children)
    return 1 + max(uncovered_pages, costliest_child)


def merge(nodes: list[Node]) -> list[Node]:
    """Make a leaf of every subtree that costs no less than reading it, and keep its titles as key items.

    A subtree stays if a section that the author declared starts after its first page.
    """
    for node in nodes:
        node.children = merge(node.children)
        declared_starts = {below.start for below in walk(node.children) if below.source in _DECLARED}
        if node.children and cost(node) >= node.span and declared_starts <= {node.start}:
            _absorb(node, node.children)
            node.children = []
    return _merge_within_pages(nodes)


def _merge_within_pages(nodes: list[Node]) -> list[Node]:
    """Merge minor siblings that lie within one page, since they cost the same to read together as apart."""
    kept: list[Node] = []
    for node in nodes:
        if kept and _is_minor(node) and _is_minor(kept[-1]) and node.start == kept[-1].start:
            _absorb(kept[-1], [node])
        else:
            kept.append(node)
    return kept


def _is_minor(node: Node) -> bool:
    return node.span == 1 and node.source not in _DECLARED


def _absorb(node: Node, subtrees: list[Node]) -> None:
    """Give the node the subtrees' titles as key items, and their first summary if it has none."""
    for absorbed in walk(subtrees):
        node.key_items += [absorbed.title, *absorbed.key_items]
        if not node.summary:
            node.summary = absorbed.summary


def cover(nodes: list[Node], first: int, last: int, title: str, summarise: Callable[[int, int], str]) -> list[Node]:
    """Give the pages before the first heading of each level a node, so that they can be read without all the rest."""
    for node in nodes:
        if node.children:
            node.children = cover(node.children, node.start, node.end, f"{node.title} (opening)", summarise)
    end = nodes[0].start - 1 if nodes else last
    if end < first:
        return list(nodes)
    opening = Node(title, first, end, summarise(first, end), generated=True, source="gap")
    return [opening, *nodes]


def split(nodes: list[Node], make_piece: Callable[[int, int], Node]) -> None:
    """In each node that is longer than a leaf should be, divide the pages after its last child into even pieces."""
    for node in list(walk(nodes)):
        first = node.children[-1].end + 1 if node.children else node.start
        length = node.end - first + 1
        if node.span > LARGEST_LEAF and length > 0:
            count = math.ceil(length / SPLIT_PAGES)
            edges = [first + length * index // count for index in range(count + 1)]
            pieces = [make_piece(start, stop - 1) for start, stop in pairwise(edges)]
            node.children = node.children + pieces


def without_splits(nodes: list[Node]) -> list[Node]:
    """Return a copy of the tree as its headings give it, without the pieces that `split` added."""
    return [replace(node, children=without_splits(node.children)) for node in nodes if node.source != "split"]
