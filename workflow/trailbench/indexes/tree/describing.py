"""Describe a tree's nodes from the text of their pages."""

from statistics import fmean

from trailbench.indexes.search.signals import table_share
from trailbench.indexes.tree.keywords import Keywords
from trailbench.indexes.tree.optimiser import split
from trailbench.indexes.tree.summaries import WORDS, extract_summary
from trailbench.records.trees import Node, walk

OPENING_WORDS = 18
SUMMARY_KEYWORDS = 10
TITLE_KEYWORDS = 3
# With fewer pages than this, no word is rare among them.
FEWEST_PAGES = 4
# A node is a table if at least this share of its lines are rows of figures.
TABLE_SHARE = 0.5


def describe(nodes: list[Node], pages: list[str]) -> None:
    """Split long stretches, measure each node's share of figures, and put keywords in summaries that were cut short."""
    keywords = Keywords(pages)
    table_shares = [table_share(page) for page in pages]

    def make_piece(first: int, last: int) -> Node:
        title = ", ".join(keywords.of(first, last, TITLE_KEYWORDS)).capitalize() or "Continued"
        summary = extract_summary("\n".join(pages[first - 1 : last]).splitlines())
        return Node(title, first, last, summary, generated=True, source="split")

    split(nodes, make_piece)
    for node in walk(nodes):
        node.figures = round(fmean(table_shares[node.start - 1 : node.end]), 2)
        # A table's summary is the names of its rows, and a document's first page says what the document is.
        if len(pages) >= FEWEST_PAGES and node.start > 1 and node.figures < TABLE_SHARE:
            node.summary = _summary_with_keywords(node, keywords)


def _summary_with_keywords(node: Node, keywords: Keywords) -> str:
    """Return the node's summary. If that was cut short, the words that set the node apart replace most of it."""
    words = node.summary.split()
    if len(words) <= WORDS:
        return node.summary
    opening = " ".join(words[:OPENING_WORDS])
    distinctive = keywords.of(node.start, node.end, SUMMARY_KEYWORDS, already_said=f"{node.title} {opening}")
    return f"{opening} … {'; '.join(distinctive)}" if distinctive else node.summary
