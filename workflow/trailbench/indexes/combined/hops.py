"""Following bridges from the best pages, for questions whose evidence lies a step beyond their words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from trailbench.indexes.combined.bridges import Bridge, Bridges
from trailbench.indexes.combined.numbering import Numbering
from trailbench.indexes.combined.weights import HopWeights, softmax, weighed
from trailbench.indexes.combined.words import Words
from trailbench.indexes.search.postings import Scores

STARTS = 5


@dataclass(frozen=True)
class Steps:
    """The steps that can be taken from one page: the page that each reaches, its bridge, and its signals."""

    pages: list[int]
    bridges: list[Bridge]
    signals: dict[str, Scores]
    unanswered: list[str]


@dataclass(frozen=True)
class Hop:
    start: int
    bridge: Bridge
    unanswered: list[str]


class Hopping:
    """One question's hops, within the pages of its scope."""

    def __init__(self, bridges: Bridges, numbering: Numbering, words: Words, vectors: Scores, scope: range) -> None:
        self._bridges = bridges
        self._numbering = numbering
        self._words = words
        self._vectors = vectors
        self._scope = scope
        self.asked = list(words.terms)

    def follow(self, chances: dict[int, float], weights: HopWeights) -> dict[int, Hop]:
        """Let the likeliest pages pass on some of their chance, one after another. Return how pages were reached."""
        reached: dict[int, Hop] = {}
        followed: set[int] = set()
        while len(followed) < min(STARTS, len(chances)):
            start = max((page for page in chances if page not in followed), key=chances.__getitem__)
            followed.add(start)
            steps = self.steps(start, reached[start].unanswered if start in reached else self.asked)
            if not steps.pages:
                continue
            # The last choice, whose log odds are 0, is to need no further page.
            shares = softmax(np.append(weighed(steps.signals, weights), 0.0))[:-1]
            passed_on = dict.fromkeys(steps.pages, 0.0)
            best_bridge = {}
            for place in np.argsort(shares, kind="stable"):
                passed_on[steps.pages[place]] += chances[start] * shares[place]
                best_bridge[steps.pages[place]] = steps.bridges[place]
            for page, chance in passed_on.items():
                if page not in followed and chance > chances.get(page, 0.0):
                    chances[page] = chance
                    reached[page] = Hop(start, best_bridge[page], steps.unanswered)
        return reached

    def steps(self, start: int, wanted: list[str]) -> Steps:
        """Return the steps from a page, given the terms that no earlier page has answered."""
        words, document_of = self._words, self._numbering.document_of_page
        unanswered = [term for term in wanted if not _has(words.terms[term].pages, start)]
        matches = words.on_pages(unanswered)
        pages, bridges = [], []
        for bridge in self._bridges.of(start):
            ends = slice(bridge.pages.start, bridge.pages.stop)
            page = bridge.pages[int(np.argmax(matches[ends] + self._vectors[ends]))]
            if page != start and page in self._scope:
                pages.append(page)
                bridges.append(bridge)

        def of_bridges(signal: Callable[[Bridge], float]) -> Scores:
            return np.array(list(map(signal, bridges)), float)

        signals = {
            "link": of_bridges(lambda bridge: bridge.kind == "link"),
            "backlink": of_bridges(lambda bridge: bridge.kind == "backlink"),
            "name": of_bridges(lambda bridge: bridge.kind == "name"),
            "rivals": np.log(of_bridges(lambda bridge: bridge.rivals)),
            "asked": of_bridges(lambda bridge: bridge.label_terms <= set(words.in_order)),
            "context": of_bridges(lambda bridge: words.rarity_of(bridge.context - bridge.label_terms)) / words.scale,
            "same_document": (document_of[pages] == document_of[start]).astype(float),
            "unanswered": np.full(len(pages), words.rarity_of(set(unanswered)) / words.total_rarity),
            "words": matches[pages],
            "vectors": self._vectors[pages],
        }
        return Steps(pages, bridges, signals, unanswered)


def _has(ordered: np.ndarray, number: int) -> bool:
    return bool(np.searchsorted(ordered, number, "right") > np.searchsorted(ordered, number))
