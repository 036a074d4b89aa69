"""How many questions a claim needs, by the normal approximation, for a power of 80%."""

import math
from collections.abc import Sequence

import numpy as np

from trailbench.stats.clustered import Sample
from trailbench.stats.independent import ALPHA, z_of

POWER = 0.8


def least_clusters(tail: float = ALPHA / 2) -> int:
    """With fewer, no flip of signs is rare enough, whatever the answers."""
    return math.floor(-math.log2(tail)) + 1


def detectable_difference(sizes: Sequence[int], comparisons: int, disagreement: float, icc: float) -> float | None:
    """Between two systems that differ on this share of questions, in clusters of these sizes.

    `icc` is the correlation of their differences within a cluster. None where no difference could be shown.
    """
    from scipy.special import stdtrit

    tail, questions, squares = ALPHA / 2 / comparisons, sum(sizes), sum(size**2 for size in sizes)
    if len(sizes) < least_clusters(tail):
        return None
    freedom = max(1, questions**2 / squares - 1)
    reach = float(stdtrit(freedom, 1 - tail) + stdtrit(freedom, POWER))
    precision = questions / (1 + icc * (squares / questions - 1)) / reach**2
    # Two systems differ on at least as many questions as one of them leads by.
    gap = max(math.sqrt(disagreement / precision), least_clusters(tail) / questions)
    gap = gap if gap <= disagreement else max(gap, 1 / (1 + precision))
    return gap if gap <= 1 else None


def questions_needed(losses: Sample, margin: float, tail: float) -> float:
    """To show that a loss is within the margin, if it stays as it is. Infinite where it is not within it."""
    if (room := margin - losses.mean) <= 0:
        return math.inf
    count, clusters = len(losses.values), int(np.count_nonzero(losses.sizes))
    # As if there had been one more question each way, since a small run may have seen no disagreement.
    variance = (float(np.var(losses.values)) * count + 2) / (count + 2)
    variance = max(variance, losses.variance * count) if clusters > 1 else variance
    by_chance = variance * ((z_of(tail) + z_of(1 - POWER)) / room) ** 2
    return float(max(by_chance, z_of(tail) ** 2 / room, count * least_clusters(tail) / clusters))
