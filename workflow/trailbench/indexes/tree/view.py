"""A tree as an agent sees it. Nodes are numbered in reading order, from 1."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from trailbench.indexes.tree.labels import ATTACHMENT, parse_label
from trailbench.indexes.tree.wording import is_capitals
from trailbench.records.trees import Node, Tree, walk
from trailbench.text.tokens import clip, count_tokens

TITLE_TOKENS = 30
TOP_TITLE_TOKENS = 12
KEY_ITEM_TOKENS = 12
CUT_NOTICE_TOKENS = 25
# These weigh a section's claim to be shown in `View.top`.
TABLES_WEIGHT = 12
DECLARED_WEIGHT = 1.5
GENERATED_WEIGHT = 0.5
ATTACHED_PROSE_WEIGHT = 0.2
WEIGHT_PER_LEVEL = 0.8
# Matches a word in capitals, unless it is a Roman numeral such as "IV".
_WORD_IN_CAPITALS = re.compile(r"\b(?![IVX]+\b)[A-Z’']{2,}")


class _EntryDetail(NamedTuple):
    """The tokens that a node's entry may spend on its summary, and on the titles within it."""

    summary_tokens: int
    item_tokens: int


# `View.opened` tries these in turn, until its text fits.
_DETAILS = (_EntryDetail(200, 120), _EntryDetail(45, 60), _EntryDetail(20, 30), _EntryDetail(0, 20), _EntryDetail(0, 0))


class View:
    """A tree written out as text. `prefix` goes before the node's number wherever the text says what to open."""

    def __init__(self, tree: Tree, prefix: str = "") -> None:
        self._prefix = prefix
        self.tree = tree
        self.nodes = list(walk(tree.nodes))
        self._numbers = {id(node): number for number, node in enumerate(self.nodes, 1)}

    def top(self, tokens: int) -> str:
        """List, within `tokens`, the titles of the sections that hold most, and of those above them."""
        paths = list(_paths(self.tree.nodes, ()))
        notice = f'For the other sections, open "{self._prefix}#0".'
        shown = self._choose_nodes(paths, tokens - count_tokens(notice))
        lines = []
        for *ancestors, node in paths:
            if id(node) in shown:
                unfolded = all(id(child) in shown for child in node.children)
                lines.append("  " * len(ancestors) + self._line(node, unfolded, TOP_TITLE_TOKENS))
        if not all(id(node) in shown for node in self.tree.nodes):
            lines.append(notice)
        return "\n".join(lines)

    def _choose_nodes(self, paths: list[tuple[Node, ...]], tokens: int) -> set[int]:
        """Return `id(node)` for the most important nodes whose lines fit in `tokens`, along with their ancestors'."""
        chosen: set[int] = set()
        for path in sorted(paths, key=_importance, reverse=True):
            new_nodes = [node for node in path if id(node) not in chosen]
            lines = [self._line(node, unfolded=False, tokens=TOP_TITLE_TOKENS) for node in new_nodes]
            size = sum(count_tokens(line) + 1 for line in lines)
            if size <= tokens:
                chosen.update(id(node) for node in new_nodes)
                tokens -= size
        return chosen

    def opened(self, node: Node | None, tokens: int, skip: int = 0) -> str:
        """List the node's children after the first `skip`, with their summaries, in as much detail as fits.

        With no node, the top level is listed.
        """
        children = node.children if node else self.tree.nodes
        if node and not children:
            return f"{self._entry(node, _DETAILS[0])}\nIt has no subsections. Read its pages."
        head = [self._line(node, unfolded=True)] if node else []
        for detail in _DETAILS:
            entries = [self._entry(child, detail) for child in children[skip:]]
            text = "\n".join(head + entries)
            if count_tokens(text) <= tokens:
                return text
        # Even one line for each child is too much.
        fitting = clip(text, tokens - CUT_NOTICE_TOKENS - count_tokens(self._prefix))
        shown = max(1, fitting.count("\n") - len(head))
        number = self._numbers[id(node)] if node else 0
        notice = f'[Cut to fit. For the rest, open "{self._prefix}#{number}+{skip + shown}".]'
        return "\n".join([*head, *entries[:shown], notice])

    def whole(self) -> str:
        """List every node with its summary, as PageIndex shows a tree."""
        lines = []
        for *ancestors, node in _paths(self.tree.nodes, ()):
            indent = "  " * len(ancestors)
            items = f" Includes: {'; '.join(node.key_items)}." if node.key_items else ""
            lines.append(f"{indent}{self._line(node, unfolded=True)}: {node.summary}{items}")
        return "\n".join(lines)

    def _entry(self, node: Node, detail: _EntryDetail) -> str:
        """Return the node's line, followed by its summary and the titles within it as far as `detail` allows."""
        lines = [self._line(node, unfolded=False)]
        summary = _shortened(node.summary, detail.summary_tokens)
        if summary:
            lines.append(f"  {summary}")
        titles = node.key_items + [child.title for child in node.children]
        items = _shortened("; ".join(clip(title, KEY_ITEM_TOKENS) for title in titles), detail.item_tokens)
        if items:
            lines.append(f"  Includes: {items}")
        return "\n".join(lines)

    def _line(self, node: Node, unfolded: bool, tokens: int = TITLE_TOKENS) -> str:
        """Return a line such as "#3 Risks (p7-12) +". The plus sign says that some children are not shown."""
        if node.offset:
            pages = f"{node.start}@{node.offset}"
        elif node.span > 1:
            pages = f"{node.start}-{node.end}"
        else:
            pages = str(node.start)
        title = node.title
        if is_capitals(title) and " " in title:
            # Capitals take twice the tokens.
            title = _WORD_IN_CAPITALS.sub(lambda word: word.group().capitalize(), title)
        more = " +" if node.children and not unfolded else ""
        return f"#{self._numbers[id(node)]} {_shortened(title, tokens)} (p{pages}){more}"


def _paths(nodes: list[Node], ancestors: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    """Yield the path from the top level down to each node, in reading order."""
    for node in nodes:
        path = (*ancestors, node)
        yield path
        yield from _paths(node.children, path)


def _importance(path: tuple[Node, ...]) -> float:
    """Weigh the last node of a path by its length and its tables.

    A section that the author declared counts for more. A deep one, and the prose of an attachment, count for less.
    """
    node = path[-1]
    if node.source in ("bookmark", "contents", "label", "markdown"):
        source_weight = DECLARED_WEIGHT
    elif node.generated:
        source_weight = GENERATED_WEIGHT
    else:
        source_weight = 1.0
    top_label = parse_label(path[0].title)
    prose_weight = ATTACHED_PROSE_WEIGHT if top_label and top_label.rank == ATTACHMENT else 1.0
    content_weight = prose_weight + TABLES_WEIGHT * node.figures**2
    return source_weight * math.sqrt(node.span) * content_weight * WEIGHT_PER_LEVEL ** len(path)


def _shortened(text: str, tokens: int) -> str:
    """Cut the text to `tokens`, and end what is left of a longer text with an ellipsis."""
    clipped = clip(text, tokens)
    return clipped if clipped in (text, "") else f"{clipped.rstrip(' …')}…"
