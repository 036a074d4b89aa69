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
    """By this run's systems."""


def compare_locators(files: CorpusFiles, embedder: Embedder) -> list[LocateRow]:
    gold = read_json(files.gold_pages, dict[str, list[Page]])
    asked = [(query, gold[query.id]) for query in read_lines(files.queries, Query) if gold.get(query.id)]
    return [measure_locator(files, mode, embedder, asked) for mode in get_args(LocateMode) if asked]


def measure_locator(
    files: CorpusFiles, mode: LocateMode, embedder: Embedder, asked: list[tuple[Query, list[Page]]]
) -> LocateRow:
    """A question whose search fails, or whose document is unreadable, counts as a miss."""
    forest = Forest(files.forest, Library(files).language)
    locator = Locator(files, forest, mode, lambda: embedder)
    ranks, seconds, error = [], [], None
    for query, pages in asked:
        meter, found = Meter(), []
        try:
            found = locator.locate(query.text, forest.scope(query.document), DEPTH, meter)
            seconds.append(meter.seconds + sum(used.seconds for used in meter.usage.values()))
        except Failure as failure:
            error = error if failure.kind == "unreadable_document" else failure.kind
        ranks.append(next((rank for rank, (node, _) in enumerate(found, 1) if _holds(node, pages)), np.inf))
    places = np.array(ranks)
    at_1, at_3, at_5 = (float(np.mean(places <= depth)) for depth in (1, 3, 5))
    p95 = float(np.quantile(seconds, 0.95)) if seconds else None
    return LocateRow(files.corpus, mode, len(asked), at_1, at_3, at_5, float(np.mean(1 / places)), p95, error)


def _holds(node: Passport, pages: list[Page]) -> bool:
    """A long node holds every page and points to none."""
    near = node.end - node.start < LARGEST_LEAF
    return near and any(page.document == node.document and node.start <= page.page <= node.end for page in pages)
