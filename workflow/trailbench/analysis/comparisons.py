"""Paired comparisons of systems on the same questions."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from msgspec import Struct

from trailbench.analysis.correction import corrected_scores
from trailbench.analysis.decisions import decide
from trailbench.analysis.leaderboard import leaderboard
from trailbench.analysis.rows import Count, FailureRow, Name, table
from trailbench.analysis.study import CorpusRun
from trailbench.stats import Comparison, Sample, holm, mean_interval
from trailbench.stats.independent import smallest_significant_lead
from trailbench.stats.paired import difference_interval
from trailbench.stats.power import least_clusters
from trailbench.stats.ranking import Pair, SystemScores, compare_pairs


@table("paired")
class PairRow(Struct):
    """The test of two systems' accuracy, by the judge's verdicts."""

    corpus: Name
    family: Name
    system_a: Name
    system_b: Name
    questions: int
    only_a: Count
    only_b: Count
    difference: float
    p: float
    p_holm: float
    """Adjusted by Holm's method over all the pairs of its family. It decides nothing."""
    detectable: float | None
    conclusive: bool
    p_adjusted: float | None = None
    low: float | None = None
    high: float | None = None
    with_baseline: bool = False


@table("corrected_paired")
class CorrectedPairRow(Struct):
    """The same test, corrected by a person's random review."""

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
    """How far two systems differ in one measure, with an interval that is not corrected for their number."""

    corpus: Name
    system_a: Name
    system_b: Name
    measure: Name
    questions: int
    difference: float
    low: float | None
    high: float | None


def paired_tests(run: CorpusRun) -> Iterator[Struct]:
    """Test every pair by the judge's verdicts, and by the corrected ones if there are any. Those then decide."""
    scores = run.scores()
    pairs = compare_pairs(scores, run.baseline, run.controls)
    yield from _pair_rows(run, "systems", _between_candidates(run, pairs))
    yield from _pair_rows(run, "controls", {pair: test for pair, test in pairs.items() if run.controls & set(pair)})
    yield from _differences(run, pairs)

    corrected = corrected_scores(run)
    if corrected:
        scores = corrected
        pairs = compare_pairs(corrected, run.baseline, run.controls)
        yield from (_corrected_row(run, pair, test) for pair, test in pairs.items())

    rows = leaderboard(run, scores, pairs)
    yield from rows
    candidates = [row for row in rows if not row.control]
    if len(candidates) > 1:
        yield decide(run, scores, candidates, corrected is not None)

    tests = _between_candidates(run, pairs).values()
    undecided = sum(not test.conclusive for test in tests)
    if undecided:
        detail = "Not told apart, which does not make them equal."
        yield FailureRow(run.name, "comparison too small", "", f"{undecided} of {len(tests)} pairs", detail)


def _between_candidates(run: CorpusRun, pairs: Mapping[Pair, Comparison]) -> dict[Pair, Comparison]:
    """Return the tests of the pairs in which neither system is a control."""
    return {pair: test for pair, test in pairs.items() if run.controls.isdisjoint(pair)}


def _pair_rows(run: CorpusRun, family: str, pairs: Mapping[Pair, Comparison]) -> Iterator[PairRow]:
    """Yield the rows of one family of tests."""
    holm_values = holm([test.p for test in pairs.values()])
    with_baseline = [pair for pair in pairs if run.baseline in pair]
    for (pair, test), p_holm in zip(pairs.items(), holm_values, strict=True):
        leads = test.gaps.values
        low, high = test.interval
        yield PairRow(
            run.name,
            family,
            *pair,
            questions=len(leads),
            only_a=run.count(round(run.repeats * sum(lead for lead in leads if lead > 0))),
            only_b=run.count(round(run.repeats * sum(-lead for lead in leads if lead < 0))),
            difference=test.gaps.mean,
            p=test.p,
            p_holm=p_holm,
            detectable=_detectable(test, len(with_baseline) if pair in with_baseline else len(pairs)),
            conclusive=test.conclusive,
            p_adjusted=test.adjusted,
            low=low,
            high=high,
            with_baseline=pair in with_baseline,
        )


def _corrected_row(run: CorpusRun, pair: Pair, test: Comparison) -> CorrectedPairRow:
    return CorrectedPairRow(
        run.name,
        *pair,
        len(test.gaps.values),
        test.gaps.mean,
        *test.interval,
        p_adjusted=test.adjusted,
        conclusive=test.conclusive,
        with_baseline=run.baseline in pair,
    )


def _detectable(test: Comparison, family_size: int) -> float | None:
    """Return roughly the smallest gap that could have shown, given how often the two disagree, and how much in step."""
    gaps = test.gaps
    questions = len(gaps.values)
    discordant = sum(1 for lead in gaps.values if lead)
    # Questions of one cluster that go the same way count for less than as many single questions.
    in_step = math.sqrt(max(1, float(gaps.totals @ gaps.totals) / max(1, discordant)))
    needed = smallest_significant_lead(discordant, family_size) * in_step

    # The estimate must not contradict the test itself.
    seen = abs(sum(gaps.values))
    needed = min(needed, seen) if test.conclusive else max(needed, seen + 1)
    if needed > questions or len(gaps.sizes) < least_clusters():
        return None
    return needed / questions


def _differences(run: CorpusRun, pairs: Mapping[Pair, Comparison]) -> Iterator[DifferenceRow]:
    """Yield how each pair of candidates differs in accuracy, evidence, tokens and cost."""
    fitting = run.frame[run.frame.status != "does_not_fit"]
    fitting = fitting.assign(usd=fitting.usd * 1000)
    measures: list[tuple[str, SystemScores, Callable[[Sample], tuple[float, float] | None]]] = [
        ("any gold page read", run.scores("any_gold"), difference_interval),
        ("tokens", run.scores("tokens", fitting), mean_interval),
        ("usd per 1,000", run.scores("usd", fitting), mean_interval),
    ]
    for pair in combinations(run.candidates, 2):
        if pair in pairs:
            test = pairs[pair]
            yield DifferenceRow(run.name, *pair, "accuracy", len(test.gaps.values), test.gaps.mean, *test.interval)
        for name, values, interval in measures:
            gaps = values.gaps(*pair)
            if gaps.values:
                low, high = interval(gaps) or (None, None)
                yield DifferenceRow(run.name, *pair, name, len(gaps.values), gaps.mean, low, high)
