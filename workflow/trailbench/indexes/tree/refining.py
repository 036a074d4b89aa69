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

Pair = tuple[Node, Node | None]


def refine(tree: Tree, pages: list[str], chat: Chat) -> Usage:
    """Changes the tree in place. A node whose call fails stays as it was, and is noted in `tree.lapses`."""

    def run(task: str, work: Callable[[Node, dict[int, str], Meter], None], pairs: list[Pair]) -> Usage:
        def attempt(pair: Pair) -> tuple[Usage, Lapse | None]:
            node, meter, lapse = pair[0], Meter(), None
            try:
                work(node, section_pages(*pair, pages), meter)
            except Failure as failure:
                lapse = Lapse(task, node.title, node.start, failure.kind, str(failure))
            return meter.usage.get(chat.role, Usage()), lapse

        results = in_flight(pairs, attempt, chat.slots)
        tree.lapses += [lapse for _, lapse in results if lapse]
        return sum((usage for usage, _ in results), Usage())

    def give_children(node: Node, texts: dict[int, str], meter: Meter) -> None:
        node.children = expand(node, texts, chat, meter) or node.children

    def give_summary(node: Node, texts: dict[int, str], meter: Meter) -> None:
        node.summary = summarise(node, texts, chat, meter) or node.summary

    used, tried = Usage(), set[int]()
    while leaves := [pair for pair in with_followers(tree.nodes) if _is_long(pair[0]) and id(pair[0]) not in tried]:
        tried.update(id(node) for node, _ in leaves)
        used += run("expansion", give_children, leaves)
    pairs = with_followers(tree.nodes)
    for height in sorted({_height(node) for node, _ in pairs}):
        used += run("summary", give_summary, [pair for pair in pairs if _height(pair[0]) == height])
    return used


def _is_long(node: Node) -> bool:
    return all(child.source == "split" for child in node.children) and node.span > LARGEST_LEAF


def _height(node: Node) -> int:
    return max((_height(child) + 1 for child in node.children), default=0)
