"""The figures that a criterion can be about. Each comes from the report's tables alone, so anyone can check it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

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
    corpus: str
    system: str
    figure: float | None
    questions: int | None
    low: float | None = None
    high: float | None = None
    doubt: str = ""
    """Why the figure cannot settle a claim, whatever it is."""
    note: str = ""


def _rows(tables: Tables, corpus: str, system: str | None, where: Where) -> dict[str, VerdictRow]:
    rows = (row for row in tables[VerdictRow] if (row.corpus, row.system) == (corpus, system))
    return {row.id: row for row in rows if (row.hops or 0) >= (where.least_hops or 0)}


def _corpora(tables: Tables) -> list[str]:
    return [row.corpus for row in tables[CorpusRow]]


def _pairs(tables: Tables, where: Where) -> Iterator[tuple[str, list[tuple[VerdictRow, VerdictRow]]]]:
    for corpus in _corpora(tables):
        first, second = (_rows(tables, corpus, system, where) for system in (where.system, where.against))
        if pairs := [(a, b) for name, a in first.items() if a.graded and (b := second.get(name)) and b.graded]:
            yield corpus, pairs


def _sample(values: Sequence[float], rows: Sequence[VerdictRow | UsageRow]) -> Sample:
    """The tables of release 0.1 have no clusters."""
    return Sample(values, [place if row.cluster is None else row.cluster for place, row in enumerate(rows)])


def _share(mark: Callable[[VerdictRow], bool | None], tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus in _corpora(tables):
        if rows := [row for row in _rows(tables, corpus, where.system, where).values() if mark(row) is not None]:
            share, low, high = share_interval(_sample([bool(mark(row)) for row in rows], rows))
            yield Measurement(corpus, "", share, len(rows), low, high)


def accuracy(tables: Tables, where: Where) -> Iterator[Measurement]:
    corrected = {row.corpus: row for row in tables[CorrectedRow] if row.system == where.system and not where.least_hops}
    for judged in _share(lambda row: row.verdict == "correct" if row.graded else None, tables, where):
        row = corrected.get(judged.corpus)
        yield replace(judged, figure=row.accuracy, low=row.low, high=row.high, note=CORRECTED) if row else judged


def accuracy_lead(tables: Tables, where: Where) -> Iterator[Measurement]:
    """The report's own test of that pair. A slice of the questions is tested in the same way, by itself."""
    tested: list[CorrectedPairRow | PairRow] = [] if where.least_hops else [*tables[CorrectedPairRow], *tables[PairRow]]
    for corpus, pairs in _pairs(tables, where):
        leads = [(a.verdict == "correct") - (b.verdict == "correct") for a, b in pairs]
        note = f"Won {leads.count(1)}, lost {leads.count(-1)}"
        names = {where.system, where.against}
        row = next((row for row in tested if row.corpus == corpus and {row.system_a, row.system_b} == names), None)
        if row and row.low is not None and row.high is not None and row.p_adjusted is not None:
            sign, p = 1 if row.system_a == where.system else -1, row.p_adjusted
            lead, (low, high) = sign * row.difference, sorted((sign * row.low, sign * row.high))
        else:
            (alone,) = compare([_sample(leads, [a for a, _ in pairs])])
            lead, (low, high), p = alone.gaps.mean, alone.interval, alone.p
        note = f"{CORRECTED} p = {p:.3f}." if isinstance(row, CorrectedPairRow) else f"{note}, p = {p:.3f}."
        yield Measurement(corpus, "", lead, len(leads), low, high, note=note)


def token_ratio(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus, pairs in _pairs(tables, where):
        if any(row.tokens is None for pair in pairs for row in pair):
            continue
        columns = np.array([(a.tokens, b.verdict == "correct", b.tokens, a.verdict == "correct") for a, b in pairs])
        if not (means := columns.mean(axis=0)).all():
            yield Measurement(corpus, "", None, len(pairs), doubt="A system has no correct answer.")
            continue
        ratio = float(means[0] * means[1] / means[2] / means[3])
        # What each question adds to the ratio's logarithm, to the first order.
        ends = mean_interval(_sample((columns / means @ [1, 1, -1, -1]).tolist(), [a for a, _ in pairs]))
        yield _bounded(corpus, ratio, len(pairs), ends and (ratio * math.exp(ends[0]), ratio * math.exp(ends[1])))


def _usage(tables: Tables, where: Where, column: str) -> Iterator[tuple[str, Sample]]:
    for corpus in _corpora(tables):
        asked = _rows(tables, corpus, where.system, where)
        rows = (
            row for row in tables[UsageRow] if (row.corpus, row.system) == (corpus, where.system) and row.id in asked
        )
        if known := [row for row in rows if getattr(row, column) is not None]:
            yield corpus, _sample([getattr(row, column) for row in known], known)


def usd_per_1000(tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus, usd in _usage(tables, where, "usd"):
        ends = mean_interval(usd)
        yield _bounded(corpus, 1000 * usd.mean, len(usd.values), ends and (1000 * ends[0], 1000 * ends[1]))


def _seconds(level: float, tables: Tables, where: Where) -> Iterator[Measurement]:
    for corpus, seconds in _usage(tables, where, "seconds"):
        figure = float(np.quantile(seconds.values, level))
        yield _bounded(corpus, figure, len(seconds.values), quantile_interval(seconds, level))


def _bounded(corpus: str, figure: float, questions: int, ends: tuple[float, float] | None) -> Measurement:
    if ends is None:
        return Measurement(
            corpus, "", figure, questions, doubt="The questions or documents are too few for an interval."
        )
    return Measurement(corpus, "", figure, questions, *ends)


def locate_recall_at_5(tables: Tables, where: Where) -> Iterator[Measurement]:
    return (Measurement(row.corpus, "", row.recall_at_5, row.questions) for row in tables[LocateRow] if row.used)


def passports_within_contract(tables: Tables, where: Where) -> Iterator[Measurement]:
    for row in tables[ForestRow]:
        note = f"{row.within_contract} of {row.nodes}."
        yield Measurement(row.corpus, "", row.within_contract / row.nodes, None, note=note)


def broken_links(tables: Tables, where: Where) -> Iterator[Measurement]:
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
    "any_gold_read": partial(_share, lambda row: row.any_gold),
    "all_gold_read": partial(_share, lambda row: row.all_gold),
    "locate_recall_at_5": locate_recall_at_5,
    "passports_within_contract": passports_within_contract,
    "broken_links": broken_links,
}
