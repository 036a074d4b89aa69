"""The text of a node, as opposed to that of its pages, which it may share with its neighbours."""

import re
from itertools import pairwise

from trailbench.indexes.tree.wording import squash
from trailbench.records.trees import Node

MATCHED_TITLE_CHARACTERS = 80


def find_title(title: str, text: str, start: int = 0) -> int | None:
    """Return the offset at which a title is printed, whatever its spacing.

    A title that opens a line is preferred to one within a sentence.
    """
    letters = squash(title)[:MATCHED_TITLE_CHARACTERS]
    if not letters:
        return None
    pattern = re.compile(r"[\W_]*".join(re.escape(letter) for letter in letters), re.IGNORECASE)
    offsets = [match.start() for match in pattern.finditer(text, start)]
    for offset in offsets:
        line_start = text.rfind("\n", 0, offset) + 1
        if not squash(text[line_start:offset]):
            return offset
    return offsets[0] if offsets else None


def section_pages(node: Node, following: Node | None, pages: list[str]) -> dict[int, str]:
    """Return the node's text by page, from its title up to the title of the node that follows."""
    texts = {number: pages[number - 1] for number in range(node.start, min(node.end, len(pages)) + 1)}
    if not texts:
        return {}
    start = _start_offset(node, texts[node.start], 0) or 0
    if following and following.start in texts:
        earliest = start + 1 if following.start == node.start else 0
        end = _start_offset(following, texts[following.start], earliest)
        texts[following.start] = texts[following.start][:end]
    texts[node.start] = texts[node.start][start:]
    return {number: text for number, text in texts.items() if text.strip()}


def _start_offset(node: Node, text: str, earliest: int) -> int | None:
    """Return where the node starts in the text of its first page, if that can be told."""
    if node.source == "markdown":
        return node.offset
    return None if node.generated else find_title(node.title, text, earliest)


def partition(nodes: list[Node], pages: list[str]) -> list[list[tuple[int, int, int]]]:
    """Share out all of a document's text among nodes in reading order, leaving out none and repeating none.

    A share is a list of (page, start, end). The first share is what comes before the first node.
    """
    shares = []
    for (first_page, first_offset), (last_page, last_offset) in pairwise(_cuts(nodes, pages)):
        share = []
        for page in range(first_page, last_page + 1):
            start = first_offset if page == first_page else 0
            end = last_offset if page == last_page else len(pages[page - 1])
            share.append((page, start, end))
        shares.append(share)
    return shares


def _cuts(nodes: list[Node], pages: list[str]) -> list[tuple[int, int]]:
    """Return the (page, offset) of the document's start, of each node's start, and of the document's end."""
    cuts = [(1, 0)]
    previous = None
    for node in nodes:
        page, offset = max(cuts[-1], (node.start, 0))
        opens_page = previous is not None and previous.end < node.start
        if page == node.start and not opens_page:
            title_offset = _start_offset(node, pages[page - 1], offset)
            if title_offset is not None:
                offset = title_offset
        cuts.append((page, offset))
        previous = node
    cuts.append((len(pages), len(pages[-1])))
    return cuts


def with_followers(nodes: list[Node], following: Node | None = None) -> list[tuple[Node, Node | None]]:
    """Return every node, in reading order, paired with the node at which it ends."""
    pairs = []
    for node, follower in zip(nodes, [*nodes[1:], following], strict=False):
        pairs.append((node, follower))
        pairs += with_followers(node.children, follower)
    return pairs
