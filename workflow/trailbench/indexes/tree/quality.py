"""How well a tree lets a reader find each page."""

from msgspec.structs import replace

from trailbench.indexes.tree.optimiser import without_splits
from trailbench.records.trees import Node, Tree, walk

BLIND_SPAN = 20


def smallest_nodes(tree: Tree) -> dict[int, Node]:
    """Return the smallest node over each page. Among equals, one with a summary is preferred."""
    # The best come last, and so overwrite the others.
    ordered = sorted(walk(tree.nodes), key=lambda node: (-node.span, bool(node.summary)))
    return {page: node for node in ordered for page in range(node.start, node.end + 1)}


def pages_over(tree: Tree, span: int) -> set[int]:
    """Return the pages that have no node, or whose smallest node spans more than `span` pages."""
    nodes = smallest_nodes(tree)
    return {page for page in range(1, tree.pages + 1) if page not in nodes or nodes[page].span > span}


def blind_pages(tree: Tree) -> set[int]:
    """Return the pages whose smallest section spans more than 20 pages, or has no summary. A split is no section."""
    tree = replace(tree, nodes=without_splits(tree.nodes))
    unsummarised = {page for page, node in smallest_nodes(tree).items() if not node.summary}
    return pages_over(tree, BLIND_SPAN) | unsummarised
