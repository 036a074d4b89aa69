"""Where a passage leads: to the documents that it links to, and to those that share a rare name with it."""

import math
import re

from trailbench.indexes.forest.catalogue import Forest
from trailbench.text.folding import fold

MOST_NAMES = 30
# A name in more bodies than this joins none of them in particular.
MOST_SHARING = 40
BACKWARDS, SHARED = 0.7, 0.8
_NAME = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w'’-]+(?: (?:of |de |the )?[A-ZÀ-Þ][\w'’-]+)*")


def bridges(forest: Forest, document: str, text: str, question: str) -> dict[str, float]:
    """Each document with the strength of its tie, up to 1. What the question itself names is no discovery."""
    root, own, ties = forest.node(0), forest.scope(document), dict[str, float]()

    def tie(name: str, strength: float) -> None:
        if name and name != document:
            ties[name] = max(ties.get(name, 0.0), strength)

    for node in map(forest.node, range(own.id, own.last + 1)):
        for link in forest.links(node, root):
            tie(forest.node(link.target).document, 1.0)
        inbound = forest.links(node, root, inbound=True)
        for link in inbound if len(inbound) <= MOST_SHARING else ():
            tie(forest.node(link.source).document, BACKWARDS * _rarity(len(inbound)))
    asked = fold(question)
    names = [name for name in dict.fromkeys(_NAME.findall(text)) if fold(name) not in asked]
    for name in names[:MOST_NAMES]:
        holders = forest.documents_containing(name, MOST_SHARING + 1)
        for holder in holders if 1 < len(holders) <= MOST_SHARING else ():
            tie(holder, SHARED * _rarity(len(holders) - 1))
    return ties


def _rarity(count: int) -> float:
    return 1 - 0.5 * math.log(count) / math.log(MOST_SHARING)
