"""A tree as an agent sees it. Nodes are numbered in reading order, from 1."""

from collections.abc import Iterator

from trailbench.records.trees import Node, Tree, walk
from trailbench.text.tokens import clip, count_tokens

TITLE_TOKENS = 30
# What `opened` tries in turn, until it fits: tokens of summary, and of key items, for each child.
_DETAIL = ((200, 120), (45, 60), (20, 30), (0, 20), (0, 0))


class View:
    def __init__(self, tree: Tree, prefix: str = "") -> None:
        self._prefix = prefix
        self.tree = tree
        self.nodes = list(walk(tree.nodes))
        self._numbers = {id(node): number for number, node in enumerate(self.nodes, 1)}

    def top(self, tokens: int) -> str:
        """Titles only, with as many branches unfolded as fit: the shallowest first, and of those the longest."""
        unfolded: set[int] = set()
        tokens -= self._size(self.tree.nodes)
        level = self.tree.nodes
        while level:
            # An attachment can outweigh the document that it is attached to.
            parents = sorted(
                (node for node in level if node.children), key=lambda node: (_is_undeclared(node), -node.span)
            )
            level = []
            for node in parents:
                if (size := self._size(node.children)) <= tokens:
                    unfolded.add(id(node))
                    tokens -= size
                    level += node.children
        return "\n".join(self._titles(self.tree.nodes, unfolded, 0))

    def opened(self, node: Node | None, tokens: int, skip: int = 0) -> str:
        """The node's children with their summaries, in as much detail as fits. It passes over the first `skip`."""
        children = node.children if node else self.tree.nodes
        if node and not children:
            return f"{self._entry(node, *_DETAIL[0])}\nIt has no subsections. Read its pages."
        head = [self._line(node, unfolded=True)] if node else []
        for detail in _DETAIL:
            entries = [self._entry(child, *detail) for child in children[skip:]]
            if count_tokens(text := "\n".join(head + entries)) <= tokens:
                return text
        shown = max(1, clip(text, tokens - 25 - count_tokens(self._prefix)).count("\n") - len(head))
        number = self._numbers[id(node)] if node else 0
        return "\n".join(
            [*head, *entries[:shown], f'[Cut to fit. For the rest, open "{self._prefix}#{number}+{skip + shown}".]']
        )

    def whole(self) -> str:
        """Every node with its summary, as PageIndex shows it."""

        def lines(nodes: list[Node], depth: int) -> Iterator[str]:
            for node in nodes:
                items = f" Includes: {'; '.join(node.key_items)}." if node.key_items else ""
                yield f"{'  ' * depth}{self._line(node, unfolded=True)}: {node.summary}{items}"
                yield from lines(node.children, depth + 1)

        return "\n".join(lines(self.tree.nodes, 0))

    def _titles(self, nodes: list[Node], unfolded: set[int], depth: int) -> Iterator[str]:
        for node in nodes:
            yield "  " * depth + self._line(node, id(node) in unfolded)
            if id(node) in unfolded:
                yield from self._titles(node.children, unfolded, depth + 1)

    def _entry(self, node: Node, summary_tokens: int, item_tokens: int) -> str:
        items = "; ".join([clip(title, 12) for title in (*node.key_items, *(child.title for child in node.children))])
        summary, listed = _shortened(node.summary, summary_tokens), _shortened(items, item_tokens)
        return (
            self._line(node, unfolded=False)
            + (f"\n  {summary}" if summary else "")
            + (f"\n  Includes: {listed}" if listed else "")
        )

    def _line(self, node: Node, unfolded: bool) -> str:
        pages = (
            f"{node.start}@{node.offset}"
            if node.offset
            else f"{node.start}-{node.end}"
            if node.span > 1
            else node.start
        )
        more = " +" if node.children and not unfolded else ""
        return f"#{self._numbers[id(node)]} {_shortened(node.title, TITLE_TOKENS)} (p{pages}){more}"

    def _size(self, nodes: list[Node]) -> int:
        return sum(count_tokens(self._line(node, unfolded=False)) + 2 for node in nodes)


def _is_undeclared(node: Node) -> bool:
    return not any(child.source in ("bookmark", "contents") for child in node.children)


def _shortened(text: str, tokens: int) -> str:
    clipped = clip(text, tokens)
    return clipped if clipped in (text, "") else f"{clipped.rstrip(' …')}…"
