"""The one test of paired differences: the signs of whole clusters are flipped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trailbench.stats.clustered import Sample, mean_interval
from trailbench.stats.independent import ALPHA, newcombe, proportion
from trailbench.stats.sign_flips import max_t, p_value

_JUST_ABOVE_ZERO = 1e-6


@dataclass(frozen=True)
class Comparison:
    gaps: Sample
    p: float
    adjusted: float
    """For the whole family that it was tested in."""

    @property
    def conclusive(self) -> bool:
        return self.adjusted < ALPHA

    @property
    def interval(self) -> tuple[float, float]:
        """Of a difference of shares. It holds 0 unless the test is conclusive, and is widened to that end."""
        (low, high), question = difference_interval(self.gaps), 1 / len(self.gaps.values)
        if not self.conclusive:
            return (low if low < 0 else -question), (high if high > 0 else question)
        return (max(low, _JUST_ABOVE_ZERO), high) if self.gaps.mean > 0 else (low, min(high, -_JUST_ABOVE_ZERO))


def compare(family: Sequence[Sample]) -> list[Comparison]:
    """The chance that any of them is conclusive by luck is ALPHA. A cluster's number means the same in all."""
    if len(family) < 2:
        return [Comparison(gaps, p := p_value(gaps.totals), p) for gaps in family]
    clusters = np.unique(np.concatenate([gaps.clusters for gaps in family]))
    totals = np.zeros((len(clusters) + 2, len(family)))
    for column, gaps in enumerate(family):
        np.add.at(totals[:, column], np.searchsorted(clusters, gaps.clusters), np.asarray(gaps.values, float))
        totals[-2:, column] = gaps.slack, -gaps.slack
    together = max_t(totals[totals.any(axis=1)])
    alone = [p_value(gaps.totals) for gaps in family]
    return [Comparison(gaps, p, max(p, float(q))) for gaps, p, q in zip(family, alone, together, strict=True)]


def difference_interval(gaps: Sample, tail: float = ALPHA / 2) -> tuple[float, float]:
    """Of a difference of shares. It also covers a score interval, since flips understate few disagreements."""
    values, count = np.asarray(gaps.values, float), len(gaps.values)
    won, lost = (proportion(min(count, float(np.sum(np.maximum(side * values, 0)))), count, tail) for side in (1, -1))
    odds = won.value * lost.value / max(1e-9, (1 - won.value) * (1 - lost.value))
    scored = newcombe(won, lost, -math.sqrt(min(1, odds)))
    low, high = mean_interval(gaps, tail) or (-1.0, 1.0)
    return max(-1.0, min(low, scored[0])), min(1.0, max(high, scored[1]))
