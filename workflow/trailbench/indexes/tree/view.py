"""A tree as an agent sees it. Nodes are numbered in reading order, from 1."""

import math
import re
from collections.abc import Iterator

from trailbench.indexes.tree.labels import ATTACHMENT, parse_label
from trailbench.indexes.tree.wording import is_capitals
from trailbench.records.trees import Node, Tree, walk
from trailbench.text.tokens import clip, count_tokens

TITLE_TOKENS, TOP_TITLE_TOKENS = 30, 12
TABLES, LISTED, ATTACHED, DEEPER = 12, 1.5, 0.2, 0.8
# What `opened` tries in turn, until it fits: tokens of summary, and of key items, for each child.
_DETAIL = ((200, 120), (45, 60), (20, 30), (0, 20), (0, 0))


class View:
    def __init__(self, tree: Tree, prefix: str = "") -> None:
        self._prefix = prefix
        self.tree = tree
        self.nodes = list(walk(tree.nodes))
        self._numbers = {id(node): number for number, node in enumerate(self.nodes, 1)}

    def top(self, tokens: int) -> str:
        """Titles only: of the sections that hold most, and of those above them."""
        paths = list(_paths(self.tree.nodes, ()))
        shown: set[int] = set()
        tokens -= count_tokens(more := f'For the other sections, open "{self._prefix}#0".')
        for path in sorted(paths, key=lambda path: -_worth(path)):
            new = [node for node in path if id(node) not in shown]
            if (size := sum(count_tokens(self._line(node, False, TOP_TITLE_TOKENS)) + 1 for node in new)) <= tokens:
                shown.update(map(id, new))
                tokens -= size
        lines = [
            "  " * len(above) + self._line(node, shown.issuperset(map(id, node.children)), TOP_TITLE_TOKENS)
            for *above, node in paths
            if id(node) in shown
        ]
        return "\n".join(lines + [more] * (not shown.issuperset(map(id, self.tree.nodes))))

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

    def _entry(self, node: Node, summary_tokens: int, item_tokens: int) -> str:
        items = "; ".join([clip(title, 12) for title in (*node.key_items, *(child.title for child in node.children))])
        summary, listed = _shortened(node.summary, summary_tokens), _shortened(items, item_tokens)
        return (
            self._line(node, unfolded=False)
            + (f"\n  {summary}" if summary else "")
            + (f"\n  Includes: {listed}" if listed else "")
        )

    def _line(self, node: Node, unfolded: bool, tokens: int = TITLE_TOKENS) -> str:
        pages = (
            f"{node.start}@{node.offset}"
            if node.offset
            else f"{node.start}-{node.end}"
            if node.span > 1
            else node.start
        )
        more = " +" if node.children and not unfolded else ""
        # Capitals take twice the tokens.
        title = re.sub(r"\b(?![IVX]+\b)[A-Z’']{2,}", lambda word: word[0].capitalize(), node.title)
        title = title if is_capitals(node.title) and " " in title else node.title
        return f"#{self._numbers[id(node)]} {_shortened(title, tokens)} (p{pages}){more}"


def _paths(nodes: list[Node], above: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for node in nodes:
        yield (*above, node)
        yield from _paths(node.children, (*above, node))


def _worth(path: tuple[Node, ...]) -> float:
    """By its length and its tables. What the author lists counts for more, and the prose of an attachment for less."""
    node, label = path[-1], parse_label(path[0].title)
    prose = ATTACHED if label and label.rank == ATTACHMENT else 1.0
    standing = LISTED if node.source in ("bookmark", "contents", "label", "markdown") else 0.5 if node.generated else 1
    return float(standing * math.sqrt(node.span) * (prose + TABLES * node.figures**2) * DEEPER ** len(path))


def _shortened(text: str, tokens: int) -> str:
    clipped = clip(text, tokens)
    return clipped if clipped in (text, "") else f"{clipped.rstrip(' …')}…"
