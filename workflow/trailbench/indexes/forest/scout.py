"""Walking a forest by a scoring rule: enter where the question points, then follow the most promising links."""

import heapq
import math
import re
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, pairwise

from trailbench.documents.markdown import is_index
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.naming import named_documents, rarities
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Step
from trailbench.records.documents import Passage, pages_of
from trailbench.records.forests import Passport
from trailbench.text.languages import Language
from trailbench.text.terms import terms

ENTRIES = 20
# A node longer than this is a branch to look at, and no page to read.
LONGEST_PICK = 5
MOST_LINKS = 60
PHRASES = 6
BEFORE_SNIFFING = 4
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
    backwards: float = 0.6
    """The share of a node's worth that a link passes on against its direction."""
    index: float = 0.3
    """The share that a link in a mere list of links passes on."""
    floor: float = 0.7
    """The share that it passes on when neither its words nor its target's have any of the question's."""
    shortcut: float = 1.2
    """A shortcut stands for several links. Once it is promoted, it is tried before any one of them."""
    dead_end: float = 0.6
    """What is left of a node's worth each time that the question fails with it."""


@dataclass(frozen=True, order=True)
class _Lead:
    rank: float
    """Its value as trails weigh it; negative, so that the best is first on a heap."""
    node: int
    entry: bool
    value: float
    wanted: frozenset[str] = field(compare=False)
    after: int | None = field(compare=False)


@dataclass
class Hunt:
    """Every call that the scout made, and what it read."""

    rarity: dict[str, float]
    """Of each term of the question."""
    most_pages: int
    steps: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    read: list[Passage] = field(default_factory=list)

    @property
    def full(self) -> bool:
        return len(pages_of(self.read)) >= self.most_pages

    def pick(self, forest: Forest, visit: Visit) -> bool:
        """Says whether the node has anything to read. A mere list of links has not."""
        node, new = forest.node(visit.node), []
        texts = forest.texts(node, below=node.end - node.start < LONGEST_PICK)
        readable = not any(is_index(passage.text) for passage in texts)
        for passage in texts if readable else ():
            if passage not in self.read and len(pages_of([*self.read, passage])) <= self.most_pages:
                self.read.append(passage)
                new.append(passage)
        self.steps.append(Step("pick", node.title, read=pages_of(new)))
        self.visits.append(Visit(visit.node, visit.after, readable))
        return readable

    def coverage(self, language: Language) -> float:
        """How much of the question, by the rarity of its terms, stands in what was read."""
        found = set(terms([" ".join(passage.text for passage in self.read)], language)[0])
        return _share(found & self.rarity.keys(), set(self.rarity), self.rarity)


