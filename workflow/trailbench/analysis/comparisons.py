"""Paired comparisons of systems on the same questions."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from msgspec import Struct

from trailbench.analysis.correction import corrected_marks
from trailbench.analysis.rows import FailureRow, Name, table
from trailbench.analysis.standings import standings
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.stats import Comparison, Sample, holm, mean_interval
from trailbench.stats.independent import smallest_significant_lead
from trailbench.stats.paired import difference_interval
from trailbench.stats.power import least_clusters
from trailbench.stats.ranking import Pair, compare_pairs


@table("paired")
class PairRow(Struct):
    corpus: Name
    family: Name
    system_a: Name
    system_b: Name
    questions: int
    only_a: int
    only_b: int
    difference: float
    p: float
    p_holm: float
    """Over all the pairs of its family. It decides nothing."""
    detectable: float | None
    conclusive: bool
    p_adjusted: float | None = None
    low: float | None = None
    high: float | None = None
    with_baseline: bool = False


@table("corrected_paired")
class CorrectedPairRow(Struct):
    corpus: Name
    system_a: Name
    system_b: Name
    questions: int
    difference: float
    low: float
    high: float
    p_adjusted: float
    conclusive: bool
    with_baseline: bool


@table("differences")
class DifferenceRow(Struct):
    corpus: Name
    system_a: Name
    system_b: Name
    measure: Name
    questions: int
    difference: float
    low: float | None
    high: float | None


def paired_tests(run: CorpusRun) -> Iterator[Struct]:
    """By the judge's verdicts, and by the corrected ones if there are any. Those then decide."""
    marks = run.marks()
    pairs = compare_pairs(marks, run.baseline, run.controls)
    for family in ("systems", "controls"):
        yield from _family(
            run, family, {p: c for p, c in pairs.items() if run.controls.isdisjoint(p) == (family == "systems")}
        )
    yield from _differences(run, pairs)
    if corrected := corrected_marks(run):
        marks, pairs = corrected, compare_pairs(corrected, run.baseline, run.controls)
        for pair, each in pairs.items():
            (a, b), (low, high), count = pair, each.interval, len(each.gaps.values)
            yield CorrectedPairRow(
                run.name, a, b, count, each.gaps.mean, low, high, each.adjusted, each.conclusive, run.baseline in pair
            )
    yield from standings(run, marks, pairs, corrected is not None)
    competing = [each for pair, each in pairs.items() if run.controls.isdisjoint(pair)]
    if undecided := sum(not each.conclusive for each in competing):
        subject, detail = f"{undecided} of {len(competing)} pairs", "Not told apart, which does not make them equal."
        yield FailureRow(run.name, "comparison too small", "", subject, detail)


def _family(run: CorpusRun, family: str, pairs: Mapping[Pair, Comparison]) -> Iterator[PairRow]:
    for (pair, each), p_holm in zip(pairs.items(), holm([each.p for each in pairs.values()]), strict=True):
        leads, with_baseline = list(each.gaps.values), run.baseline in pair
        tested = sum(run.baseline in other for other in pairs) if with_baseline else len(pairs)
        low, high = each.interval
        yield PairRow(
            run.name,
            family,
            *pair,
            questions=len(leads),
            only_a=leads.count(1),
            only_b=leads.count(-1),
            difference=each.gaps.mean,
            p=each.p,
            p_holm=p_holm,
            detectable=_detectable(each, tested),
            conclusive=each.conclusive,
            p_adjusted=each.adjusted,
            low=low,
            high=high,
            with_baseline=with_baseline,
        )


def _detectable(comparison: Comparison, tested: int) -> float | None:
    """Roughly the smallest gap that could have shown, given how often the two disagree, and how much in step."""
    gaps, count = comparison.gaps, len(comparison.gaps.values)
    discordant = sum(map(bool, gaps.values))
    in_step = math.sqrt(max(1, float(gaps.totals @ gaps.totals) / max(1, discordant)))
    lead, seen = smallest_significant_lead(discordant, tested) * in_step, abs(sum(gaps.values))
    lead = min(lead, seen) if comparison.conclusive else max(lead, seen + 1)
    return lead / count if lead <= count and len(gaps.sizes) >= least_clusters() else None


def _differences(run: CorpusRun, pairs: Mapping[Pair, Comparison]) -> Iterator[DifferenceRow]:
    def if_costed(amount: Callable[[Outcome], float | None]) -> Callable[[Outcome], float | None]:
        return lambda each: None if each.answer.status == "does_not_fit" else amount(each)

    found = run.marks(lambda each: each.gold_read[0])
    tokens = run.marks(if_costed(lambda each: each.tokens))
    usd = run.marks(if_costed(lambda each: None if (spent := run.spent(each)) is None else spent * 1000))
    for pair in combinations(run.rivals, 2):
        measures: list[tuple[str, Sample, Callable[[Sample], tuple[float, float] | None]]] = [
            ("any gold page read", found.gaps(*pair), difference_interval),
            ("tokens", tokens.gaps(*pair), mean_interval),
            ("usd per 1,000", usd.gaps(*pair), mean_interval),
        ]
        if each := pairs.get(pair):
            yield DifferenceRow(run.name, *pair, "accuracy", len(each.gaps.values), each.gaps.mean, *each.interval)
        for name, gaps, interval in measures:
            if gaps.values:
                yield DifferenceRow(run.name, *pair, name, len(gaps.values), gaps.mean, *interval(gaps) or (None, None))
