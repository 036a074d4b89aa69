"""Heat, evaporation, shortcuts, promotion and pruning. All follow from the list of past hunts and the day."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.naming import word_rarity
from trailbench.indexes.forest.trails.guidance import HOT, PROMOTED, UNCERTAIN, Guidance, Path, Visit
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.records.forests import Passport
from trailbench.records.trails import Stop, Trail, TrailKind
from trailbench.text.folding import fold

# A successful hunt adds this much heat to each of its nodes. Heat halves in so many days, and is dropped below a floor.
DEPOSIT = 0.1
HALF_LIFE = 30.0
DROPPED = 0.01
LIFETIME = HALF_LIFE * math.log2(DEPOSIT / DROPPED)
"""The days that one deposit lasts."""
# A hunt of this many hops earns a shortcut.
LONG_HUNT = 4
# Two questions are similar from this cosine up.
SIMILAR = 0.25


def stops_of(forest: Forest, visits: Sequence[Visit]) -> list[Stop]:
    """Return the stops to store for a hunt: one for each document or section, where it was first visited."""
    read = {visit.node for visit in visits if visit.read}
    stops: list[Stop] = []
    stop_of_node: dict[int | None, int] = {}
    for visit in visits:
        node = forest.node(visit.node)
        if visit.node in stop_of_node or not node.document:
            continue
        after = stop_of_node.get(visit.after)
        stop_of_node[visit.node] = len(stops)
        stops.append(Stop(node.document, node.start, node.title, after, visit.node in read))
    return stops


def marked_visits(forest: Forest, visits: Sequence[Visit], pages: Sequence[Page]) -> list[Visit]:
    """Return visits to only the nodes that hold these pages, in the order of the hunt, each after the one before.

    For a page that the hunt did not read, the node that has most of the page is taken, and comes last.
    """
    read = [forest.node(visit.node) for visit in visits if visit.read]
    short = [node for node in read if node.end - node.start < LARGEST_LEAF]
    positions: dict[int, int] = {}
    for page in pages:
        holders = forest.holding(page)
        position = _first_over(short, holders)
        if position is not None:
            positions.setdefault(short[position].id, position)
        elif holders:
            positions.setdefault(holders[0], len(short))
    kept = sorted(positions, key=positions.__getitem__)
    # Where the hunt entered is no evidence, but a shortcut begins there.
    if kept and visits and visits[0].node not in kept:
        kept.insert(0, visits[0].node)
    return [replace(visit, read=visit.node in positions) for visit in in_a_line(kept)]


def _first_over(nodes: list[Passport], numbers: list[int]) -> int | None:
    """Return the position of the first node that is one of the numbered nodes, or lies above one."""
    for position, node in enumerate(nodes):
        if any(node.id <= number <= node.last for number in numbers):
            return position
    return None


def in_a_line(nodes: Sequence[int]) -> list[Visit]:
    """Return visits to these nodes, in which each node is reached from the one before it."""
    return [Visit(number, before) for before, number in zip([None, *nodes], nodes, strict=False)]


@dataclass(frozen=True)
class _Memory:
    """A stored trail, with its question's words, and its path and shortcut in the forest at hand."""

    trail: Trail
    words: tuple[str, ...]
    path: Path
    shortcut: tuple[int, int] | None


