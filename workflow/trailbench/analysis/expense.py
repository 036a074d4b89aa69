"""Tokens, money and time."""

import math
from collections.abc import Iterator
from itertools import permutations

from msgspec import Struct

from trailbench.analysis.aggregates import mean, per_correct, quantile, whole_sum
from trailbench.analysis.costs import total
from trailbench.analysis.rows import Id, Name, SystemRow, table
from trailbench.analysis.study import NOT_COSTED, CorpusRun
from trailbench.records.usage import Usage

# A question whose calls had the model to themselves for this share of their time was timed alone.
ALONE = 0.98


@table("tokens")
class TokensRow(SystemRow):
    """What a system used of the answer model, as means per question."""

    calls: float | None
    hops: float | None
    prompt_tokens: float | None
    median_prompt_tokens: float | None
    cached_tokens: float | None
    completion_tokens: float | None
    tokens_per_correct: float | None


@table("cost")
class CostRow(SystemRow):
    """What a system costs, at list prices and with the discount for cached prompts."""

    usd_per_1000: float | None
    usd_per_1000_discounted: float | None
    usd_per_correct: float | None
    usd_per_correct_discounted: float | None
    indexing_usd: float | None


@table("break_even")
class BreakEvenRow(Struct):
    """The number of questions after which one system has cost less in all than another."""

    corpus: Name
    system: Name
    cheaper_than: Name
    after_questions: int


@table("indexing")
class IndexingRow(Struct):
    """What one stage of indexing took."""

    corpus: Name
    stage: Name
    items: int
    tokens: int
    seconds: float
    usd: float | None


@table("latency")
class LatencyRow(SystemRow):
    """How long a system's answers took."""

    median_seconds: float | None
    p95_seconds: float | None
    concurrency: float | None
    timed_alone: int
    median_seconds_alone: float | None
    median_search_seconds: float | None = None
    """Time in indexes, tools, the embedder and the reranker."""
    median_model_seconds: float | None = None


@table("usage")
class UsageRow(Struct):
    """The cost and the time of one answer."""

    corpus: Name
    system: Name
    id: Id
    cluster: int
    usd: float | None
    seconds: float | None
    """None where there was no answer."""


def tokens(run: CorpusRun, system: str) -> TokensRow:
    """Return a system's mean use of the answer model."""
    rows = run.costed_rows(system)
    return TokensRow(
        run.name,
        system,
        rows.id.nunique(),
        calls=mean(rows.calls),
        hops=mean(rows.hops_taken),
        prompt_tokens=mean(rows.prompt_tokens),
        median_prompt_tokens=quantile(rows.prompt_tokens, 0.5),
        cached_tokens=mean(rows.cached_tokens),
        completion_tokens=mean(rows.completion_tokens),
        tokens_per_correct=per_correct(rows, "tokens"),
    )


def cost(run: CorpusRun, system: str) -> CostRow:
    """Return what a system costs to ask and to index."""
    rows = run.costed_rows(system)

    def per_1000(column: str) -> float | None:
        usd = whole_sum(rows[column])
        return usd / len(rows) * 1000 if usd is not None and len(rows) else None

    return CostRow(
        run.name,
        system,
        rows.id.nunique(),
        usd_per_1000=per_1000("usd"),
        usd_per_1000_discounted=per_1000("usd_discounted"),
        usd_per_correct=per_correct(rows, "usd"),
        usd_per_correct_discounted=per_correct(rows, "usd_discounted"),
        indexing_usd=None if run.needs[system].is_own else total(map(run.index_usd, run.indexes_of[system])),
    )


def break_even(run: CorpusRun) -> Iterator[BreakEvenRow]:
    """Where a system costs more to index and less to ask, yield the number of questions that repays the difference."""
    for a, b in permutations([cost(run, system) for system in run.candidates], 2):
        if a.indexing_usd is None or b.indexing_usd is None or a.usd_per_1000 is None or b.usd_per_1000 is None:
            continue
        outlay = a.indexing_usd - b.indexing_usd
        saving = (b.usd_per_1000 - a.usd_per_1000) / 1000
        if outlay > 0 and saving > 0:
            yield BreakEvenRow(run.name, a.system, b.system, math.ceil(outlay / saving))


def indexing(run: CorpusRun) -> Iterator[IndexingRow]:
    """Yield what reading the pages took, and then each index."""
    documents = run.manifest.documents
    pages = sum(document.pages for document in documents)
    yield IndexingRow(run.name, "pages", pages, 0, sum(document.seconds for document in documents), 0.0)
    for name, build in run.indexes.items():
        used = sum(build.usage.values(), Usage())
        tokens = used.prompt_tokens + used.completion_tokens
        yield IndexingRow(run.name, name, build.items, tokens, build.seconds + used.busy_seconds, run.index_usd(name))


def latency(run: CorpusRun, system: str) -> LatencyRow:
    """Return the times of a system's questions that ended in an answer."""
    rows = run.rows(system)
    answered = rows[rows.status == "ok"]
    alone = answered[answered.busy_seconds >= ALONE * answered.model_seconds]
    busy_seconds = float(answered.busy_seconds.sum())
    return LatencyRow(
        run.name,
        system,
        answered.id.nunique(),
        median_seconds=quantile(answered.seconds, 0.5),
        p95_seconds=quantile(answered.seconds, 0.95),
        concurrency=float(answered.model_seconds.sum()) / busy_seconds if busy_seconds else None,
        timed_alone=len(alone),
        median_seconds_alone=quantile(alone.seconds, 0.5),
        median_search_seconds=quantile(answered.search_seconds, 0.5),
        median_model_seconds=quantile(answered.model_seconds, 0.5),
    )


def usage(run: CorpusRun) -> Iterator[UsageRow]:
    """Yield the cost and the time of each answer that counts towards a system's cost."""
    for outcome in run.every_outcome():
        if outcome.left_out or outcome.answer.status in NOT_COSTED:
            continue
        question_id = outcome.question.id
        seconds = outcome.seconds if outcome.answer.status == "ok" else None
        usd = run.costs.of_answer(outcome)
        yield UsageRow(run.name, outcome.system, question_id, run.clusters[question_id], usd, seconds)
