"""Whether the figures of two runs differ by more than chance."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from trailbench.analysis.study import NOT_ATTEMPTED
from trailbench.report.bundles.contents import Bundle, Result
from trailbench.report.bundles.inputs import match_corpora
from trailbench.stats import ALPHA, holm, mcnemar

RESAMPLES = 20_000

SHARES: dict[str, Callable[[Result], float | None]] = {
    "accuracy": lambda each: each.verdict == "correct" if each.graded else None,
    "any gold page read": lambda each: each.any_gold,
    "all gold pages read": lambda each: each.all_gold,
}
AMOUNTS: dict[str, Callable[[Result], float | None]] = {
    "tokens a question": lambda each: each.tokens,
    "billed USD per 1,000": lambda each: None if each.billed_usd is None else each.billed_usd * 1000,
}


@dataclass
class Sides:
    """One system on one corpus, in each run."""

    a: list[Result] = field(default_factory=list)
    b: list[Result] = field(default_factory=list)
    pairs: list[tuple[Result, Result]] = field(default_factory=list)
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
    """After Holm's correction, over all the figures of its measure."""

    @property
    def moved(self) -> bool:
        return self.p < ALPHA


def line_up(a: Bundle, b: Bundle) -> dict[tuple[str, str], Sides]:
    """By corpus, as A names it, and system."""
    matched = match_corpora(a, b)
    renamed = {other: name for name, other in matched.items()}
    sides: defaultdict[tuple[str, str], Sides] = defaultdict(Sides)
    for result in a.results:
        sides[result.corpus, result.system].a.append(result)
    for result in b.results:
        sides[renamed.get(result.corpus, result.corpus), result.system].b.append(result)
    for (corpus, _), both in sides.items():
        if corpus in matched:
            ours, theirs = a.provenance.corpora[corpus].questions, b.provenance.corpora[matched[corpus]].questions
            others = {each.id: each for each in both.b if ours.get(each.id) == theirs[each.id]}
            both.pairs = [(each, others[each.id]) for each in both.a if each.id in others]
    return dict(sides)


def paired_figures(sides: dict[tuple[str, str], Sides]) -> list[Figure]:
    figures = []
    for name, measure in (SHARES | AMOUNTS).items():
        family = []
        for (corpus, system), both in sides.items():
            values = [
                (float(first), float(second))
                for a, b in both.pairs
                if a.status not in NOT_ATTEMPTED and b.status not in NOT_ATTEMPTED
                if not (a.unfinished or b.unfinished)
                if (first := measure(a)) is not None and (second := measure(b)) is not None
            ]
            if not values:
                continue
            gaps = [second - first for first, second in values if second != first]
            up, down = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
            p = mcnemar(up, down) if name in SHARES else sign_flip(gaps)
            mean_a, mean_b = map(fmean, zip(*values, strict=True))
            family.append(Figure(corpus, system, name, len(values), mean_a, mean_b, up, down, p))
        for figure, adjusted in zip(family, holm([each.p for each in family]), strict=True):
            figure.p = adjusted
        figures += family
    return figures


def sign_flip(gaps: Sequence[float]) -> float:
    """The p-value of Fisher's permutation test that paired differences have a mean of 0. It is exact for a few."""
    if not gaps:
        return 1.0
    is_exact = 2 ** len(gaps) <= RESAMPLES
    totals, generator = np.zeros(1 if is_exact else RESAMPLES), np.random.default_rng(0)
    for gap in gaps:
        if is_exact:
            totals = np.concatenate([totals + gap, totals - gap])
        else:
            totals += generator.choice([gap, -gap], RESAMPLES)
    as_far = int(np.sum(np.abs(totals) >= abs(sum(gaps)) * (1 - 1e-9)))
    return as_far / len(totals) if is_exact else (as_far + 1) / (RESAMPLES + 1)
