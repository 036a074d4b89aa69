"""How well each way of locating finds a node that holds a gold page."""

from typing import get_args

import numpy as np
from msgspec import Struct

from trailbench.analysis.rows import Name, table
from trailbench.config.systems import LocateMode
from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.embedder import Embedder
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.records.forests import Passport
from trailbench.storage import read_json, read_lines

DEPTH = 10


@table("locate")
class LocateRow(Struct):
    """How well one way of locating finds a node with a gold page."""

    corpus: Name
    mode: Name
    questions: int
    recall_at_1: float
    recall_at_3: float
    recall_at_5: float
    mrr: float
    p95_seconds: float | None
    error: str | None
    used: bool = False
    """Whether this run's systems locate in this way."""


def compare_locators(files: CorpusFiles, embedder: Embedder) -> list[LocateRow]:
    """Measure each way of locating, on the questions that have gold pages."""
    gold = read_json(files.gold_pages, dict[str, list[Page]])
    asked = [(query, gold[query.id]) for query in read_lines(files.queries, Query) if gold.get(query.id)]
    if not asked:
        return []
    return [measure_locator(files, mode, embedder, asked) for mode in get_args(LocateMode)]


def measure_locator(
    files: CorpusFiles, mode: LocateMode, embedder: Embedder, asked: list[tuple[Query, list[Page]]]
) -> LocateRow:
    """Measure one way of locating. A question whose search fails, or whose document is unreadable, is a miss."""
    forest = Forest(files.forest, Library(files).language)
    locator = Locator(Library(files), forest, mode, lambda: embedder)
    ranks = np.full(len(asked), np.inf)
    seconds = []
    error = None
    for number, (query, pages) in enumerate(asked):
        meter = Meter()
        try:
            located = locator.locate(query.text, forest.scope(query.document), DEPTH, meter)
        except Failure as failure:
            if failure.kind != "unreadable_document":
                error = failure.kind
            continue
        seconds.append(meter.seconds + sum(used.seconds for used in meter.usage.values()))
        hits = [rank for rank, (node, _) in enumerate(located, 1) if _holds(node, pages)]
        ranks[number] = min(hits, default=np.inf)

    return LocateRow(
        files.corpus,
        mode,
        len(asked),
        recall_at_1=float(np.mean(ranks <= 1)),
        recall_at_3=float(np.mean(ranks <= 3)),
        recall_at_5=float(np.mean(ranks <= 5)),
        mrr=float(np.mean(1 / ranks)),
        p95_seconds=float(np.quantile(seconds, 0.95)) if seconds else None,
        error=error,
    )


def _holds(node: Passport, pages: list[Page]) -> bool:
    """Say whether a short node holds one of these pages. A long one holds every page, and points to none."""
    is_short = node.end - node.start < LARGEST_LEAF
    return is_short and any(page.document == node.document and node.start <= page.page <= node.end for page in pages)
