"""What each signal of the combined search is worth, in natural log odds for one unit of it.

`benchmarks/search_weights.py` fits these by maximum likelihood. docs/systems.md has the steps of the search.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from trailbench.indexes.search.postings import Scores


@dataclass(frozen=True)
class PageWeights:
    """The weights that give the odds that a page is evidence for the question."""

    words: float = 1.1
    """BM25 on the page, with each term weighed by its rarity in the page's document."""
    coverage: float = 2.57
    """The square of the share of the question that one chunk has."""
    vectors: float = 0.83
    """The best chunk's cosine, in standard deviations above that of the chunks in scope."""
    topic: float = 1.57
    """The question's terms are commoner in the document than in the corpus."""
    name: float = 1.92
    """The question has a name that singles the document out."""
    year: float = 1.8
    """The question's year is the document's own."""
    phrases: float = 1.99
    """Neighbouring terms of the question are neighbours on the page."""
    titles: float = 2.46
    """The question has the title of a section over the page."""
    tables: float = 0.92
    """The share of the page that is rows of figures, which words and vectors both underrate."""
    tables_for_figures: float = 3.85
    """That share counts again if the question has a figure."""
    contents: float = -1.49
    """The page is a table of contents."""
    pointers: float = 2.96
    """The question names the page, or a figure or table on it."""
    reranker: float = 0.45
    """The cross-encoder's log odds, as far as it finds the page's best chunk relevant at all."""


@dataclass(frozen=True)
class HopWeights:
    """The weights that give the odds that a bridge's far page is needed next, against no further page being needed."""

    link: float = -1.48
    backlink: float = -5.34
    name: float = -3.55
    fan_out: float = -1.2
    """The log of the number of pages that such a bridge leads to."""
    same_document: float = -1.28
    asked: float = -1.82
    """The question itself has the name or the title, so that it is no discovery."""
    context: float = 0.41
    """The question's terms occur around the link or the name."""
    unanswered: float = 1.5
    """The share of the question that the page before does not have."""
    words: float = 1.6
    """The next page has that rest of the question."""
    vectors: float = 0.21


def weighed(signals: Mapping[str, Scores], weights: PageWeights | HopWeights) -> Scores:
    """Return the sum of the signals, each multiplied by the weight of its name."""
    return np.asarray(sum(getattr(weights, name) * values for name, values in signals.items()))


def softmax(log_odds: Scores) -> Scores:
    """Return the chance of each of several choices, given their log odds."""
    odds = np.exp(log_odds - log_odds.max())
    return np.asarray(odds / odds.sum())
