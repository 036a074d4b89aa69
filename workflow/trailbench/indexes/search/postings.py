"""An inverted index: for each term, the texts that have it, and what it adds to the BM25 score of each."""

import math
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trailbench.snapshots import StoredFiles
from trailbench.text.languages import Language, has_compounds

Scores = NDArray[np.float64]
Rows = NDArray[np.int32]

# A shorter run of letters stands inside other words by chance.
SHORTEST_PART = 4


class InvertedIndex:
    """An index in the form of bm25s, whose postings can be read term by term."""

    def __init__(self, vocabulary: dict[str, int], matrix: dict[str, Any], language: Language) -> None:
        """`matrix` is sparse, with a column for each term of the vocabulary."""
        self._vocabulary = vocabulary
        self._matrix = matrix
        self._language = language
        self.size: int = matrix["num_docs"]
        self._save: Callable[[Path], None] | None = None

    @classmethod
    def of(cls, texts: Iterable[list[str]], language: Language) -> Self:
        """Index the terms of each text. They are held as packed numbers, or a large corpus would take gigabytes."""
        import bm25s
        from bm25s.tokenization import Tokenized

        vocabulary: defaultdict[str, int] = defaultdict(lambda: len(vocabulary))
        # bm25s cannot index an empty vocabulary, and no query holds this term.
        numbered = [array("i", map(vocabulary.__getitem__, words or ["-"])) for words in texts]
        index = bm25s.BM25(csc_backend="scipy")
        if not numbered:
            numbered = [array("i", [vocabulary["-"]])]
        index.index(Tokenized(numbered, dict(vocabulary)), show_progress=False)
        made = cls(index.vocab_dict, index.scores, language)
        made._save = partial(index.save, show_progress=False)
        return made

    @classmethod
    def load(cls, folder: Path, language: Language, stored: StoredFiles) -> Self:
        """Read the index that `save` wrote to this folder. Importing bm25s would take longer than that."""
        matrix = {name: stored.array(folder / f"{name}.csc.index.npy") for name in ("data", "indices", "indptr")}
        matrix["num_docs"] = stored.record(folder / "params.index.json", dict[str, Any])["num_docs"]
        return cls(stored.record(folder / "vocab.index.json", dict[str, int]), matrix, language)

    def save(self, folder: Path) -> None:
        """Write an index that `of` made to a folder, in the format of bm25s."""
        assert self._save is not None
        self._save(folder)

    def only(self, rows: list[int]) -> "InvertedIndex":
        """Return the index of only these texts, which must be in order."""
        return _PartOfIndex(self, rows)

    def scores(self, asked: Iterable[str]) -> Scores:
        """Return the BM25 score of each text for these terms."""
        scores = np.zeros(self.size)
        for term in asked:
            rows, weights = self.postings(term)
            scores[rows] += weights
        return scores

    def rows_with(self, term: str) -> Rows:
        """Return the texts that have a term, in order."""
        rows, _ = self.postings(term)
        return rows

    def postings(self, term: str) -> tuple[Rows, NDArray[np.float32]]:
        """Return the texts that have a term, in order, and what it adds to the score of each.

        In German and Dutch a word also meets the compounds that it begins or ends, and a compound meets its parts.
        Such a match counts by the share of the longer word that the two have in common.
        """
        if not has_compounds(self._language) or not term.isalpha() or len(term) < SHORTEST_PART:
            return self._exact(term)
        best = np.zeros(self.size, np.float32)
        for word in {term, *self._compounds_with(term), *_parts_of(term)}:
            rows, weights = self._exact(word)
            share = min(len(term), len(word)) / max(len(term), len(word))
            best[rows] = np.maximum(best[rows], share * weights)
        rows = np.flatnonzero(best).astype(np.int32)
        return rows, best[rows]

    def _exact(self, term: str) -> tuple[Rows, NDArray[np.float32]]:
        """Return the postings of this very term, which are one column of a sparse matrix."""
        column = self._vocabulary.get(term)
        matrix = self._matrix
        start = stop = 0
        if column is not None:
            start, stop = matrix["indptr"][column : column + 2]
        return matrix["indices"][start:stop], matrix["data"][start:stop]

    def _compounds_with(self, part: str) -> list[str]:
        """Return the indexed words that begin or end with this part, and are clearly longer."""
        beginning = _starting_with(self._forwards, part)
        ending = [word[::-1] for word in _starting_with(self._backwards, part[::-1])]
        return [word for word in beginning + ending if len(word) - len(part) >= SHORTEST_PART - 1]

    @cached_property
    def _forwards(self) -> list[str]:
        """Return the indexed words in order, for finding them by their beginnings."""
        return sorted(filter(str.isalpha, self._vocabulary))

    @cached_property
    def _backwards(self) -> list[str]:
        """Return the indexed words reversed and in order, for finding them by their ends."""
        return sorted(word[::-1] for word in self._forwards)


class _PartOfIndex(InvertedIndex):
    """Some of an index's texts, numbered anew. A term is as rare as it is among them, whatever the others hold."""

    def __init__(self, whole: InvertedIndex, rows: list[int]) -> None:
        super().__init__(whole._vocabulary, {"num_docs": len(rows)}, whole._language)
        self._whole = whole
        self._rows = np.array(rows, np.int32)

    def _exact(self, term: str) -> tuple[Rows, NDArray[np.float32]]:
        rows, weights = self._whole._exact(term)
        if not len(rows):
            return rows, weights
        positions = np.minimum(np.searchsorted(rows, self._rows), len(rows) - 1)
        kept = np.flatnonzero(rows[positions] == self._rows).astype(np.int32)
        rescaling = rarity(len(kept), self.size) / rarity(len(rows), self._whole.size)
        return kept, (weights[positions[kept]] * rescaling).astype(np.float32)

    def _compounds_with(self, part: str) -> list[str]:
        return self._whole._compounds_with(part)


def rarity(having: int, texts: int) -> float:
    """Return the inverse document frequency that the index multiplies a term's weights by."""
    return math.log(1 + (texts - having + 0.5) / (having + 0.5))


def _starting_with(ordered: list[str], start: str) -> list[str]:
    """Return the words of a sorted list that have this start."""
    first = bisect_left(ordered, start)
    stop = bisect_left(ordered, start + "\U0010ffff")  # no character sorts later
    return ordered[first:stop]


def _parts_of(compound: str) -> list[str]:
    """Return every beginning and end of a word that is long enough to be a word itself."""
    lengths = range(SHORTEST_PART, len(compound) - SHORTEST_PART + 2)
    return [part for length in lengths for part in (compound[:length], compound[-length:])]
