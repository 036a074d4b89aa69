"""The figures that a criterion can be about. Each comes from the report's tables alone, so anyone can check it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from trailbench.analysis.comparisons import CorrectedPairRow, PairRow
from trailbench.analysis.correction import CorrectedRow
from trailbench.analysis.expense import UsageRow
from trailbench.analysis.forests import ForestRow
from trailbench.analysis.locating import LocateRow
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import VerdictRow
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import Metric, Where
from trailbench.stats import Sample, compare, mean_interval, quantile_interval, share_interval

CORRECTED = "Corrected for the judge."


@dataclass(frozen=True)
class Measurement:
    """One figure that a criterion is about, with its interval if it has one."""

    corpus: str
    system: str
    figure: float | None
    questions: int | None
    low: float | None = None
    high: float | None = None
    doubt: str = ""
    """Why the figure cannot settle a claim, whatever it is."""
    note: str = ""


class _QuestionResult(NamedTuple):
    """One system's results on one question, as means over its repeats. None is not known."""

    cluster: int
    correct: float | None
    any_gold: float | None
    all_gold: float | None
    tokens: float | None


def _results(tables: Tables, corpus: str, system: str | None, where: Where) -> dict[str, _QuestionResult]:
    """Return a system's results on each question that a criterion is about."""
    repeats = defaultdict(list)
    for row in tables[VerdictRow]:
        if (row.corpus, row.system) == (corpus, system) and (row.hops or 0) >= (where.least_hops or 0):
            repeats[row.id].append(row)

    results = {}
    for number, (question_id, rows) in enumerate(repeats.items()):
        cluster = rows[0].cluster
        results[question_id] = _QuestionResult(
            number if cluster is None else cluster,  # the tables of release 0.1 have no clusters
            correct=_mean([row.verdict == "correct" for row in rows if row.graded]),
            any_gold=_mean([row.any_gold for row in rows]),
            all_gold=_mean([row.all_gold for row in rows]),
            tokens=_mean([row.tokens for row in rows]),
        )
    return results


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _corpora(tables: Tables) -> list[str]:
    return [row.corpus for row in tables[CorpusRow]]


def _pairs(tables: Tables, where: Where) -> Iterator[tuple[str, list[tuple[_QuestionResult, _QuestionResult]]]]:
    """Yield each corpus with the results of a criterion's two systems, on the questions that both were graded on."""
    for corpus in _corpora(tables):
        first = _results(tables, corpus, where.system, where)
        second = _results(tables, corpus, where.against, where)
        shared = [(first[question_id], second[question_id]) for question_id in first if question_id in second]
        graded = [(a, b) for a, b in shared if a.correct is not None and b.correct is not None]
        if graded:
            yield corpus, graded


