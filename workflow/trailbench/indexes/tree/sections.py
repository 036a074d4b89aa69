"""The text of a node, as opposed to that of its pages, which it may share with its neighbours."""

import re
from itertools import pairwise

from trailbench.indexes.tree.wording import squash
from trailbench.records.trees import Node


def find_title(title: str, text: str, start: int = 0) -> int | None:
    """Where a title is printed, whatever its spacing. One that opens a line is preferred to one in a sentence."""
    if not (letters := squash(title)[:80]):
        return None
    found = [match.start() for match in re.compile(r"[\W_]*".join(map(re.escape, letters)), re.I).finditer(text, start)]
    opening = (at for at in found if not squash(text[text.rfind("\n", 0, at) + 1 : at]))
    return next(opening, found[0] if found else None)


def section_pages(node: Node, following: Node | None, pages: list[str]) -> dict[int, str]:
    """The node's text by page, up to the title of the node that follows."""
    texts = {number: pages[number - 1] for number in range(node.start, min(node.end, len(pages)) + 1)}
    if not texts:
        return {}
    begins = _start(node, texts[node.start], 0) or 0
    if following and following.start in texts:
        ends = _start(following, texts[following.start], begins + 1 if following.start == node.start else 0)
        texts[following.start] = texts[following.start][:ends]
    texts[node.start] = texts[node.start][begins:]
    return {number: text for number, text in texts.items() if text.strip()}


def _start(node: Node, page: str, earliest: int) -> int | None:
    if node.source == "markdown":
        return node.offset
    return None if node.generated else find_title(node.title, page, earliest)


def partition(nodes: list[Node], pages: list[str]) -> list[list[tuple[int, int, int]]]:
    """Shares out all of a document's text among nodes in reading order, leaving out none and repeating none.

    A share is a list of (page, start, end). The first share is what comes before the first node.
    """
    cuts, previous = [(1, 0)], None
    for node in nodes:
        page, earliest = max(cuts[-1], (node.start, 0))
        opens_page = previous is not None and previous.end < node.start
        found = None if opens_page or page != node.start else _start(node, pages[page - 1], earliest)
        cuts.append((page, earliest if found is None else found))
        previous = node
    return [
        [
            (page, start if page == first else 0, end if page == last else len(pages[page - 1]))
            for page in range(first, last + 1)
        ]
        for (first, start), (last, end) in pairwise([*cuts, (len(pages), len(pages[-1]))])
    ]


def with_followers(nodes: list[Node], following: Node | None = None) -> list[tuple[Node, Node | None]]:
    """Every node, in reading order, with the node at which it ends."""
    pairs = []
    for node, after in zip(nodes, [*nodes[1:], following], strict=False):
        pairs += [(node, after), *with_followers(node.children, after)]
    return pairs
