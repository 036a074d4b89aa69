"""What a question says of a document: its name and its year. Each counts as far as it singles documents out."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trailbench.indexes.combined.numbering import CorpusNumbering
from trailbench.indexes.combined.words import QuestionTerms
from trailbench.indexes.search.postings import InvertedIndex, Scores
from trailbench.text.figures import year_pattern
from trailbench.text.languages import Language
from trailbench.text.terms import terms

# The chunks in which a document says what it is. The words of its file's name count as being in all of them.
COVER_CHUNKS = 4
# A name of this strength is taken to ask for a document of its own.
CLEAR_NAME = 0.5
# A document must name a year this many times before it is half sure that the year is its own.
YEAR_MENTIONS = 3
# A word with a capital that does not start a sentence, such as "Acme" or "eBay".
_CAPITALISED = re.compile(r"(?<!^)(?<![.?!] )\b\w*[A-ZÀ-Þ]\w*")
# A year in full, or the two digits of "FY22" or "FY 22".
_YEAR = year_pattern(r"(?<=FY)\d\d", r"(?<=FY )\d\d")


@dataclass(frozen=True)
class Name:
    """A word of the question with a capital, which some documents have on their covers."""

    term: str
    position: int
    documents: NDArray[np.bool_]
    strength: float
    """This is 1 if few documents have the word on their covers and no others use it, and falls to 0 as they do."""


def names_in(text: str, words: QuestionTerms, numbering: CorpusNumbering, language: Language) -> list[Name]:
    """Return the names of documents that the question may hold, in its order."""
    capitalised = list(_CAPITALISED.finditer(text))
    terms_by_word = terms([word.group() for word in capitalised], language)
    names: dict[str, Name] = {}
    for word, word_terms in zip(capitalised, terms_by_word, strict=True):
        for term in word_terms:
            if term in names or term.isdigit() or term not in words.terms:
                continue
            chunks = words.terms[term].chunks
            cover_starts = numbering.first_chunk_of_document[:-1]
            cover_ends = cover_starts + np.minimum(numbering.chunk_counts, COVER_CHUNKS)
            on_cover = np.searchsorted(chunks, cover_ends) > np.searchsorted(chunks, cover_starts)
            share_in_named_documents = words.terms[term].counts[on_cover].sum() / len(chunks)
            strength = float(share_in_named_documents**2 * (1 - on_cover.mean()))
            names[term] = Name(term, word.start(), on_cover, strength)
    return list(names.values())


def named_pages(names: list[Name], words: QuestionTerms, numbering: CorpusNumbering) -> Scores:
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
    for name in sorted(names, key=lambda name: name.documents.sum()):
        if name.strength < CLEAR_NAME:
            continue
        shares_a_document = any((name.documents & kept.documents).any() for kept in distinct)
        if not shares_a_document:
            distinct.append(name)
    return sorted(distinct, key=lambda name: name.position)


class Years:
    """Scores how well documents fit a year. A document fits best the year that most of its chunks mention."""

    def __init__(self, index: InvertedIndex, numbering: CorpusNumbering) -> None:
        self._index = index
        self._numbering = numbering

    def fit(self, text: str, distinct: list[Name]) -> Scores:
        """Say how well each document fits the question's latest year, or the year that follows its own name."""
        scores = self._fit_latest(text)
        if len(distinct) <= 1:
            return scores
        ends = [name.position for name in distinct[1:]] + [len(text)]
        for name, end in zip(distinct, ends, strict=True):
            after_name = text[name.position : end]
            if _YEAR.search(after_name):
                scores = np.where(name.documents, self._fit_latest(after_name), scores)
        return scores

    def _fit_latest(self, text: str) -> Scores:
        """Score each document for the latest year in the text, from 0 to 1."""
        years = [int(year if len(year) == 4 else f"20{year}") for year in _YEAR.findall(text)]
        if not years:
            return np.zeros(len(self._numbering.documents))
        share = self._mentions(max(years)) / (self._most_mentions + YEAR_MENTIONS)
        return np.asarray(share**3)

    @cached_property
    def _most_mentions(self) -> Scores:
        """Return, for each document, how many of its chunks have its commonest year."""
        most = np.zeros(len(self._numbering.documents))
        for year in range(1900, 2100):
            most = np.maximum(most, self._mentions(year))
        return most

    def _mentions(self, year: int) -> NDArray[np.intp]:
        """Return, for each document, how many of its chunks have the year."""
        return self._numbering.count_by_document(self._index.rows_with(str(year)))
