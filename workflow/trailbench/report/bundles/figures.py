"""Pair the results of two runs, and test whether their figures differ by more than chance."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.report.bundles.contents import Bundle, BundledResult
from trailbench.report.bundles.inputs import match_corpora
from trailbench.stats import ALPHA, Sample, compare, components

ResultMeasure = Callable[[BundledResult], float | None]
"""A function that returns one question's value for a figure, or None if it has none."""

SHARES: dict[str, ResultMeasure] = {
    "accuracy": lambda result: result.correct,
    "any gold page read": lambda result: result.any_gold,
    "all gold pages read": lambda result: result.all_gold,
}
AMOUNTS: dict[str, ResultMeasure] = {
    "tokens a question": lambda result: result.tokens,
    "billed USD per 1,000": lambda result: None if result.billed_usd is None else result.billed_usd * 1000,
}


@dataclass
class ResultsInBothRuns:
    """The results of one system on one corpus, in run A and in run B."""

    a: list[BundledResult] = field(default_factory=list)
    b: list[BundledResult] = field(default_factory=list)
    pairs: list[tuple[BundledResult, BundledResult]] = field(default_factory=list)
    """A's and B's result for each question that has the same id, words and gold data in both runs."""


MatchedResults = dict[tuple[str, str], ResultsInBothRuns]
"""The results of both runs by corpus, as run A names it, and system."""


@dataclass
class PairedFigure:
    """One measure of one system in both runs, over the questions that they share."""

    corpus: str
    system: str
    measure: str
    questions: int
    a: float
    b: float
    up: int
    """The number of questions on which B is higher."""
    down: int
    """The number of questions on which B is lower."""
    p: float
    """The p-value, corrected over all the figures of its measure."""
    clusters: int

    @property
    def moved(self) -> bool:
        """Say whether the runs differ by more than chance."""
        return self.p < ALPHA


def match_results(a: Bundle, b: Bundle, named: Sequence[str] = ()) -> MatchedResults:
    """Group the results of two runs by corpus and system, and pair them by question.

    `named` limits this to some systems. Each name is a system of both runs, or one of each, as in `bm25=hybrid`.
    """
    name_in_b = match_corpora(a, b)
    name_in_a = {b_name: a_name for a_name, b_name in name_in_b.items()}

    matched: defaultdict[tuple[str, str], ResultsInBothRuns] = defaultdict(ResultsInBothRuns)
    for name, result in _select_results(a, "A", named):
        matched[result.corpus, name].a.append(result)
    for name, result in _select_results(b, "B", named):
        corpus = name_in_a.get(result.corpus, result.corpus)
        matched[corpus, name].b.append(result)

    for (corpus, _), results in matched.items():
        if corpus not in name_in_b:
            continue
        hashes_a = a.provenance.corpora[corpus].questions
        hashes_b = b.provenance.corpora[name_in_b[corpus]].questions
        unchanged = {(new.id, new.repeat): new for new in results.b if hashes_a.get(new.id) == hashes_b[new.id]}
        results.pairs = [(old, unchanged[old.id, old.repeat]) for old in results.a if (old.id, old.repeat) in unchanged]
    return dict(matched)


def _select_results(run: Bundle, side: Literal["A", "B"], named: Sequence[str]) -> Iterator[tuple[str, BundledResult]]:
    """Yield each result of the named systems in one run, or else of all, with the name that it is compared under."""
    present = dict.fromkeys(result.system for result in run.results)
    system_by_name = {name: _system_on_side(name, side) for name in named or present}
    for system in system_by_name.values():
        if system not in present:
            raise TrailbenchError(f"Run {side} has no system `{system}`. {suggest(system, present)}")
    for result in run.results:
        for name, system in system_by_name.items():
            if system == result.system:
                yield name, result


def _system_on_side(name: str, side: Literal["A", "B"]) -> str:
    """Return one run's system from a name such as `bm25=hybrid`. A name with no `=` is the system of both runs."""
    if "=" not in name:
        return name
    system_a, system_b = name.split("=", 1)
    return system_a if side == "A" else system_b


def paired_figures(matched: MatchedResults) -> list[PairedFigure]:
    """Test each measure of each system with the report's own test. The figures of one measure are a family."""
    clusters = _joint_clusters(matched)
    figures = []
    for measure in SHARES | AMOUNTS:
        figures += _test_measure(measure, matched, clusters)
    return figures


def _test_measure(measure: str, matched: MatchedResults, clusters: dict[tuple[str, str], int]) -> list[PairedFigure]:
    """Return a figure of one measure for each corpus and system that has paired values of it."""
    family = {}
    samples = []
    for (corpus, system), results in matched.items():
        values = _paired_values(results, measure)
        if values:
            family[corpus, system] = list(values.values())
            gaps = [b - a for a, b in values.values()]
            samples.append(Sample(gaps, [clusters[corpus, question] for question in values]))

    figures = []
    for (corpus, system), test in zip(family, compare(samples), strict=True):
        pairs = family[corpus, system]
        figure = PairedFigure(
            corpus=corpus,
            system=system,
            measure=measure,
            questions=len(pairs),
            a=fmean(a for a, _ in pairs),
            b=fmean(b for _, b in pairs),
            up=sum(1 for gap in test.gaps.values if gap > 0),
            down=sum(1 for gap in test.gaps.values if gap < 0),
            p=test.adjusted,
            clusters=len(test.gaps.sizes),
        )
        figures.append(figure)
    return figures


def _paired_values(results: ResultsInBothRuns, measure: str) -> dict[str, tuple[float, float]]:
    """Return A's and B's value of a measure, as means over the repeats, for each question that has one in both."""
    value_of = (SHARES | AMOUNTS)[measure]
    repeats = defaultdict(list)
    for a, b in results.pairs:
        if not _counts_towards(measure, a, b):
            continue
        value_a = value_of(a)
        value_b = value_of(b)
        if value_a is not None and value_b is not None:
            repeats[a.id].append((value_a, value_b))
    return {name: (fmean(a for a, _ in pairs), fmean(b for _, b in pairs)) for name, pairs in repeats.items()}


def _counts_towards(measure: str, a: BundledResult, b: BundledResult) -> bool:
    """Say whether a question's two results can be compared on this measure."""
    if any(result.left_out or result.unfinished for result in (a, b)):
        return False
    if measure == "accuracy":
        return a.graded or b.graded
    if measure in AMOUNTS:
        return "does_not_fit" not in (a.status, b.status)
    return True


def _joint_clusters(matched: MatchedResults) -> dict[tuple[str, str], int]:
    """Return each question's cluster, by corpus and id. Questions that share a cluster in either run share one here."""
    memberships = {}
    for (corpus, _), results in matched.items():
        for a, b in results.pairs:
            # A bundle of release 0.1 names no clusters.
            memberships[corpus, a.id] = [
                (corpus, side, result.cluster) for side, result in enumerate((a, b)) if result.cluster is not None
            ]
    return components(memberships)