class Trails:
    """The past hunts over one forest, from which each new hunt gets its guidance."""

    def __init__(self, forest: Forest, kind: TrailKind) -> None:
        self._forest = forest
        self._kind = kind
        self._memories: list[_Memory] = []

    def add(self, trail: Trail) -> None:
        """Remember a trail. Stops that the forest no longer has are passed over."""
        nodes = [self._forest.at(stop.document, stop.page, stop.title) for stop in trail.stops]
        visits = []
        for node, stop in zip(nodes, trail.stops, strict=True):
            if node is not None:
                after = None if stop.after is None else nodes[stop.after]
                visits.append(Visit(node, after, stop.read))
        if visits:
            shortcut = self._shortcut(visits) if trail.hops >= LONG_HUNT else None
            self._memories.append(_Memory(trail, _words(trail.question), Path(trail.name, visits), shortcut))

    def guidance(self, query: Query, day: float) -> Guidance:
        """Return what the trails say to this question on this day. Global trails say the same to every question."""
        memories = sorted(self._memories, key=lambda memory: memory.trail.day)
        if self._kind == "global":
            successes = [memory for memory in memories if memory.trail.success]
            heat, shortcuts = _replay(successes, day)
            prunes = bool(successes) and day - successes[0].trail.day >= LIFETIME
            return Guidance(heat, shortcuts, prunes, sources=[memory.path for memory in successes])
        recent = [memory for memory in memories if day - memory.trail.day < LIFETIME]
        return self._conditioned(recent, query, day)

    def _conditioned(self, memories: list[_Memory], query: Query, day: float) -> Guidance:
        """Return guidance from the hunts for this very question, and routes from those for similar ones."""
        words = _words(query.text)
        same = [memory for memory in memories if memory.words == words and memory.trail.document == query.document]
        # Likeness of wording does not say that two questions are about the same things. So another question's trail
        # warms nothing, and counts only from a node that this hunt reaches by itself.
        heat, shortcuts = _replay([memory for memory in same if memory.trail.success], day)
        last_succeeded = bool(same) and same[-1].trail.success
        similar = self._similar_paths(memories, words)
        return Guidance(
            heat,
            shortcuts,
            own_trail=same[-1].path if last_succeeded else None,
            similar=similar,
            dead_ends=_dead_ends(same),
            sources=similar,
        )

    def _similar_paths(self, memories: list[_Memory], words: tuple[str, ...]) -> list[Path]:
        """Return the successful trails of questions like these words: the most alike first, and then the latest."""
        likeness = {memory.words: self._likeness(words, memory.words) for memory in memories}
        alike = [memory for memory in memories if memory.trail.success and likeness[memory.words] >= SIMILAR]
        alike.sort(key=lambda memory: (-likeness[memory.words], -memory.trail.day))
        return [memory.path for memory in alike]

    def _likeness(self, first: Sequence[str], second: Sequence[str]) -> float:
        """Return the cosine of two questions, with words weighed by how few passports have them."""
        weights = {word: word_rarity(self._forest, word) ** 2 for word in {*first, *second}}
        shared_weight = math.fsum(weights[word] for word in set(first) & set(second))
        if not shared_weight:
            return 0.0
        first_weight = math.fsum(weights[word] for word in set(first))
        second_weight = math.fsum(weights[word] for word in set(second))
        return shared_weight / math.sqrt(first_weight * second_weight)

    def _shortcut(self, visits: list[Visit]) -> tuple[int, int] | None:
        """Return the hunt's first node and the last that it read before it turned back, unless a link joins them."""
        start = visits[0].node
        end = None
        for previous, visit in pairwise(visits):
            if visit.after != previous.node:
                break
            if visit.read:
                end = visit.node
        if end is None:
            return None
        links = self._forest.links(self._forest.node(start), self._forest.node(0))
        if any(link.target == end for link in links):
            return None
        return start, end


def _dead_ends(memories: list[_Memory]) -> Counter[int]:
    """Count how often each node is in the second half of a hunt that failed."""
    counts: Counter[int] = Counter()
    for memory in memories:
        if not memory.trail.success:
            visits = memory.path.visits
            counts.update(visit.node for visit in visits[len(visits) // 2 :])
    return counts


def _words(question: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(question)))


def _replay(memories: list[_Memory], today: float) -> tuple[dict[int, float], dict[tuple[int, int], float]]:
    """Return each node's heat, and each shortcut's confidence, after these hunts."""
    deposits: dict[int, tuple[float, float]] = {}
    shortcuts: dict[tuple[int, int], float] = {}

    def heat(node: int, day: float) -> float:
        amount, deposit_day = deposits.get(node, (0.0, day))
        left = amount * math.pow(0.5, max(0.0, day - deposit_day) / HALF_LIFE)
        return left if left >= DROPPED else 0.0

    def promote_and_prune(day: float) -> None:
        for ends in list(shortcuts):
            warmth = [heat(end, day) for end in ends]
            if min(warmth) >= HOT:
                shortcuts[ends] = PROMOTED
            elif not any(warmth):
                del shortcuts[ends]

    for memory in memories:
        day = memory.trail.day
        promote_and_prune(day)
        for visit in memory.path.visits:
            deposits[visit.node] = min(1.0, heat(visit.node, day) + DEPOSIT), day
        if memory.shortcut:
            shortcuts.setdefault(memory.shortcut, UNCERTAIN)
    if memories:
        promote_and_prune(memories[-1].trail.day)
    promote_and_prune(today)
    heats = {node: heat(node, today) for node in deposits}
    return {node: amount for node, amount in heats.items() if amount}, shortcuts
