"""An inverted index: for each term, the texts that have it, and what it adds to the BM25 score of each."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trailbench.text.languages import Language, has_compounds

Scores = NDArray[np.float64]
Rows = NDArray[np.int32]

# A shorter run of letters stands inside other words by chance.
SHORTEST_PART = 4


class InvertedIndex:
    def __init__(self, index: Any, language: Language) -> None:
        self._index = index
        self._language = language
        self.size: int = index.scores["num_docs"]

    @classmethod
    def of(cls, texts: Iterable[list[str]], language: Language) -> Self:
        """Index the terms of each text. They are held as packed numbers, or a large corpus would take gigabytes."""
        import bm25s
        from bm25s.tokenization import Tokenized

        vocabulary: defaultdict[str, int] = defaultdict(lambda: len(vocabulary))
        # bm25s cannot index an empty vocabulary, and no query holds this term.
        numbered = [array("i", map(vocabulary.__getitem__, words or ["-"])) for words in texts]
        index = bm25s.BM25(csc_backend="scipy")
        index.index(Tokenized(numbered or [array("i", [vocabulary["-"]])], dict(vocabulary)), show_progress=False)
        return cls(index, language)

    @classmethod
    def load(cls, folder: Path, language: Language) -> Self:
        import bm25s

        return cls(bm25s.BM25.load(folder, show_progress=False), language)

    def save(self, folder: Path) -> None:
        self._index.save(folder, show_progress=False)

    def scores(self, asked: Iterable[str]) -> Scores:
        """Return the BM25 score of each text for these terms."""
        scores = np.zeros(self.size)
        for rows, weights in map(self.postings, asked):
            scores[rows] += weights
        return scores

    def postings(self, term: str) -> tuple[Rows, NDArray[np.float32]]:
        """Return the texts that have a term, in order, and what it adds to the score of each.

        In German and Dutch a word also meets the compounds that it begins or ends, and a compound meets its parts.
        Such a match counts by the share of the longer word that the two have in common.
        """
        if not has_compounds(self._language) or not term.isalpha() or len(term) < SHORTEST_PART:
            return self._exact(term)
        best = np.zeros(self.size, np.float32)
        for other in {term, *self._compounds_with(term), *_parts_of(term)}:
            rows, weights = self._exact(other)
            share = min(len(term), len(other)) / max(len(term), len(other))
            best[rows] = np.maximum(best[rows], share * weights)
        rows = np.flatnonzero(best).astype(np.int32)
        return rows, best[rows]

    def _exact(self, term: str) -> tuple[Rows, NDArray[np.float32]]:
        number = self._index.vocab_dict.get(term)
        matrix = self._index.scores
        stretch = slice(0, 0) if number is None else slice(*matrix["indptr"][number : number + 2])
        return matrix["indices"][stretch], matrix["data"][stretch]

    def _compounds_with(self, part: str) -> list[str]:
        beginning = _starting_with(self._forwards, part)
        ending = [word[::-1] for word in _starting_with(self._backwards, part[::-1])]
        return [word for word in beginning + ending if len(word) - len(part) >= SHORTEST_PART - 1]

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(filter(str.isalpha, self._index.vocab_dict))

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(word[::-1] for word in self._forwards)


def _starting_with(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "\U0010ffff")]


def _parts_of(compound: str) -> list[str]:
    """Return every beginning and end of a word that is long enough to be a word itself."""
    lengths = range(SHORTEST_PART, len(compound) - SHORTEST_PART + 2)
    return [part for length in lengths for part in (compound[:length], compound[-length:])]
