"""Tokens, money and time."""

import math
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np
from msgspec import Struct

from trailbench.analysis.quality import mean, per_correct, tokens_per_correct
from trailbench.analysis.rows import Id, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun, Outcome, total

# A question whose calls had the model to themselves for this share of their time was timed alone.
ALONE = 0.98


@table("tokens")
class TokensRow(SystemRow):
    calls: float | None
    hops: float | None
    prompt_tokens: float | None
    median_prompt_tokens: float | None
    cached_tokens: float | None
    completion_tokens: float | None
    tokens_per_correct: float | None


@table("cost")
class CostRow(SystemRow):
    usd_per_1000: float | None
    usd_per_1000_discounted: float | None
    usd_per_correct: float | None
    usd_per_correct_discounted: float | None
    indexing_usd: float | None


@table("break_even")
class BreakEvenRow(Struct):
    corpus: Name
    system: Name
    cheaper_than: Name
    after_questions: int


@table("indexing")
class IndexingRow(Struct):
    corpus: Name
    stage: Name
    items: int
    tokens: int
    seconds: float
    usd: float | None


@table("latency")
class LatencyRow(SystemRow):
    median_seconds: float | None
    p95_seconds: float | None
    concurrency: float | None
    timed_alone: int
    median_seconds_alone: float | None
    median_search_seconds: float | None = None
    """In indexes, tools, the embedder and the reranker."""
    median_model_seconds: float | None = None


@table("usage")
class UsageRow(Struct):
    corpus: Name
    system: Name
    id: Id
    cluster: int
    usd: float | None
    seconds: float | None
    """None where there was no answer."""


def tokens(run: CorpusRun, system: str) -> TokensRow:
    outcomes = run.costed(system)
    measured = [outcome for outcome in outcomes if not outcome.answer.reported]
    used = [outcome.answer.usage for outcome in measured]
    return TokensRow(
        run.name,
        system,
        len(outcomes),
        calls=mean(usage.calls for usage in used),
        hops=mean(hops_taken(outcome, system in run.controls) for outcome in measured),
        prompt_tokens=mean(usage.prompt_tokens for usage in used),
        median_prompt_tokens=_quantile((usage.prompt_tokens for usage in used), 0.5),
        cached_tokens=mean(usage.cached_tokens for usage in used),
        completion_tokens=mean(usage.completion_tokens for usage in used),
        tokens_per_correct=tokens_per_correct(outcomes),
    )


def cost(run: CorpusRun, system: str) -> CostRow:
    outcomes = run.costed(system)

    graded = [each for each in outcomes if each.question.answer is not None]

    def spent(on: list[Outcome], discounted: bool) -> float | None:
        return total(run.spent(outcome, discounted=discounted) for outcome in on)

    def per_1000(discounted: bool) -> float | None:
        usd = spent(outcomes, discounted)
        return usd / len(outcomes) * 1000 if usd is not None and outcomes else None

    return CostRow(
        run.name,
        system,
        len(outcomes),
        usd_per_1000=per_1000(False),
        usd_per_1000_discounted=per_1000(True),
        usd_per_correct=per_correct(spent(graded, False), outcomes),
        usd_per_correct_discounted=per_correct(spent(graded, True), outcomes),
        indexing_usd=None if run.needs[system].is_own else total(map(run.index_usd, run.indexes_of[system])),
    )


def break_even(run: CorpusRun) -> list[BreakEvenRow]:
    """Where a system costs more to index and less to ask, the number of questions that repays the difference."""
    rows = []
    for a, b in permutations([cost(run, system) for system in run.outcomes if system not in run.controls], 2):
        if a.indexing_usd is None or b.indexing_usd is None or a.usd_per_1000 is None or b.usd_per_1000 is None:
            continue
        outlay, saving = a.indexing_usd - b.indexing_usd, (b.usd_per_1000 - a.usd_per_1000) / 1000
        if outlay > 0 and saving > 0:
            rows.append(BreakEvenRow(run.name, a.system, b.system, math.ceil(outlay / saving)))
    return rows


def indexing(run: CorpusRun) -> list[IndexingRow]:
    documents = run.manifest.documents
    pages, seconds = sum(each.pages for each in documents), sum(each.seconds for each in documents)
    return [IndexingRow(run.name, "pages", pages, 0, seconds, 0.0)] + [
        IndexingRow(
            run.name,
            name,
            build.items,
            sum(used.prompt_tokens + used.completion_tokens for used in build.usage.values()),
            build.seconds + sum(used.busy_seconds for used in build.usage.values()),
            run.index_usd(name),
        )
        for name, build in run.indexes.items()
    ]


def latency(run: CorpusRun, system: str) -> LatencyRow:
    """Of the questions that ended in an answer."""
    answered = [outcome for outcome in run.outcomes[system] if outcome.answer.status == "ok"]
    measured = [each for each in answered if not each.answer.reported]
    alone = [each for each in measured if each.answer.usage.busy_seconds >= ALONE * each.answer.usage.seconds]
    busy = sum(outcome.answer.usage.busy_seconds for outcome in answered)
    return LatencyRow(
        run.name,
        system,
        len(answered),
        median_seconds=_quantile(map(_seconds, answered), 0.5),
        p95_seconds=_quantile(map(_seconds, answered), 0.95),
        concurrency=sum(outcome.answer.usage.seconds for outcome in answered) / busy if busy else None,
        timed_alone=len(alone),
        median_seconds_alone=_quantile(map(_seconds, alone), 0.5),
        median_search_seconds=_quantile(map(_search_seconds, measured), 0.5),
        median_model_seconds=_quantile((each.answer.usage.seconds for each in measured), 0.5),
    )


def usage(run: CorpusRun) -> Iterator[UsageRow]:
    for system in run.outcomes:
        for each in run.costed(system):
            name, seconds = each.question.id, _seconds(each) if each.answer.status == "ok" else None
            yield UsageRow(run.name, system, name, run.clusters[name], run.spent(each), seconds)


def hops_taken(outcome: Outcome, is_control: bool) -> int:
    """A retriever's passages are one search. A control's were handed to it."""
    return sum(
        step.tool not in ("answer", "route", "split", "report", *["passages"] * is_control)
        for step in outcome.answer.trace
    )


def _search_seconds(outcome: Outcome) -> float:
    return outcome.answer.search_seconds + sum(used.seconds for used in outcome.answer.search_usage.values())


def _seconds(outcome: Outcome) -> float | None:
    reported = outcome.answer.reported
    return reported.seconds if reported else _search_seconds(outcome) + outcome.answer.usage.seconds


def _quantile(values: Iterable[float | None], level: float) -> float | None:
    listed = [value for value in values if value is not None]
    return float(np.quantile(listed, level)) if listed else None
