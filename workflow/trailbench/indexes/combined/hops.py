"""Following bridges from the best pages, for questions whose evidence lies a step beyond their words."""

from dataclasses import dataclass

import numpy as np

from trailbench.indexes.combined.bridges import Bridge, Bridges
from trailbench.indexes.combined.numbering import CorpusNumbering
from trailbench.indexes.combined.weights import HopWeights, softmax, weighed
from trailbench.indexes.combined.words import QuestionTerms
from trailbench.indexes.search.postings import Scores

# Bridges are followed from this many pages.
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
    """How a page was reached: from which page, by which bridge, and with which terms still unanswered."""

    start: int
    bridge: Bridge
    unanswered: list[str]


class Hopping:
    """One question's hops, within the pages of its scope."""

    def __init__(
        self, bridges: Bridges, numbering: CorpusNumbering, words: QuestionTerms, vectors: Scores, scope: range
    ) -> None:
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
            not_followed = [page for page in chances if page not in followed]
            start = max(not_followed, key=chances.__getitem__)
            followed.add(start)
            wanted = reached[start].unanswered if start in reached else self.asked
            steps = self.steps(start, wanted)
            if not steps.pages:
                continue
            # The last choice, whose log odds are 0, is to need no further page.
            log_odds = np.append(weighed(steps.signals, weights), 0.0)
            shares = softmax(log_odds)[:-1]
            passed_on = dict.fromkeys(steps.pages, 0.0)
            best_bridge = {}
            # Shares rise, so the bridge that is kept for a page is its best.
            for step in np.argsort(shares, kind="stable"):
                page = steps.pages[step]
                passed_on[page] += chances[start] * shares[step]
                best_bridge[page] = steps.bridges[step]
            for page, chance in passed_on.items():
                if page not in followed and chance > chances.get(page, 0.0):
                    chances[page] = chance
                    reached[page] = Hop(start, best_bridge[page], steps.unanswered)
        return reached

    def steps(self, start: int, wanted: list[str]) -> Steps:
        """Return the steps from a page, given the terms that no earlier page has answered."""
        words = self._words
        unanswered = [term for term in wanted if not _has(words.terms[term].pages, start)]
        matches = words.on_pages(unanswered)
        pages = []
        bridges = []
        for bridge in self._bridges.of(start):
            ends = slice(bridge.pages.start, bridge.pages.stop)
            best_end = int(np.argmax(matches[ends] + self._vectors[ends]))
            page = bridge.pages[best_end]
            if page != start and page in self._scope:
                pages.append(page)
                bridges.append(bridge)

        question_terms = set(words.in_order)
        context_rarities = [words.rarity_of(bridge.context - bridge.label_terms) for bridge in bridges]
        document_of = self._numbering.document_of_page
        signals = {
            "link": np.array([bridge.kind == "link" for bridge in bridges], float),
            "backlink": np.array([bridge.kind == "backlink" for bridge in bridges], float),
            "name": np.array([bridge.kind == "name" for bridge in bridges], float),
            "fan_out": np.log(np.array([bridge.fan_out for bridge in bridges], float)),
            "asked": np.array([bridge.label_terms <= question_terms for bridge in bridges], float),
            "context": np.array(context_rarities, float) / words.scale,
            "same_document": (document_of[pages] == document_of[start]).astype(float),
            "unanswered": np.full(len(pages), words.rarity_of(set(unanswered)) / words.total_rarity),
            "words": matches[pages],
            "vectors": self._vectors[pages],
        }
        return Steps(pages, bridges, signals, unanswered)


def _has(ordered: np.ndarray, number: int) -> bool:
    """Say whether a sorted array has the number."""
    return bool(np.searchsorted(ordered, number, "right") > np.searchsorted(ordered, number))