def _share(field: str, tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield the mean of one field of a system's results, over the questions where it is known."""
    for corpus in _corpora(tables):
        results = _results(tables, corpus, where.system, where).values()
        known = [result for result in results if getattr(result, field) is not None]
        if known:
            sample = Sample([getattr(result, field) for result in known], [result.cluster for result in known])
            share, low, high = share_interval(sample)
            yield Measurement(corpus, "", share, len(known), low, high)


def accuracy(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield a system's accuracy: the corrected one if there is one, and the criterion is about all questions."""
    corrected = {row.corpus: row for row in tables[CorrectedRow] if row.system == where.system}
    for judged in _share("correct", tables, where):
        row = corrected.get(judged.corpus)
        if row and not where.least_hops:
            yield replace(judged, figure=row.accuracy, low=row.low, high=row.high, note=CORRECTED)
        else:
            yield judged


def accuracy_lead(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield the report's own test of a pair. A slice of the questions is tested in the same way, by itself."""
    for corpus, pairs in _pairs(tables, where):
        leads = [(a.correct or 0) - (b.correct or 0) for a, b in pairs]
        row = None if where.least_hops else _reported_test(tables, corpus, where)
        if row and row.questions != len(pairs):
            row = None  # it also counts questions with no gold answer, and a criterion is about accuracy
        if row and row.low is not None and row.high is not None and row.p_adjusted is not None:
            sign = 1 if row.system_a == where.system else -1
            lead = sign * row.difference
            low, high = sorted((sign * row.low, sign * row.high))
            p = row.p_adjusted
        else:
            (test,) = compare([Sample(leads, [a.cluster for a, _ in pairs])])
            lead = test.gaps.mean
            low, high = test.interval
            p = test.p

        if isinstance(row, CorrectedPairRow):
            note = f"{CORRECTED} p = {p:.3f}."
        else:
            note = f"Won {sum(gap > 0 for gap in leads)}, lost {sum(gap < 0 for gap in leads)}, p = {p:.3f}."
        yield Measurement(corpus, "", lead, len(leads), low, high, note=note)


def _reported_test(tables: Tables, corpus: str, where: Where) -> CorrectedPairRow | PairRow | None:
    """Return the report's test of a criterion's two systems: the corrected one, if there is one."""
    rows: list[CorrectedPairRow | PairRow] = [*tables[CorrectedPairRow], *tables[PairRow]]
    for row in rows:
        if row.corpus == corpus and {row.system_a, row.system_b} == {where.system, where.against}:
            return row
    return None


def token_ratio(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield one system's tokens per correct answer, as a multiple of another's."""
    for corpus, pairs in _pairs(tables, where):
        if any(a.tokens is None or b.tokens is None for a, b in pairs):
            continue
        # The ratio is the product of the means of the first two columns, over that of the last two.
        columns = np.array([(a.tokens, b.correct, b.tokens, a.correct) for a, b in pairs])
        means = columns.mean(axis=0)
        if not means.all():
            yield Measurement(corpus, "", None, len(pairs), doubt="A system has no correct answer.")
            continue
        ratio = float(means[0] * means[1] / means[2] / means[3])

        # What each question adds to the ratio's logarithm, to the first order.
        influence = (columns / means @ [1, 1, -1, -1]).tolist()
        ends = mean_interval(Sample(influence, [a.cluster for a, _ in pairs]))
        if ends:
            ends = (ratio * math.exp(ends[0]), ratio * math.exp(ends[1]))
        yield _bounded(corpus, ratio, len(pairs), ends)


def _usage(tables: Tables, where: Where, column: str) -> Iterator[tuple[str, Sample, int]]:
    """Yield each corpus with the known values in one column of a system's usage, and their number of questions."""
    for corpus in _corpora(tables):
        asked = _results(tables, corpus, where.system, where)
        rows = [row for row in tables[UsageRow] if (row.corpus, row.system) == (corpus, where.system)]
        known = [row for row in rows if row.id in asked and getattr(row, column) is not None]
        if known:
            sample = Sample([getattr(row, column) for row in known], [row.cluster for row in known])
            yield corpus, sample, len({row.id for row in known})


def usd_per_1000(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield what a thousand of a system's answers cost."""
    for corpus, usd, questions in _usage(tables, where, "usd"):
        ends = mean_interval(usd)
        if ends:
            ends = (1000 * ends[0], 1000 * ends[1])
        yield _bounded(corpus, 1000 * usd.mean, questions, ends)


def _seconds(level: float, tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield a quantile of the time that a system's answers took."""
    for corpus, seconds, questions in _usage(tables, where, "seconds"):
        figure = float(np.quantile(seconds.values, level))
        yield _bounded(corpus, figure, questions, quantile_interval(seconds, level))


def _bounded(corpus: str, figure: float, questions: int, ends: tuple[float, float] | None) -> Measurement:
    """Return a measurement with its interval, or with a doubt if there is none."""
    if ends is None:
        doubt = "The questions or documents are too few for an interval."
        return Measurement(corpus, "", figure, questions, doubt=doubt)
    return Measurement(corpus, "", figure, questions, *ends)


def locate_recall_at_5(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield how often the way of locating that the systems use has a gold page among its first five."""
    return (Measurement(row.corpus, "", row.recall_at_5, row.questions) for row in tables[LocateRow] if row.used)


def passports_within_contract(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield the share of the passports that keep to their length and form."""
    for row in tables[ForestRow]:
        note = f"{row.within_contract} of {row.nodes}."
        yield Measurement(row.corpus, "", row.within_contract / row.nodes, None, note=note)


def broken_links(tables: Tables, where: Where) -> Iterator[Measurement]:
    """Yield the number of a forest's links that lead nowhere."""
    for row in tables[ForestRow]:
        yield Measurement(row.corpus, "", row.broken_links, None)


Metrics = Mapping[Metric, Callable[[Tables, Where], Iterator[Measurement]]]
METRICS: Metrics = {
    "accuracy": accuracy,
    "accuracy_lead": accuracy_lead,
    "token_ratio": token_ratio,
    "usd_per_1000": usd_per_1000,
    "median_seconds": partial(_seconds, 0.5),
    "p95_seconds": partial(_seconds, 0.95),
    "any_gold_read": partial(_share, "any_gold"),
    "all_gold_read": partial(_share, "all_gold"),
    "locate_recall_at_5": locate_recall_at_5,
    "passports_within_contract": passports_within_contract,
    "broken_links": broken_links,
}
