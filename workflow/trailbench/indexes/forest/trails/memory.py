"""Heat, evaporation, shortcuts, promotion and pruning. All follow from the list of past hunts and the day."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.trails.guidance import HOT, PROMOTED, UNCERTAIN, Guidance, Path, Visit
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.records.trails import Stop, Trail, TrailKind
from trailbench.text.folding import fold

DEPOSIT = 0.1
HALF_LIFE = 30.0
DROPPED = 0.01
LIFETIME = HALF_LIFE * math.log2(DEPOSIT / DROPPED)
"""The days that one deposit lasts."""
LONG_HUNT = 4
SIMILAR = 0.25


def stops_of(forest: Forest, visits: Sequence[Visit]) -> list[Stop]:
    """One for each node, where it was first visited."""
    order: dict[int | None, int] = {}
    stops, read = [], {visit.node for visit in visits if visit.read}
    for visit in visits:
        if visit.node not in order and (node := forest.node(visit.node)).document:
            stops.append(Stop(node.document, node.start, node.title, order.get(visit.after), visit.node in read))
            order[visit.node] = len(order)
    return stops


def marked_visits(forest: Forest, visits: Sequence[Visit], pages: Sequence[Page]) -> list[Visit]:
    """Only the nodes that hold these pages, in the order of the hunt, each after the one kept before it.

    For a page that the hunt did not read, it is the node that has most of the page.
    """
    read = [
        node for visit in visits if visit.read and (node := forest.node(visit.node)).end - node.start < LARGEST_LEAF
    ]
    places: dict[int, int] = {}
    for page in pages:
        holders = forest.holding(page)
        reading = [place for place, node in enumerate(read) if any(node.id <= each <= node.last for each in holders)]
        for number in [read[place].id for place in reading[:1]] or holders[:1]:
            places.setdefault(number, reading[0] if reading else len(read))
    kept = sorted(places, key=places.__getitem__)
    # Where it entered is no evidence, but a shortcut begins there.
    entry = [visit.node for visit in visits[:1] if kept and visit.node not in kept]
    return [replace(visit, read=visit.node in places) for visit in in_a_line([*entry, *kept])]


def in_a_line(nodes: Sequence[int]) -> list[Visit]:
    return [Visit(number, before) for before, number in zip([None, *nodes], nodes, strict=False)]


@dataclass(frozen=True)
class _Memory:
    trail: Trail
    words: tuple[str, ...]
    path: Path
    shortcut: tuple[int, int] | None


class Trails:
    def __init__(self, forest: Forest, kind: TrailKind) -> None:
        self._forest, self._kind = forest, kind
        self._memories: list[_Memory] = []

    def add(self, trail: Trail) -> None:
        """Stops that the forest no longer has are passed over."""
        nodes = [self._forest.at(stop.document, stop.page, stop.title) for stop in trail.stops]
        visits = [
            Visit(node, None if stop.after is None else nodes[stop.after], stop.read)
            for node, stop in zip(nodes, trail.stops, strict=True)
            if node is not None
        ]
        if visits:
            shortcut = self._shortcut(visits) if trail.hops >= LONG_HUNT else None
            self._memories.append(_Memory(trail, _words(trail.question), Path(trail.name, visits), shortcut))

    def guidance(self, query: Query, day: float) -> Guidance:
        memories = sorted(self._memories, key=lambda memory: memory.trail.day)
        if self._kind == "global":
            successes = [memory for memory in memories if memory.trail.success]
            heat, shortcuts = _replay(successes, day)
            prunes = bool(successes) and day - successes[0].trail.day >= LIFETIME
            return Guidance(heat, shortcuts, prunes, sources=[memory.path for memory in successes])
        return self._conditioned([memory for memory in memories if day - memory.trail.day < LIFETIME], query, day)

    def _conditioned(self, memories: list[_Memory], query: Query, day: float) -> Guidance:
        words = _words(query.text)
        same = [each for each in memories if (each.words, each.trail.document) == (words, query.document)]
        likeness = {each.words: self._likeness(words, each.words) for each in memories}
        alike = [each for each in memories if each.trail.success and likeness[each.words] >= SIMILAR]
        alike.sort(key=lambda each: (-likeness[each.words], -each.trail.day))
        # Likeness of wording does not say that two questions are about the same things. So another question's trail
        # warms nothing, and counts only from a node that this hunt reaches by itself.
        own = [each for each in same if each.trail.success]
        late = (
            visit for each in same if not each.trail.success for visit in each.path.visits[len(each.path.visits) // 2 :]
        )
        return Guidance(
            *_replay(own, day),
            own=own[-1].path if own and same[-1].trail.success else None,
            similar=[each.path for each in alike],
            dead_ends=Counter(visit.node for visit in late),
            sources=[each.path for each in alike],
        )

    def _likeness(self, first: Sequence[str], second: Sequence[str]) -> float:
        """The cosine of two questions, with words weighed by how few passports have them."""
        total = self._forest.node(0).last + 1
        weights = {word: math.log(1 + total / (1 + self._forest.frequency(word))) ** 2 for word in {*first, *second}}
        shared, one, other = (
            math.fsum(map(weights.__getitem__, words)) for words in ({*first} & {*second}, {*first}, {*second})
        )
        return shared / math.sqrt(one * other) if shared else 0.0

    def _shortcut(self, visits: list[Visit]) -> tuple[int, int] | None:
        """From the hunt's first node to the last that it read before it turned back, unless a link joins them."""
        line = [after for _, after in takewhile(lambda pair: pair[1].after == pair[0].node, pairwise(visits))]
        start, end = visits[0].node, next((visit.node for visit in reversed(line) if visit.read), None)
        links = self._forest.links(self._forest.node(start), self._forest.node(0))
        return None if end is None or any(link.target == end for link in links) else (start, end)


def _words(question: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(question)))


def _replay(memories: list[_Memory], today: float) -> tuple[dict[int, float], dict[tuple[int, int], float]]:
    """Each node's heat, and each shortcut's confidence, after these hunts."""
    deposits: dict[int, tuple[float, float]] = {}
    shortcuts: dict[tuple[int, int], float] = {}

    def heat(node: int, day: float) -> float:
        amount, then = deposits.get(node, (0.0, day))
        left = amount * math.pow(0.5, max(0.0, day - then) / HALF_LIFE)
        return left if left >= DROPPED else 0.0

    def tend(day: float) -> None:
        for ends in list(shortcuts):
            warmth = [heat(end, day) for end in ends]
            if min(warmth) >= HOT:
                shortcuts[ends] = PROMOTED
            elif not any(warmth):
                del shortcuts[ends]

    for memory in memories:
        day = memory.trail.day
        tend(day)
        for visit in memory.path.visits:
            deposits[visit.node] = min(1.0, heat(visit.node, day) + DEPOSIT), day
        if memory.shortcut:
            shortcuts.setdefault(memory.shortcut, UNCERTAIN)
    tend(memories[-1].trail.day if memories else today)
    tend(today)
    return {node: warmth for node in deposits if (warmth := heat(node, today))}, shortcuts
