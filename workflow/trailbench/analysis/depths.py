"""How much evidence each retriever's ranking holds, by depth in pages and by tokens read."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from trailbench.analysis.rows import SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.records.answers import Retrieval
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.systems.base.budget import BEYOND, RANKED_PAGES

DEPTHS = (1, 3, 5, 10, RANKED_PAGES)
SHARES_OF_BUDGET = (1 / 8, 1 / 4, 1 / 2, 1, BEYOND)


@table("depths")
class DepthRow(SystemRow):
    """The evidence among a retriever's first pages."""

    depth: int
    recall: float
    ndcg: float


@table("reading_curve")
class ReadingRow(SystemRow):
    """The evidence that a retriever would read with a given number of tokens."""

    tokens: int
    any_gold: int
    all_gold: int
    recall: float


def recall(gold: set[Page], found: Sequence[Page]) -> float:
    """Return the share of the gold pages that were found."""
    return len(gold.intersection(found)) / len(gold)


def ndcg(gold: set[Page], ranked: Sequence[Page], depth: int) -> float:
    """Return the normalised discounted cumulative gain, where every gold page has a gain of 1."""
    discounts = [1 / math.log2(rank + 2) for rank in range(depth)]
    gained = sum(discount for discount, page in zip(discounts, ranked, strict=False) if page in gold)
    return gained / sum(discounts[: len(gold)])


def depths(run: CorpusRun) -> Iterator[DepthRow | ReadingRow]:
    """Yield each retriever's rows, over every question with gold pages. A search that failed found nothing."""
    for system, lines in run.retrievals.items():
        searches = [(run.questions[line.id], line) for line in lines if run.questions[line.id].evidence]
        if not searches:
            continue
        rankings = [(set(question.evidence or []), question.as_gold(line.ranked)) for question, line in searches]
        for depth in DEPTHS:
            mean_recall = fmean(recall(gold, ranked[:depth]) for gold, ranked in rankings)
            mean_ndcg = fmean(ndcg(gold, ranked, depth) for gold, ranked in rankings)
            yield DepthRow(run.name, system, len(searches), depth, mean_recall, mean_ndcg)

        for share in SHARES_OF_BUDGET:
            tokens = int(share * run.needs[system].config.reading.tokens)
            recalls = [_recall_within(question, line, tokens) for question, line in searches]
            with_any = sum(1 for found in recalls if found > 0)
            yield ReadingRow(run.name, system, len(searches), tokens, with_any, recalls.count(1), fmean(recalls))


def _recall_within(question: Question, search: Retrieval, tokens: int) -> float:
    """Return the share of the gold pages that would be read with this many tokens to read."""
    read = question.as_gold(page for page, least_tokens in search.reached if least_tokens <= tokens)
    return recall(set(question.evidence or []), read)
