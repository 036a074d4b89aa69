"""Shaping a tree by what it costs to use, in pages read."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from trailbench.records.trees import Node, walk

LARGEST_LEAF = 5
SPLIT_PAGES = 4
# The author gave these a name or a number, so a reader will look for them by it.
_DECLARED = ("bookmark", "contents", "label")


def cost(node: Node) -> int:
    """The most pages that finding something in it takes. Looking at a list of children counts as one."""
    if not node.children:
        return node.span
    covered = {page for child in node.children for page in range(child.start, child.end + 1)}
    return 1 + max(node.span - len(covered), *map(cost, node.children))


def merge(nodes: list[Node]) -> list[Node]:
    """Makes a leaf of every subtree that costs no less than reading it, keeping its titles as key items."""
    for node in nodes:
        node.children = merge(node.children)
        named_pages = {each.start for each in walk(node.children) if each.source in _DECLARED}
        if node.children and cost(node) >= node.span and len(named_pages | {node.start}) == 1:
            _absorb(node, node.children)
            node.children = []
    return _one_a_page(nodes)


def _one_a_page(nodes: list[Node]) -> list[Node]:
    """Siblings within one page cost the same to read together as apart."""
    kept: list[Node] = []
    for node in nodes:
        if kept and _is_minor(node) and _is_minor(kept[-1]) and node.start == kept[-1].start:
            _absorb(kept[-1], [node])
        else:
            kept.append(node)
    return kept


def _is_minor(node: Node) -> bool:
    return node.span == 1 and node.source not in _DECLARED


def _absorb(node: Node, others: list[Node]) -> None:
    node.key_items += [title for each in walk(others) for title in (each.title, *each.key_items)]
    node.summary = node.summary or next((each.summary for each in walk(others) if each.summary), "")


def cover(nodes: list[Node], first: int, last: int, title: str, summarise: Callable[[int, int], str]) -> list[Node]:
    """Gives the pages before the first heading of each level a node, so that they can be read without all the rest."""
    for node in nodes:
        if node.children:
            node.children = cover(node.children, node.start, node.end, f"{node.title} (opening)", summarise)
    end = nodes[0].start - 1 if nodes else last
    opening = [Node(title, first, end, summarise(first, end), generated=True, source="gap")] if end >= first else []
    return opening + nodes


def split(nodes: list[Node], describe: Callable[[int, int], Node]) -> None:
    """Where more pages than a leaf should have lie under no heading of their own, they are shared out evenly."""
    for node in list(walk(nodes)):
        first = node.children[-1].end + 1 if node.children else node.start
        length = node.end - first + 1
        if node.span > LARGEST_LEAF and length > 0:
            pieces = -(-length // SPLIT_PAGES)
            edges = [first + length * each // pieces for each in range(pieces + 1)]
            node.children = [*node.children, *(describe(start, end - 1) for start, end in pairwise(edges))]


def without_splits(nodes: list[Node]) -> list[Node]:
    """The tree as its headings give it."""
    return [replace(node, children=without_splits(node.children)) for node in nodes if node.source != "split"]
