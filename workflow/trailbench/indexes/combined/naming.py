"""What a question says of a document: its name and its year. Each counts as far as it singles documents out."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trailbench.indexes.combined.numbering import Numbering
from trailbench.indexes.combined.words import Words
from trailbench.indexes.search.postings import InvertedIndex, Scores
from trailbench.text.figures import year_pattern
from trailbench.text.languages import Language
from trailbench.text.terms import terms

# The chunks in which a document says what it is. The words of its file's name count as standing in all of them.
COVER_CHUNKS = 4
# A name of this strength is taken to ask for a document of its own.
CLEAR_NAME = 0.5
# A document must name a year this many times before it is half sure that the year is its own.
YEAR_MENTIONS = 3
_CAPITALISED = re.compile(r"(?<!^)(?<![.?!] )\b\w*[A-ZÀ-Þ]\w*")
_YEAR = year_pattern(r"(?<=FY)\d\d", r"(?<=FY )\d\d")


@dataclass(frozen=True)
class Name:
    """A word of the question with a capital, which some documents have on their covers."""

    term: str
    position: int
    documents: NDArray[np.bool_]
    strength: float
    """It is 1 if few documents have it on their covers and the others never use it, and falls to 0 if they do."""


def names_in(text: str, words: Words, numbering: Numbering, language: Language) -> list[Name]:
    """Return the names of documents that the question may hold, in its order."""
    capitalised = list(_CAPITALISED.finditer(text))
    names: dict[str, Name] = {}
    for word, of_word in zip(capitalised, terms([each[0] for each in capitalised], language), strict=True):
        for term in of_word:
            if term in names or term.isdigit() or term not in words.terms:
                continue
            chunks, counts = words.terms[term].chunks, words.terms[term].counts
            cover_starts = numbering.first_chunk_of_document[:-1]
            cover_ends = cover_starts + np.minimum(numbering.chunk_counts, COVER_CHUNKS)
            on_cover = np.searchsorted(chunks, cover_ends) > np.searchsorted(chunks, cover_starts)
            own_share = counts[on_cover].sum() / len(chunks)
            names[term] = Name(term, word.start(), on_cover, float(own_share**2 * (1 - on_cover.mean())))
    return list(names.values())


def named_pages(names: list[Name], words: Words, numbering: Numbering) -> Scores:
    """Credit each name to every page of its documents, and to any other page that has the word."""
    scores = np.zeros(len(numbering.document_of_page))
    for name in names:
        has_name = name.documents[numbering.document_of_page]
        has_name[words.terms[name.term].pages] = True
        scores += name.strength * has_name
    return scores


def distinct_names(names: list[Name]) -> list[Name]:
    """Return the clear names that ask for different documents. A name's narrowest word stands for all of it."""
    distinct: list[Name] = []
    for name in sorted(names, key=lambda each: each.documents.sum()):
        if name.strength >= CLEAR_NAME and not any((name.documents & other.documents).any() for other in distinct):
            distinct.append(name)
    return sorted(distinct, key=lambda each: each.position)


class Years:
    """A year is a document's own as far as no other year stands in more of its chunks."""

    def __init__(self, index: InvertedIndex, numbering: Numbering) -> None:
        self._index = index
        self._numbering = numbering

    def fit(self, text: str, distinct: list[Name]) -> Scores:
        """Say how well each document fits the question's latest year, or the year that follows its own name."""
        scores = self._fit_latest(text)
        for name, following in zip(distinct, [*distinct[1:], None], strict=False):
            after_name = text[name.position : following.position if following else None]
            if len(distinct) > 1 and _YEAR.search(after_name):
                scores = np.where(name.documents, self._fit_latest(after_name), scores)
        return scores

    def _fit_latest(self, text: str) -> Scores:
        years = [int(year if len(year) == 4 else f"20{year}") for year in _YEAR.findall(text)]
        if not years:
            return np.zeros(len(self._numbering.documents))
        return np.asarray((self._mentions(max(years)) / (self._most_mentions + YEAR_MENTIONS)) ** 3)

    @cached_property
    def _most_mentions(self) -> Scores:
        most = np.zeros(len(self._numbering.documents))
        for year in range(1900, 2100):
            most = np.maximum(most, self._mentions(year))
        return most

    def _mentions(self, year: int) -> NDArray[np.intp]:
        return self._numbering.count_by_document(self._index.postings(str(year))[0])
