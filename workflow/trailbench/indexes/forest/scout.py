"""Walking a forest by a scoring rule: enter where the question points, then follow the most promising links."""

import heapq
import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from trailbench.documents.markdown import is_index
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.naming import named_documents, rarities
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Step
from trailbench.records.documents import Passage, pages_of
from trailbench.records.forests import Link, Passport
from trailbench.text.languages import Language
from trailbench.text.terms import terms

ENTRIES = 20
# A node longer than this is a branch to look at, and no page to read.
LONGEST_PICK = 5
MOST_LINKS = 60
# This many of the question's phrases are sniffed for, once this many pages are read.
PHRASES = 6
BEFORE_SNIFFING = 4
# A phrase counts only if no more texts than this have it.
RARE = 5
# A node is a hub once this many nodes, plus this share of the forest, link to it.
HUB_LINKS = 3
HUB_SHARE = 0.01
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class WalkWeights:
    """The weights by which the scout decides which node to read next."""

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
    """The share that a link passes on when neither its words nor its target's have any of the question's."""
    shortcut: float = 1.2
    """A shortcut stands for several links. Once it is promoted, it is tried before any one of them."""
    dead_end: float = 0.6
    """What is left of a node's worth each time that the question fails with it."""


@dataclass(frozen=True, order=True)
class _Lead:
    """A node that the walk may visit next."""

    rank: float
    """The value as trails weigh it, negated so that the best lead is first on a heap."""
    node: int
    entry: bool
    value: float
    wanted: frozenset[str] = field(compare=False)
    after: int | None = field(compare=False)


class _FarEnd(NamedTuple):
    """A node at the far end of a link."""

    link: Link
    node: int
    ease: float
    """The share of worth that the link passes on, judged only by its direction and by the number of links."""


@dataclass
class Hunt:
    """Every call that the scout made, and what it read."""

    rarity: dict[str, float]
    """The rarity of each term of the question."""
    most_pages: int
    steps: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    read: list[Passage] = field(default_factory=list)

    @property
    def full(self) -> bool:
        """Say whether as many pages have been read as are allowed."""
        return len(pages_of(self.read)) >= self.most_pages

    def pick(self, forest: Forest, visit: Visit) -> bool:
        """Read as much of a node as the page limit allows. Return False if the node is a mere list of links."""
        node = forest.node(visit.node)
        texts = forest.texts(node, below=node.end - node.start < LONGEST_PICK)
        readable = not any(is_index(passage.text) for passage in texts)
        newly_read = []
        if readable:
            for passage in texts:
                if passage not in self.read and len(pages_of([*self.read, passage])) <= self.most_pages:
                    self.read.append(passage)
                    newly_read.append(passage)
        self.steps.append(Step("pick", node.title, read=pages_of(newly_read)))
        self.visits.append(Visit(visit.node, visit.after, readable))
        return readable

    def coverage(self, language: Language) -> float:
        """Return the share of the question, by the rarity of its terms, that is in what was read."""
        text = " ".join(passage.text for passage in self.read)
        read_terms = set(terms([text], language)[0])
        return _share(read_terms & self.rarity.keys(), set(self.rarity), self.rarity)


