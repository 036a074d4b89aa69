"""The passes that take a model: long leaves are expanded, and then every node is summarised, from the bottom up."""

from collections.abc import Callable

from trailbench.errors import Failure
from trailbench.indexes.tree.expansion import expand
from trailbench.indexes.tree.model_summaries import summarise
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.indexes.tree.sections import section_pages, with_followers
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.records.trees import Lapse, Node, Tree
from trailbench.records.usage import Usage

# A node, and the node at which its text ends.
NodeAndFollower = tuple[Node, Node | None]
# A step changes one node, given the node's own text by page.
NodeStep = Callable[[Node, dict[int, str], Chat, Meter], None]


def refine(tree: Tree, pages: list[str], chat: Chat) -> Usage:
    """Expand and summarise the tree in place, and return what the calls used.

    A node whose call fails stays as it was, and is noted in `tree.lapses`.
    """
    used = Usage()
    tried: set[int] = set()
    while True:
        long_leaves = [
            (node, follower)
            for node, follower in with_followers(tree.nodes)
            if _is_long_leaf(node) and id(node) not in tried
        ]
        if not long_leaves:
            break
        tried.update(id(node) for node, _ in long_leaves)
        used += _run_step("expansion", _give_children, long_leaves, tree, pages, chat)
    every_node = with_followers(tree.nodes)
    for height in sorted({_height(node) for node, _ in every_node}):
        level = [(node, follower) for node, follower in every_node if _height(node) == height]
        used += _run_step("summary", _give_summary, level, tree, pages, chat)
    return used


def _run_step(
    task: str, step: NodeStep, nodes: list[NodeAndFollower], tree: Tree, pages: list[str], chat: Chat
) -> Usage:
    """Run the step on the nodes concurrently, note its failures in the tree, and return what the calls used."""

    def attempt(node_and_follower: NodeAndFollower) -> tuple[Usage, Lapse | None]:
        node, follower = node_and_follower
        meter = Meter()
        lapse = None
        try:
            step(node, section_pages(node, follower, pages), chat, meter)
        except Failure as failure:
            lapse = Lapse(task, node.title, node.start, failure.kind, str(failure))
        return meter.usage.get(chat.role, Usage()), lapse

    results = in_flight(nodes, attempt, chat.slots)
    tree.lapses += [lapse for _, lapse in results if lapse]
    return sum((usage for usage, _ in results), Usage())


def _give_children(node: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> None:
    node.children = expand(node, texts, chat, meter) or node.children


def _give_summary(node: Node, texts: dict[int, str], chat: Chat, meter: Meter) -> None:
    node.summary = summarise(node, texts, chat, meter) or node.summary


def _is_long_leaf(node: Node) -> bool:
    """Say whether the node is longer than a leaf should be, and has no children except the pieces of a split."""
    return all(child.source == "split" for child in node.children) and node.span > LARGEST_LEAF


def _height(node: Node) -> int:
    """Count the levels below the node."""
    return max((_height(child) + 1 for child in node.children), default=0)
