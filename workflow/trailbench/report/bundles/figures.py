"""Whether the figures of two runs differ by more than chance."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from trailbench.config.strict import suggest
from trailbench.errors import TrailbenchError
from trailbench.report.bundles.contents import Bundle, BundledResult
from trailbench.report.bundles.inputs import match_corpora
from trailbench.stats import ALPHA, Sample, compare, components

SHARES: dict[str, Callable[[BundledResult], float | None]] = {
    "accuracy": lambda each: each.verdict == "correct",
    "any gold page read": lambda each: each.any_gold,
    "all gold pages read": lambda each: each.all_gold,
}
AMOUNTS: dict[str, Callable[[BundledResult], float | None]] = {
    "tokens a question": lambda each: each.tokens,
    "billed USD per 1,000": lambda each: None if each.billed_usd is None else each.billed_usd * 1000,
}


@dataclass
class Sides:
    """One system on one corpus, in each run."""

    a: list[BundledResult] = field(default_factory=list)
    b: list[BundledResult] = field(default_factory=list)
    pairs: list[tuple[BundledResult, BundledResult]] = field(default_factory=list)
    """On the questions that have the same id, words and gold data in both."""


@dataclass
class Figure:
    corpus: str
    system: str
    measure: str
    questions: int
    a: float
    b: float
    up: int
    down: int
    p: float
    """Corrected over all the figures of its measure."""
    clusters: int

    @property
    def moved(self) -> bool:
        return self.p < ALPHA


def line_up(a: Bundle, b: Bundle, named: Sequence[str] = ()) -> dict[tuple[str, str], Sides]:
    """By corpus, as A names it, and system. Each that is named is one system, or one of each run, as `bm25=hybrid`."""
    matched = match_corpora(a, b)
    renamed = {other: name for name, other in matched.items()}
    sides: defaultdict[tuple[str, str], Sides] = defaultdict(Sides)
    for side, (letter, bundle) in enumerate((("A", a), ("B", b))):
        present = dict.fromkeys(result.system for result in bundle.results)
        wanted = {name: name.split("=", 1)[-side] for name in named or present}
        for system in (system for system in wanted.values() if system not in present):
            raise TrailbenchError(f"Run {letter} has no system `{system}`. {suggest(system, present)}")
        for result in bundle.results:
            corpus = renamed.get(result.corpus, result.corpus) if side else result.corpus
            for name in (name for name, system in wanted.items() if system == result.system):
                (sides[corpus, name].b if side else sides[corpus, name].a).append(result)
    for (corpus, _), both in sides.items():
        if corpus in matched:
            ours, theirs = a.provenance.corpora[corpus].questions, b.provenance.corpora[matched[corpus]].questions
            others = {each.id: each for each in both.b if ours.get(each.id) == theirs[each.id]}
            both.pairs = [(each, others[each.id]) for each in both.a if each.id in others]
    return dict(sides)


def paired_figures(sides: dict[tuple[str, str], Sides]) -> list[Figure]:
    """By the report's own test. The figures of one measure are a family."""
    clusters, figures = _clusters(sides), []
    for name, measure in (SHARES | AMOUNTS).items():
        family = {key: found for key, both in sides.items() if (found := _values(both, name, measure))}
        samples = [
            Sample([b - a for a, b in values.values()], [clusters[corpus, question] for question in values])
            for (corpus, _), values in family.items()
        ]
        for (key, values), test in zip(family.items(), compare(samples), strict=True):
            gaps, (a, b) = test.gaps.values, map(fmean, zip(*values.values(), strict=True))
            counts = (sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps))
            figures.append(Figure(*key, name, len(values), a, b, *counts, test.adjusted, len(test.gaps.sizes)))
    return figures


def _values(both: Sides, name: str, measure: Callable[[BundledResult], float | None]) -> dict[str, tuple[float, float]]:
    return {
        a.id: (float(first), float(second))
        for a, b in both.pairs
        if not any(each.left_out or each.unfinished for each in (a, b))
        if (
            a.graded or b.graded if name == "accuracy" else name in SHARES or "does_not_fit" not in (a.status, b.status)
        )
        if (first := measure(a)) is not None and (second := measure(b)) is not None
    }


def _clusters(sides: dict[tuple[str, str], Sides]) -> dict[tuple[str, str], int]:
    """Questions that are one unit in either run. A bundle of release 0.1 names no clusters."""
    return components(
        {
            (corpus, pair[0].id): [
                (corpus, side, each.cluster) for side, each in enumerate(pair) if each.cluster is not None
            ]
            for (corpus, _), both in sides.items()
            for pair in both.pairs
        }
    )
