"""How much evidence each retriever's ranking holds, by depth in pages and by tokens read."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.records.documents import Page
from trailbench.systems.base.budget import BEYOND, RANKED_PAGES

DEPTHS = (1, 3, 5, 10, RANKED_PAGES)
SHARES_OF_BUDGET = (1 / 8, 1 / 4, 1 / 2, 1, BEYOND)


@table("depths")
class DepthRow(SystemRow):
    depth: int
    recall: float
    ndcg: float


@table("reading_curve")
class ReadingRow(SystemRow):
    tokens: int
    any_gold: int
    all_gold: int
    recall: float


def recall(gold: set[Page], found: Sequence[Page]) -> float:
    return len(gold.intersection(found)) / len(gold)


def ndcg(gold: set[Page], ranked: Sequence[Page], depth: int) -> float:
    """Every gold page has a gain of 1."""
    discounts = [1 / math.log2(rank + 2) for rank in range(depth)]
    return sum(each for each, page in zip(discounts, ranked, strict=False) if page in gold) / sum(
        discounts[: len(gold)]
    )


def depths(run: CorpusRun) -> Iterator[DepthRow | ReadingRow]:
    """Over every question with gold pages, whatever the sample. A search that failed found nothing."""
    for system, lines in run.retrievals.items():
        asked = ((run.questions[line.id], line) for line in lines)
        if not (scored := [(set(each.evidence), each.as_gold, line) for each, line in asked if each.evidence]):
            continue
        for depth in DEPTHS:
            found = fmean(recall(gold, named(line.ranked)[:depth]) for gold, named, line in scored)
            gain = fmean(ndcg(gold, named(line.ranked), depth) for gold, named, line in scored)
            yield DepthRow(run.name, system, len(scored), depth, found, gain)
        for tokens in (int(share * run.needs[system].config.reading.tokens) for share in SHARES_OF_BUDGET):
            shares = [
                recall(gold, named(page for page, least in line.reached if least <= tokens))
                for gold, named, line in scored
            ]
            yield ReadingRow(
                run.name, system, len(scored), tokens, sum(map(bool, shares)), shares.count(1), fmean(shares)
            )
