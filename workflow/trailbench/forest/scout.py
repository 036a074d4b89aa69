"""Walking a forest by a scoring rule: enter where the question points, then follow the most promising links."""

import heapq
import math
import re
from dataclasses import dataclass, field
from itertools import pairwise

from trailbench.corpus.notes import is_index
from trailbench.forest.catalogue import Forest, search_words
from trailbench.forest.locating import Locator
from trailbench.models.meter import Meter
from trailbench.records.documents import Passage, pages_of
from trailbench.records.forests import CONFIDENCE, Link, Passport
from trailbench.search.bm25 import terms

ENTRIES = 20
# A node longer than this is a branch to look at, and no page to read.
LONGEST_PICK = 5
MOST_LINKS = 60
PHRASES = 6
RARE = 5
# A node is a hub once more than this share of the forest links to it.
HUB_SHARE = 0.01


@dataclass(frozen=True)
class Weights:
    entry: float = 0.7
    """What the best node that `locate` finds is worth, beside 1 for a document that the question names in full."""
    sharpness: float = 2.0
    """How fast the worth of the others falls with their strength."""
    phrase: float = 0.7
    """What a node is worth for being the only one with some phrase of the question."""
    repeat: float = 0.5
    """What is left of an entry's worth if it only matches words that are the names of nodes already read."""
    step: float = 1.0
    """The most of a node's worth that a link passes on."""
    backwards: float = 0.6
    """Of that, what it passes on against its direction."""
    index: float = 0.3
    """Of that, what a link in a mere list of links passes on."""
    floor: float = 0.7
    """Of that, what it passes on when neither its words nor its target's have any of the question's."""


@dataclass(frozen=True, order=True)
class _Lead:
    value: float
    """Negative, so that the best is first on a heap."""
    node: int
    wanted: frozenset[str] = field(compare=False)
    entry: bool = False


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
            for number, share in self._sniffed(text, scope, rarity).items():
                worth[number] = 1 - (1 - min(1.0, worth.get(number, 0.0))) * (1 - self.weights.phrase * share)
            return self._walk(worth, rarity, scope, count)

    def _walk(self, worth: dict[int, float], rarity: dict[str, float], scope: Passport, count: int) -> list[Passage]:
        frontier = [_Lead(-value, number, frozenset(rarity), entry=True) for number, value in worth.items()]
        heapq.heapify(frontier)
        visited: set[int] = set()
        explained: set[str] = set()
        read: list[Passage] = []
        while frontier and len(pages_of(read)) < count:
            lead = heapq.heappop(frontier)
            node = self._forest.node(lead.node)
            if node.id in visited or not node.document:
                continue
            called, told = map(set, terms([f"{node.title} {node.aliases}", node.summary]))
            if lead.entry and explained:
                novelty = _share((called | told) - explained, called | told, rarity)
                value = lead.value * (self.weights.repeat + (1 - self.weights.repeat) * novelty)
                heapq.heappush(frontier, _Lead(value, node.id, lead.wanted))
                continue
            visited.add(node.id)
            texts = self._forest.texts(node, below=node.end - node.start < LONGEST_PICK)
            passes_on = min(1.0, -lead.value)
            if any(is_index(passage.text) for passage in texts):
                passes_on *= self.weights.index
            else:
                explained |= called
                for passage in texts:
                    if passage not in read and len(pages_of([*read, passage])) <= count:
                        read.append(passage)
            # What this node is called has been found. The rest of the question says where to go next.
            wanted = lead.wanted - called
            for target, share in self._ways_on(node, scope, {term: rarity[term] for term in wanted}).items():
                # Being both linked to and located is better evidence than either.
                value = 1 - (1 - passes_on * share) * (1 - self.weights.repeat * min(1.0, worth.get(target, 0.0)))
                heapq.heappush(frontier, _Lead(-value, target, wanted))
        return read

    def _ways_on(self, node: Passport, scope: Passport, wanted: dict[str, float]) -> dict[int, float]:
        """The share of its worth that a node passes to each neighbour."""
        forest, weights = self._forest, self.weights
        outbound, inbound = forest.links(node, scope), forest.links(node, scope, inbound=True)
        usual = 3 + HUB_SHARE * (forest.node(0).last + 1)
        ways: list[tuple[Link, int, float]] = [
            # A link to what everything links to says little, and so does one among very many.
            *(
                (link, link.target, _crowding(len(outbound), forest.count_links(link.target) / usual))
                for link in outbound
            ),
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

    def _sniffed(self, text: str, scope: Passport, rarity: dict[str, float]) -> dict[int, float]:
        """Nodes whose bodies have a rare phrase of the question, which their passports may well lack."""
        words, meaningful = re.findall(r"[^\W_]+", text.lower()), set(search_words(text))
        pairs = {
            pair: math.fsum(rarity.get(term, 0.0) for term in terms([" ".join(pair)])[0])
            for pair in pairwise(words)
            if meaningful.issuperset(pair)
        }
        worth: dict[int, float] = {}
        for first, second in sorted(pairs, key=lambda pair: -pairs[pair])[:PHRASES]:
            found = self._forest.containing(f"{first} {second.removesuffix('s')}", scope, RARE + 1)
            for node, *_ in found if len(found) <= RARE else ():
                worth[node.id] = min(1.0, worth.get(node.id, 0.0) + 1 / math.sqrt(len(found)))
        return worth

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


def _crowding(ways: int, rivals: float) -> float:
    return float(ways**-0.1 * max(1.0, rivals) ** -0.5)


def _share(part: set[str], whole: set[str], rarity: dict[str, float]) -> float:
    some, total = (math.fsum(rarity.get(term, 0.0) for term in terms) for terms in (part, whole))
    return some / total if total else 1.0
