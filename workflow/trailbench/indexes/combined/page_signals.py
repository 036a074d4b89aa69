"""The signals that need a page's text or its document's tree, and so are worked out only for the best pages."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.combined.numbering import CorpusNumbering
from trailbench.indexes.combined.words import QuestionTerms
from trailbench.indexes.search.postings import Scores
from trailbench.indexes.search.signals import is_contents, is_pointed_to, table_share
from trailbench.indexes.tree.store import Trees
from trailbench.records.trees import walk
from trailbench.text.terms import terms, word_terms

PAGES_IN_MEMORY = 4096


@dataclass(frozen=True)
class _Section:
    """The terms of a section's title, and the section's length in pages."""

    title: set[str]
    pages: int


@dataclass(frozen=True)
class _PageFacts:
    """What the signals need to know of a page, whatever the question."""

    text: str
    table_share: float
    is_contents: bool
    terms: str
    """The page's terms in order, each between two line breaks."""
    sections: list[_Section]


class PageSignals:
    """Works out the signals of candidate pages, and remembers the pages that it has read."""

    def __init__(self, library: Library, trees: Trees, numbering: CorpusNumbering) -> None:
        self._library = library
        self._trees = trees
        self._numbering = numbering
        self._facts = lru_cache(PAGES_IN_MEMORY)(self._read)

    def of(self, pages: list[int], text: str, words: QuestionTerms) -> dict[str, Scores]:
        """Return each signal's values for these pages, under the name of its weight."""
        facts = [self._facts(page) for page in pages]
        tables = np.array([page_facts.table_share for page_facts in facts])
        asks_for_figures = re.search(r"\d", text)
        pointed_to = [
            is_pointed_to(text, self._numbering.page(page).page, page_facts.text)
            for page, page_facts in zip(pages, facts, strict=True)
        ]
        return {
            "phrases": _phrases(facts, words),
            "titles": np.array([self._title(page, words) for page in pages]),
            "tables": tables,
            "tables_for_figures": tables if asks_for_figures else np.zeros(len(pages)),
            "contents": np.array([page_facts.is_contents for page_facts in facts], float),
            "pointers": np.array(pointed_to, float),
        }

    def _title(self, page: int, words: QuestionTerms) -> float:
        """Score the best title over the page: the more of it is asked, and the shorter its section, the better."""
        document = self._numbering.document_of_page[page]
        best = 0.0
        for section in self._facts(page).sections:
            shared = sorted(section.title & words.terms.keys())
            rarity = sum(words.terms[term].rarity_within[document] for term in shared)
            best = max(best, rarity * len(shared) / len(section.title) / math.sqrt(section.pages))
        return best / words.scale

    def _read(self, number: int) -> _PageFacts:
        """Read a page, and the titles of the author's sections that it lies in."""
        page = self._numbering.page(number)
        text = self._library.passage(page).text
        nodes = walk(self._trees.of(page.document).nodes)
        over_page = [node for node in nodes if node.start <= page.page <= node.end and not node.generated]
        on_page = word_terms(text, self._library.language)
        titles = terms([node.title for node in over_page], self._library.language)
        sections = [_Section(set(title), node.span) for node, title in zip(over_page, titles, strict=True) if title]
        term_lines = "\n".join(["", *on_page, ""])
        return _PageFacts(text, table_share(text), is_contents(text), term_lines, sections)


def _phrases(facts: list[_PageFacts], words: QuestionTerms) -> Scores:
    """Score the question's pairs of neighbouring terms that a page has, each by how few of these pages have it."""
    scores = np.zeros(len(facts))
    for first, second in dict.fromkeys(pairwise(words.in_order)):
        if first in words.terms and second in words.terms:
            phrase = f"\n{first}\n{second}\n"
            has_phrase = np.array([phrase in page_facts.terms for page_facts in facts], bool)
            scores[has_phrase] += math.log(1 + len(facts) / max(has_phrase.sum(), 1))
    return scores / words.scale
