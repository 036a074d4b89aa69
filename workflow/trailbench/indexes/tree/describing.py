"""What a tree says of its nodes, from the text of their pages."""

from statistics import fmean

from trailbench.indexes.search.signals import table_share
from trailbench.indexes.tree.keywords import Keywords
from trailbench.indexes.tree.optimiser import split
from trailbench.indexes.tree.summaries import WORDS, extract_summary
from trailbench.records.trees import Node, walk

OPENING_WORDS, KEYWORDS, TITLE_KEYWORDS = 18, 10, 3
# With fewer pages than this, no word is rare among them.
FEWEST_PAGES = 4


def describe(nodes: list[Node], pages: list[str]) -> None:
    """Splits long stretches, and gives each node that is longer than its summary the words that set it apart."""
    keywords, shares = Keywords(pages), list(map(table_share, pages))

    def stretch(first: int, last: int) -> Node:
        title = ", ".join(keywords.of(first, last, TITLE_KEYWORDS)).capitalize() or "Continued"
        summary = extract_summary("\n".join(pages[first - 1 : last]).splitlines())
        return Node(title, first, last, summary, generated=True, source="split")

    split(nodes, stretch)
    for node in walk(nodes):
        node.figures = round(fmean(shares[node.start - 1 : node.end]), 2)
        words = node.summary.split()
        # A table's summary is the names of its rows, and a document's first page says what it is.
        if len(words) > WORDS and len(pages) >= FEWEST_PAGES and node.start > 1 and node.figures < 0.5:
            opening = " ".join(words[:OPENING_WORDS])
            if telling := keywords.of(node.start, node.end, KEYWORDS, f"{node.title} {opening}"):
                node.summary = f"{opening} … {'; '.join(telling)}"