class ForestScout:
    def __init__(self, forest: Forest, locator: Locator) -> None:
        self.weights = Weights()
        self._forest = forest
        self._locator = locator
        self._terms = partial(terms, language=forest.language)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """The text of the nodes that it picks, up to `count` pages."""
        return self.hunt(text, document, count, meter, UNGUIDED).read

    def hunt(self, text: str, document: str | None, count: int, meter: Meter, guidance: Guidance) -> Hunt:
        """It sniffs only once it has read its best entries, and only for phrases that those do not have."""
        scope = self._forest.scope(document)
        with meter.timing():
            hunt = Hunt(rarities(self._forest, text), count)
            # What answered this very question is all that it needs. A like question's trail more often misleads it.
            for visit in guidance.route(None, count):
                if not hunt.full and scope.id <= visit.node <= scope.last:
                    hunt.pick(self._forest, visit)
            if hunt.read:
                return hunt
        located = self._locator.locate(text, scope, ENTRIES, meter)
        with meter.timing():
            hunt.steps.append(Step("locate", text))
            worth = {node.id: self.weights.entry * strength**self.weights.sharpness for node, strength in located}
            for number, share in named_documents(self._forest, text, scope, hunt.rarity).items():
                worth[number] = worth.get(number, 0.0) + share
            self._walk(worth, scope, hunt, guidance, min(BEFORE_SNIFFING, count // 2))
            if not hunt.full:
                for number, share in self._sniffed(text, scope, hunt).items():
                    worth[number] = 1 - (1 - min(1.0, worth.get(number, 0.0))) * (1 - self.weights.phrase * share)
                self._walk(worth, scope, hunt, guidance, count)
            return hunt

    def _walk(self, worth: dict[int, float], scope: Passport, hunt: Hunt, guidance: Guidance, pages: int) -> None:
        rarity, weights = hunt.rarity, self.weights
        frontier: list[_Lead] = []

        def push(value: float, node: int, wanted: frozenset[str], after: int | None, entry: bool = False) -> None:
            rank = value * guidance.warmth(node) * weights.dead_end ** guidance.dead_ends.get(node, 0)
            heapq.heappush(frontier, _Lead(-rank, node, entry, value, wanted, after))

        for number, value in worth.items():
            push(value, number, frozenset(rarity), None, entry=True)
        picked = {visit.node: visit.read for visit in hunt.visits}
        visited: set[int] = set()
        explained: set[str] = set()
        while frontier and len(pages_of(hunt.read)) < pages:
            lead = heapq.heappop(frontier)
            node = self._forest.node(lead.node)
            if node.id in visited or not node.document:
                continue
            called, told = map(set, self._terms([f"{node.title} {node.aliases}", node.summary]))
            if lead.entry and explained:
                novelty = _share((called | told) - explained, called | told, rarity)
                push(lead.value * (weights.repeat + (1 - weights.repeat) * novelty), node.id, lead.wanted, None)
                continue
            visited.add(node.id)
            passes_on = min(1.0, lead.value)
            if picked[node.id] if node.id in picked else hunt.pick(self._forest, Visit(node.id, lead.after)):
                explained |= called
            else:
                passes_on *= weights.index
            # What this node is called has been found. The rest of the question says where to go next.
            wanted = lead.wanted - called
            for target, share in self._ways_on(node, scope, {term: rarity[term] for term in wanted}, guidance).items():
                # Being both linked to and located is better evidence than either.
                value = 1 - (1 - passes_on * share) * (1 - weights.repeat * min(1.0, worth.get(target, 0.0)))
                push(value, target, wanted, node.id)

    def _ways_on(
        self, node: Passport, scope: Passport, wanted: dict[str, float], guidance: Guidance
    ) -> dict[int, float]:
        """The share of its worth that a node passes to each neighbour."""
        forest, weights = self._forest, self.weights
        outbound, inbound = guidance.links(forest, node, scope), guidance.links(forest, node, scope, inbound=True)
        usual = 3 + HUB_SHARE * (forest.node(0).last + 1)
        # A link to what everything links to says little, and so does one among very many.
        forwards = (
            (link, link.target, _crowding(len(outbound), forest.count_links(link.target) / usual)) for link in outbound
        )
        backwards = ((link, link.source, weights.backwards * _crowding(len(inbound) ** 2, 1)) for link in inbound)
        if not (ways := list(islice(chain(forwards, backwards), MOST_LINKS))):
            return {}
        words = self._terms([f"{link.context} {(far := forest.node(to)).title} {far.summary}" for link, to, _ in ways])
        fits = [sum(wanted.get(term, 0.0) for term in sorted(set(each))) for each in words]
        confidence, best = outbound | inbound, max(fits)
        shares: dict[int, float] = {}
        for (link, target, ease), fit in zip(ways, fits, strict=True):
            promise = weights.floor + (1 - weights.floor) * (fit / best if best else 1.0)
            share = math.sqrt(confidence[link]) * (weights.shortcut if link.kind == "shortcut" else ease * promise)
            shares[target] = max(shares.get(target, 0.0), share)
        return shares

    def _sniffed(self, text: str, scope: Passport, hunt: Hunt) -> dict[int, float]:
        """Nodes whose bodies have a rare phrase of the question, which their passports may well lack."""
        words, meaningful = re.findall(r"[^\W_]+", text.lower()), set(self._forest.search_words(text))
        read = " ".join(re.findall(r"[^\W_]+", " ".join(passage.text for passage in hunt.read).lower()))
        pairs = {
            pair: math.fsum(hunt.rarity.get(term, 0.0) for term in self._terms([" ".join(pair)])[0])
            for pair in pairwise(words)
            if meaningful.issuperset(pair) and " ".join(pair).removesuffix("s") not in read
        }
        worth: dict[int, float] = {}
        for first, second in sorted(pairs, key=lambda pair: -pairs[pair])[:PHRASES]:
            hunt.steps.append(Step("sniff", f"{first} {second.removesuffix('s')}"))
            found = self._forest.containing(hunt.steps[-1].argument, scope, RARE + 1)
            for node, *_ in found if len(found) <= RARE else ():
                worth[node.id] = min(1.0, worth.get(node.id, 0.0) + 1 / math.sqrt(len(found)))
        return worth


def _crowding(ways: int, rivals: float) -> float:
    return float(ways**-0.1 * max(1.0, rivals) ** -0.5)


def _share(part: set[str], whole: set[str], rarity: dict[str, float]) -> float:
    some, total = (math.fsum(rarity.get(term, 0.0) for term in terms) for terms in (part, whole))
    return some / total if total else 1.0