class ForestScout:
    """A searcher that walks a forest with no language model."""

    def __init__(self, forest: Forest, locator: Locator) -> None:
        self.weights = WalkWeights()
        self._forest = forest
        self._locator = locator
        self._terms = partial(terms, language=forest.language)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the text of the nodes that the scout picks, up to `count` pages."""
        return self.hunt(text, document, count, meter, UNGUIDED).read

    def hunt(self, text: str, document: str | None, count: int, meter: Meter, guidance: Guidance) -> Hunt:
        """Read up to `count` pages for a question, and return the record of the walk.

        The scout sniffs only once it has read its best entries, and only for phrases that those do not have.
        """
        scope = self._forest.scope(document)
        with meter.timing():
            hunt = Hunt(rarities(self._forest, text), count)
            # What answered this very question is all that it needs. A similar question's trail more often misleads.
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
                    worth[number] = _either(min(1.0, worth.get(number, 0.0)), self.weights.phrase * share)
                self._walk(worth, scope, hunt, guidance, count)
            return hunt

    def _walk(self, worth: dict[int, float], scope: Passport, hunt: Hunt, guidance: Guidance, pages: int) -> None:
        """Visit the most promising node, starting from the entries in `worth`, until the hunt has `pages` pages."""
        rarity = hunt.rarity
        weights = self.weights
        frontier: list[_Lead] = []

        def push(value: float, node: int, wanted: frozenset[str], after: int | None, entry: bool = False) -> None:
            rank = value * guidance.warmth(node) * weights.dead_end ** guidance.dead_ends.get(node, 0)
            heapq.heappush(frontier, _Lead(-rank, node, entry, value, wanted, after))

        for number, value in worth.items():
            push(value, number, frozenset(rarity), None, entry=True)
        was_readable = {visit.node: visit.read for visit in hunt.visits}
        visited: set[int] = set()
        read_names: set[str] = set()
        while frontier and len(pages_of(hunt.read)) < pages:
            lead = heapq.heappop(frontier)
            node = self._forest.node(lead.node)
            if node.id in visited or not node.document:
                continue
            name_terms, summary_terms = map(set, self._terms([f"{node.title} {node.aliases}", node.summary]))
            if lead.entry and read_names:
                # The entry goes back on the heap, worth less as far as it repeats the names of what was read.
                passport_terms = name_terms | summary_terms
                novelty = _share(passport_terms - read_names, passport_terms, rarity)
                push(lead.value * (weights.repeat + (1 - weights.repeat) * novelty), node.id, lead.wanted, None)
                continue

            visited.add(node.id)
            readable = was_readable.get(node.id)
            if readable is None:
                readable = hunt.pick(self._forest, Visit(node.id, lead.after))
            passes_on = min(1.0, lead.value)
            if readable:
                read_names |= name_terms
            else:
                passes_on *= weights.index

            # What this node is called has been found. The rest of the question says where to go next.
            wanted = lead.wanted - name_terms
            wanted_rarity = {term: rarity[term] for term in wanted}
            for target, share in self._neighbour_shares(node, scope, wanted_rarity, guidance).items():
                # Being both linked to and located is better evidence than either.
                located = weights.repeat * min(1.0, worth.get(target, 0.0))
                push(_either(passes_on * share, located), target, wanted, node.id)

    def _neighbour_shares(
        self, node: Passport, scope: Passport, wanted: dict[str, float], guidance: Guidance
    ) -> dict[int, float]:
        """Return the share of its worth that a node passes to each neighbour."""
        weights = self.weights
        outbound = guidance.links(self._forest, node, scope)
        inbound = guidance.links(self._forest, node, scope, inbound=True)
        neighbours = list(islice(self._neighbours(outbound, inbound), MOST_LINKS))
        if not neighbours:
            return {}
        fits = self._fits(neighbours, wanted)
        best_fit = max(fits)
        confidence = outbound | inbound
        shares: dict[int, float] = {}
        for (link, target, ease), fit in zip(neighbours, fits, strict=True):
            relative_fit = fit / best_fit if best_fit else 1.0
            promise = weights.floor + (1 - weights.floor) * relative_fit
            strength = weights.shortcut if link.kind == "shortcut" else ease * promise
            share = math.sqrt(confidence[link]) * strength
            shares[target] = max(shares.get(target, 0.0), share)
        return shares

    def _neighbours(self, outbound: Collection[Link], inbound: Collection[Link]) -> Iterator[_FarEnd]:
        """Yield the far end of each of a node's links, the outbound ones first."""
        links_of_a_hub = HUB_LINKS + HUB_SHARE * (self._forest.node(0).last + 1)
        for link in outbound:
            popularity = self._forest.count_links(link.target) / links_of_a_hub
            yield _FarEnd(link, link.target, _crowding(len(outbound), popularity))
        for link in inbound:
            yield _FarEnd(link, link.source, self.weights.backwards * _crowding(len(inbound) ** 2, 1))

    def _fits(self, neighbours: list[_FarEnd], wanted: dict[str, float]) -> list[float]:
        """Return, for each neighbour, the summed rarity of the wanted terms around its link and in its passport."""
        descriptions = []
        for neighbour in neighbours:
            passport = self._forest.node(neighbour.node)
            descriptions.append(f"{neighbour.link.context} {passport.title} {passport.summary}")
        return [
            sum(wanted.get(term, 0.0) for term in sorted(set(description_terms)))
            for description_terms in self._terms(descriptions)
        ]

    def _sniffed(self, text: str, scope: Passport, hunt: Hunt) -> dict[int, float]:
        """Score the nodes whose bodies have a rare phrase of the question, which their passports may well lack."""
        worth: dict[int, float] = {}
        for phrase in self._unread_phrases(text, hunt)[:PHRASES]:
            hunt.steps.append(Step("sniff", phrase))
            matches = self._forest.containing(phrase, scope, RARE + 1)
            if len(matches) > RARE:
                continue
            for node, _, _ in matches:
                worth[node.id] = min(1.0, worth.get(node.id, 0.0) + 1 / math.sqrt(len(matches)))
        return worth

    def _unread_phrases(self, text: str, hunt: Hunt) -> list[str]:
        """Return the question's pairs of words that the hunt has not read, rarest first and without a plural's s."""
        meaningful = set(self._forest.search_words(text))
        read_text = " ".join(passage.text for passage in hunt.read)
        read_words = " ".join(_WORD.findall(read_text.lower()))
        rarity_of: dict[str, float] = {}
        for pair in pairwise(_WORD.findall(text.lower())):
            phrase = " ".join(pair)
            if meaningful.issuperset(pair) and phrase.removesuffix("s") not in read_words:
                (phrase_terms,) = self._terms([phrase])
                rarity_of[phrase] = math.fsum(hunt.rarity.get(term, 0.0) for term in phrase_terms)
        rarest_first = sorted(rarity_of, key=lambda phrase: -rarity_of[phrase])
        return [phrase.removesuffix("s") for phrase in rarest_first]


def _either(first: float, second: float) -> float:
    """Return the chance that at least one of two independent events happens."""
    return 1 - (1 - first) * (1 - second)


def _crowding(links: int, popularity: float) -> float:
    """Discount a link that is one among very many, or that leads to what everything links to. Either says little."""
    return float(links**-0.1 * max(1.0, popularity) ** -0.5)


def _share(part: set[str], whole: set[str], rarity: dict[str, float]) -> float:
    """Return the share of the whole's rarity that the part has, or 1 if the whole has none."""
    part_rarity = math.fsum(rarity.get(term, 0.0) for term in part)
    whole_rarity = math.fsum(rarity.get(term, 0.0) for term in whole)
    return part_rarity / whole_rarity if whole_rarity else 1.0
