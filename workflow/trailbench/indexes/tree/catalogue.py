"""The top level of a corpus: its documents, and a search over what their trees say of them."""

from trailbench.documents.library import Library
from trailbench.indexes.search.chunks import readable_name
from trailbench.indexes.search.fields import WeightedField
from trailbench.indexes.tree.store import Trees
from trailbench.records.trees import Tree, walk
from trailbench.text.tokens import clip

OPENING_PAGES = 2
NAME_WEIGHT = 2.0
GIST_TOKENS = 40


class Catalogue:
    def __init__(self, library: Library, trees: Trees) -> None:
        self.documents = library.in_scope(None)
        self._library = library
        openings, titles = [], []
        for document in self.documents:
            openings.append(_opening(tree := trees.of(document)))
            titles.append(" ".join(node.title for node in walk(tree.nodes)))
        self._gists = {name: clip(opening, GIST_TOKENS) for name, opening in zip(self.documents, openings, strict=True)}
        self._names = WeightedField([readable_name(document) for document in self.documents], library.language)
        self._openings, self._titles = (
            WeightedField(openings, library.language),
            WeightedField(titles, library.language),
        )

    def find(self, text: str) -> dict[str, float]:
        """The documents that match, best first, with their scores."""
        scores = NAME_WEIGHT * self._names.scores(text) + self._openings.scores(text) + self._titles.scores(text) / 4
        return {self.documents[row]: float(scores[row]) for row in (-scores).argsort(kind="stable") if scores[row] > 0}

    def entry(self, document: str) -> str:
        return f"{document} ({self._library.listed[document].pages} pages): {self._gists[document]}"


def _opening(tree: Tree) -> str:
    first = [node for node in walk(tree.nodes) if node.start <= OPENING_PAGES]
    titles = [title for node in first if not node.generated for title in (node.title, *node.key_items)]
    return " ".join(["; ".join(titles), *(node.summary for node in first)]).strip()
