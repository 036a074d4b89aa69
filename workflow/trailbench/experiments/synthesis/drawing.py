"""What each attempt is to be about. It follows from the seed and the attempt's number, and from no other attempt."""

import math
from collections import Counter
from collections.abc import Callable

from trailbench.config.corpora import Scope
from trailbench.datasets.builtin.chance import stream
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.recipes import recipes
from trailbench.experiments.synthesis.records import Draw
from trailbench.experiments.synthesis.wording import YEAR, words
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.records.trees import Tree, walk

TOPIC_WORDS = 3
SHORTEST_WORD = 4
# With fewer distinct words, a chunk is a title or a footer.
LEAST_WORDS = 10
LEAST_FIGURES = 3


class Urn:
    def __init__(
        self, chunks: list[Passage], tree_of: Callable[[str], Tree], scope: Scope, most_sources: int, seed: int
    ) -> None:
        self._tree_of = tree_of
        self._scope, self._most_sources, self._seed = scope, most_sources, seed
        self._pages = Counter(page.document for page in pages_of(chunks))
        self._chunks = len(chunks)
        self._spread: Counter[str] = Counter()
        wordy: dict[str, list[Passage]] = {}
        thin: dict[str, list[Passage]] = {}
        for chunk in chunks:
            if terms := set(_terms(chunk.text)):
                self._spread.update(terms)
                (wordy if len(terms) >= LEAST_WORDS else thin).setdefault(chunk.document, []).append(chunk)
        self._documents = list((thin | wordy).values())
        stream("synthesis order", seed).shuffle(self._documents)
        if not self._documents:
            raise TrailbenchError("Questions cannot be synthesized: no page of the corpus has any words.")

    def draw(self, attempt: int) -> tuple[Draw, Passage]:
        """The draw, and the chunk that it came from. Documents take turns, whatever their length."""
        chance = stream("synthesis", self._seed, attempt)
        chunk = chance.choice(self._documents[attempt % len(self._documents)])
        document = chunk.document if self._scope == "document" else None
        years = YEAR.findall(chunk.text) or YEAR.findall(chunk.document)
        amounts = sum(word[0].isdigit() and not YEAR.fullmatch(word) for word in words(chunk.text))
        pages = self._pages[document] if document else self._pages.total()
        methods = [
            name
            for name, method in recipes().methods.items()
            if method.sources <= min(self._most_sources, pages)
            and (amounts >= LEAST_FIGURES or not method.arithmetic)
            and (years or not method.period)
        ]
        origin, period = Page(chunk.document, chunk.page), chance.choice(years) if years else None
        # The method sets the number of pages. Any more would get two questions stapled together.
        name = chance.choice(methods)
        return Draw(origin, document, self._topic(chunk), period, name, recipes().methods[name].sources), chunk

    def _topic(self, chunk: Passage) -> str:
        """The innermost sections over the chunk. Where none has a printed title, its most distinctive words."""
        over = (node for node in walk(self._tree_of(chunk.document).nodes) if node.start <= chunk.page <= node.end)
        titled, page = [node for node in over if not node.generated], " ".join(chunk.text.casefold().split())
        # Several sections may touch one page. One that begins in the chunk is its own.
        if section := max(titled, key=lambda node: (node.title.casefold() in page, -node.span), default=None):
            parents = [node.title for node in titled if section in node.children]
            return ": ".join([*parents, section.title])
        counts = Counter(_terms(chunk.text))
        ranked = sorted(counts, key=lambda term: -counts[term] * math.log((self._chunks + 1) / self._spread[term]))
        return ", ".join(ranked[:TOPIC_WORDS])


def _terms(text: str) -> list[str]:
    return [word for word in words(text) if len(word) >= SHORTEST_WORD and word.isalpha()]
