"""The top level of a corpus: its documents, and a search over what their trees say of them."""

from trailbench.documents.library import Library
from trailbench.indexes.search.chunks import readable_name
from trailbench.indexes.search.fields import WeightedField
from trailbench.indexes.tree.store import Trees
from trailbench.records.trees import Tree, walk
from trailbench.text.tokens import clip

OPENING_PAGES = 2
NAME_WEIGHT = 2.0
TITLES_WEIGHT = 0.25
GIST_TOKENS = 40


class Catalogue:
    """A search for documents by their names, their opening pages and the titles of their sections."""

    def __init__(self, library: Library, trees: Trees) -> None:
        self.documents = library.in_scope(None)
        self._library = library
        self._gists: dict[str, str] = {}
        openings = []
        titles = []
        for document in self.documents:
            tree = trees.of(document)
            opening = _opening(tree)
            self._gists[document] = clip(opening, GIST_TOKENS)
            openings.append(opening)
            titles.append(" ".join(node.title for node in walk(tree.nodes)))
        self._names = WeightedField([readable_name(document) for document in self.documents], library.language)
        self._openings = WeightedField(openings, library.language)
        self._titles = WeightedField(titles, library.language)

    def find(self, text: str) -> dict[str, float]:
        """Return the documents that match the text, best first, with their scores."""
        scores = (
            NAME_WEIGHT * self._names.scores(text)
            + self._openings.scores(text)
            + TITLES_WEIGHT * self._titles.scores(text)
        )
        best_first = (-scores).argsort(kind="stable")
        return {self.documents[index]: float(scores[index]) for index in best_first if scores[index] > 0}

    def entry(self, document: str) -> str:
        """Describe a document in one line: its name, its length and how it opens."""
        return f"{document} ({self._library.listed[document].pages} pages): {self._gists[document]}"


def _opening(tree: Tree) -> str:
    """Join the printed titles, and then the summaries, of the nodes that start on the document's first pages."""
    nodes = [node for node in walk(tree.nodes) if node.start <= OPENING_PAGES]
    titles = []
    for node in nodes:
        if not node.generated:
            titles += [node.title, *node.key_items]
    summaries = [node.summary for node in nodes]
    return " ".join(["; ".join(titles), *summaries]).strip()
