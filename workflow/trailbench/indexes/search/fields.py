"""BM25 scores over any list of texts, held in memory."""

from trailbench.indexes.search.postings import InvertedIndex, Scores
from trailbench.text.languages import Language
from trailbench.text.terms import terms


class WeightedField:
    """A BM25 index of one kind of text, such as the titles of a document's sections."""

    def __init__(self, texts: list[str], language: Language = "english") -> None:
        self._language = language
        self.terms = terms(texts, language)
        self._index = InvertedIndex.of(self.terms, language)

    def scores(self, text: str) -> Scores:
        """Return each indexed text's score for this query. A term counts once, however often the query repeats it."""
        asked = dict.fromkeys(terms([text], self._language)[0])
        return self._index.scores(asked)[: len(self.terms)]
