"""Drawing each attempt's subject. A draw follows from the seed and the attempt's number, and from no other attempt."""

import math
from collections import Counter
from collections.abc import Callable

from trailbench.config.corpora import Scope
from trailbench.datasets.builtin.chance import stream
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.question_rules import question_rules
from trailbench.experiments.synthesis.records import Draw
from trailbench.experiments.synthesis.wording import numbers, words
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.records.trees import Node, Tree, walk
from trailbench.text.figures import YEAR_SINCE_1700

TOPIC_WORDS = 3
SHORTEST_WORD = 4
# With fewer distinct words, a chunk is a title or a footer.
LEAST_WORDS = 10
# A chunk needs this many figures, not counting years, for a method with arithmetic.
LEAST_FIGURES = 3


class TopicSampler:
    """Draws a chunk of the corpus for each attempt, and from the chunk a topic, a period and a method."""

    def __init__(
        self, chunks: list[Passage], tree_of: Callable[[str], Tree], scope: Scope, most_sources: int, seed: int
    ) -> None:
        self._tree_of = tree_of
        self._scope = scope
        self._most_sources = most_sources
        self._seed = seed
        self._page_counts = Counter(page.document for page in pages_of(chunks))
        self._chunk_count = len(chunks)
        self._chunks_with_term: Counter[str] = Counter()
        long_chunks: dict[str, list[Passage]] = {}
        short_chunks: dict[str, list[Passage]] = {}
        for chunk in chunks:
            terms = set(_terms(chunk.text))
            self._chunks_with_term.update(terms)
            if len(terms) >= LEAST_WORDS:
                long_chunks.setdefault(chunk.document, []).append(chunk)
            elif terms:
                short_chunks.setdefault(chunk.document, []).append(chunk)
        # A document's short chunks are drawn only if it has no long ones.
        self._chunks_by_document = list((short_chunks | long_chunks).values())
        stream("synthesis order", seed).shuffle(self._chunks_by_document)
        if not self._chunks_by_document:
            raise TrailbenchError("Questions cannot be synthesized: no page of the corpus has any words.")

    def draw(self, attempt: int) -> tuple[Draw, Passage]:
        """Return an attempt's draw, and the chunk that it came from. Documents take turns, whatever their length."""
        chance = stream("synthesis", self._seed, attempt)
        turn = attempt % len(self._chunks_by_document)
        chunk = chance.choice(self._chunks_by_document[turn])
        document = chunk.document if self._scope == "document" else None
        years = YEAR_SINCE_1700.findall(chunk.text) or YEAR_SINCE_1700.findall(chunk.document)
        period = chance.choice(years) if years else None
        method = chance.choice(self._suitable_methods(chunk, document, has_years=bool(years)))
        # The method sets the number of pages. Any more would get two questions stapled together.
        sources = question_rules().methods[method].sources
        origin = Page(chunk.document, chunk.page)
        return Draw(origin, document, self._topic(chunk), period, method, sources), chunk

    def _suitable_methods(self, chunk: Passage, document: str | None, has_years: bool) -> list[str]:
        """Return the names of the methods for which there are enough pages, figures and years."""
        figures = [number for number in numbers(chunk.text) if not YEAR_SINCE_1700.fullmatch(number)]
        pages = self._page_counts[document] if document else self._page_counts.total()
        suitable = []
        for name, method in question_rules().methods.items():
            lacks_pages = method.sources > min(self._most_sources, pages)
            lacks_figures = method.arithmetic and len(figures) < LEAST_FIGURES
            lacks_years = method.period and not has_years
            if not (lacks_pages or lacks_figures or lacks_years):
                suitable.append(name)
        return suitable

    def _topic(self, chunk: Passage) -> str:
        """Name a chunk's topic by its innermost section and that section's parent.

        Where no section over the chunk has a printed title, the topic is the chunk's most distinctive words.
        """
        nodes = walk(self._tree_of(chunk.document).nodes)
        sections = [node for node in nodes if node.start <= chunk.page <= node.end and not node.generated]
        if not sections:
            return ", ".join(self._distinctive_terms(chunk))
        text = " ".join(chunk.text.casefold().split())

        def closeness(section: Node) -> tuple[bool, int]:
            # Several sections may touch one page. One that begins in the chunk comes first, and then the shortest.
            return section.title.casefold() in text, -section.span

        innermost = max(sections, key=closeness)
        parents = [section.title for section in sections if innermost in section.children]
        return ": ".join([*parents, innermost.title])

    def _distinctive_terms(self, chunk: Passage) -> list[str]:
        """Return the chunk's few terms with the highest TF-IDF."""
        counts = Counter(_terms(chunk.text))

        def tf_idf(term: str) -> float:
            return counts[term] * math.log((self._chunk_count + 1) / self._chunks_with_term[term])

        return sorted(counts, key=tf_idf, reverse=True)[:TOPIC_WORDS]


def _terms(text: str) -> list[str]:
    """Return the words that could name a topic, leaving out numbers and short words."""
    return [word for word in words(text) if len(word) >= SHORTEST_WORD and word.isalpha()]
