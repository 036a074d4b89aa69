"""Walking a forest by a scoring rule: enter where the question points, then follow the most promising links."""

import heapq
import math
from dataclasses import dataclass

from trailbench.forest.catalogue import Forest, search_words
from trailbench.forest.locating import Locator
from trailbench.models.meter import Meter
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.records.forests import CONFIDENCE, Link, Passport
from trailbench.search.bm25 import terms

ENTRIES = 20
# A node longer than this is a branch to look at, and no page to read.
LONGEST_PICK = 5
MOST_LINKS = 60


@dataclass(frozen=True)
class Weights:
    entry: float = 0.6
    """What the best node that `locate` finds is worth, beside 1 for a document that the question names in full."""
    sharpness: float = 2.0
    """How fast the worth of the others falls with their strength."""
    step: float = 0.9
    """The most of a node's worth that a link passes on."""
    backwards: float = 0.6
    """Of that, what it passes on against its direction."""
    floor: float = 0.6
    """Of that, what it passes on when neither its words nor its target's have any of the question's."""


class ForestScout:
    def __init__(self, forest: Forest, locator: Locator) -> None:
        self.weights = Weights()
        self._forest = forest
        self._locator = locator

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """The text of the nodes that it picks, up to `count` pages."""
        scope = self._forest.scope(document)
        located = self._locator.locate(text, scope, ENTRIES, meter)
        with meter.timing():
            rarity = self._rarity(text)
            worth = {node.id: self.weights.entry * strength**self.weights.sharpness for node, strength in located}
            for number, share in self._named(text, scope, rarity).items():
                worth[number] = worth.get(number, 0.0) + share
            return self._walk(worth, rarity, scope, count)

    def _walk(self, worth: dict[int, float], rarity: dict[str, float], scope: Passport, count: int) -> list[Passage]:
        frontier = [(-value, number, frozenset(rarity)) for number, value in worth.items()]
        heapq.heapify(frontier)
        visited: set[int] = set()
        read: list[Passage] = []
        pages: set[Page] = set()
        while frontier and len(pages) < count:
            value, number, wanted = heapq.heappop(frontier)
            node = self._forest.node(number)
            if number in visited or not node.document:
                continue
            visited.add(number)
            for passage in self._forest.texts(
                node, below=node.kind == "section" and node.end - node.start < LONGEST_PICK
            ):
                if passage not in read and len(reach := pages | set(pages_of([passage]))) <= count:
                    read, pages = [*read, passage], reach
            # What this node is called has been found. The rest of the question says where to go next.
            wanted -= set(terms([f"{node.title} {node.aliases}"])[0])
            for target, share in self._ways_on(node, scope, {term: rarity[term] for term in wanted}).items():
                heapq.heappush(frontier, (min(1.0, -value) * -share, target, wanted))
        return read

    def _ways_on(self, node: Passport, scope: Passport, wanted: dict[str, float]) -> dict[int, float]:
        """The share of its worth that a node passes to each neighbour."""
        forest, weights = self._forest, self.weights
        outbound, inbound = forest.links(node, scope), forest.links(node, scope, inbound=True)
        ways: list[tuple[Link, int, float]] = [
            # A link to what everything links to says little, and so does one among very many.
            *((link, link.target, _crowding(len(outbound), forest.count_links(link.target))) for link in outbound),
            *((link, link.source, weights.backwards * _crowding(len(inbound) ** 2, 1)) for link in inbound),
        ][:MOST_LINKS]
        if not ways:
            return {}
        words = terms([f"{link.context} {(far := forest.node(to)).title} {far.summary}" for link, to, _ in ways])
        fits = [sum(wanted.get(term, 0.0) for term in sorted(set(each))) for each in words]
        shares: dict[int, float] = {}
        for (link, target, ease), fit in zip(ways, fits, strict=True):
            promise = weights.floor + (1 - weights.floor) * (fit / max(fits) if max(fits) else 1.0)
            shares[target] = max(
                shares.get(target, 0.0), weights.step * math.sqrt(CONFIDENCE[link.kind]) * ease * promise
            )
        return shares

    def _rarity(self, text: str) -> dict[str, float]:
        total, words = self._forest.node(0).last + 1, search_words(text)
        stems = terms(words) if words else []
        return {
            stem: math.log(1 + total / (1 + self._forest.frequency(word)))
            for word, of_word in zip(words, stems, strict=True)
            for stem in of_word
        }

    def _named(self, text: str, scope: Passport, rarity: dict[str, float]) -> dict[int, float]:
        """Documents that the question names, each worth how surely those words make a name."""
        found = self._forest.named(text, scope)
        names = {name for name, _ in found}
        sure = math.log(1 + (self._forest.node(0).last + 1) / 2)
        worth: dict[int, float] = {}
        for name, number in found:
            if not any(f" {name} " in f" {other} " for other in names - {name}):
                namesakes = sum(other == name for other, _ in found)
                weight = sum(rarity.get(term, 0.0) for term in sorted(set(terms([name])[0])))
                worth[number] = min(1.0, weight / sure) ** 2 / math.sqrt(namesakes)
        return worth


def _crowding(ways: int, rivals: int) -> float:
    return float((ways * rivals) ** -0.1)
