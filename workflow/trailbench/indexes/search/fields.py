"""BM25 scores over any list of texts, held in memory."""

import numpy as np
from numpy.typing import NDArray

from trailbench.indexes.search.bm25 import new_index
from trailbench.text.languages import Language
from trailbench.text.terms import terms


class Field:
    def __init__(self, texts: list[str], language: Language = "english") -> None:
        self._language = language
        self.terms = terms(texts, language)
        self._index = new_index(self.terms)

    def scores(self, text: str) -> NDArray[np.float64]:
        """One for each text. A term counts once, however often the query repeats it."""
        wanted = self._index.get_tokens_ids(list(dict.fromkeys(terms([text], self._language)[0])))
        return np.asarray(self._index.get_scores_from_ids(wanted), np.float64) if wanted else np.zeros(len(self.terms))
