"""BM25 scores over any list of texts, held in memory."""

import bm25s
import numpy as np
from numpy.typing import NDArray

from trailbench.search.bm25 import terms


class Field:
    def __init__(self, texts: list[str]) -> None:
        self.terms = terms(texts) if texts else []
        self._index = bm25s.BM25()
        # bm25s cannot index an empty vocabulary, and no query holds this term.
        self._index.index([words or ["-"] for words in self.terms] or [["-"]], show_progress=False)

    def scores(self, text: str) -> NDArray[np.float64]:
        """One for each text. A term counts once, however often the query repeats it."""
        wanted = self._index.get_tokens_ids(list(dict.fromkeys(terms([text])[0])))
        return np.asarray(self._index.get_scores_from_ids(wanted), np.float64) if wanted else np.zeros(len(self.terms))
