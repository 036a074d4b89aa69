"""Intervals and tests. All are two-sided, at 95%."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import NormalDist

import numpy as np

Columns = Sequence[float] | Sequence[Sequence[float]]

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's (1927) score interval for a proportion. With no trials, it is all of [0, 1]."""
    if trials == 0:
        return 0.0, 1.0
    centre = successes + _Z**2 / 2
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0.0, (centre - reach) / (trials + _Z**2)), min(1.0, (centre + reach) / (trials + _Z**2))


def newcombe(first: int, first_trials: int, second: int, second_trials: int) -> tuple[float, float]:
    """Newcombe's (1998) score interval for the first of two independent proportions less the second."""
    a, b = first / first_trials, second / second_trials
    (a_low, a_high), (b_low, b_high) = wilson(first, first_trials), wilson(second, second_trials)
    return a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's (1960) agreement beyond chance. None where chance alone would give full agreement."""
    firsts, seconds = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    chance = sum(count * seconds[label] for label, count in firsts.items())
    agreed = sum(first == second for first, second in pairs) * len(pairs)
    return (agreed - chance) / (len(pairs) ** 2 - chance) if chance < len(pairs) ** 2 else None


def mcnemar(only_first: int, only_second: int) -> float:
    """The p-value of McNemar's exact test, from the two discordant counts."""
    discordant = only_first + only_second
    tail = sum(math.comb(discordant, k) for k in range(min(only_first, only_second) + 1))
    return min(1.0, 2 * tail / (1 << discordant))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjusted p-values, in the order given."""
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = floor
    return adjusted


def smallest_significant_lead(discordant: int, comparisons: int = 1) -> int:
    """The fewest net wins that McNemar's test would accept, as the best of `comparisons` under Holm's correction.

    The two systems are taken to disagree on `discordant` questions, or on as many more as it takes.
    """
    while mcnemar(discordant, 0) * comparisons >= ALPHA:
        discordant += 1
    losses = 0
    while mcnemar(discordant - losses - 1, losses + 1) * comparisons < ALPHA:
        losses += 1
    return discordant - 2 * losses


def clustered_bootstrap(
    differences: Sequence[float], clusters: Sequence[Hashable], *, resamples: int = 4000, seed: int = 0
) -> tuple[float, float] | None:
    """A percentile interval for the mean of paired differences, resampling whole clusters.

    None with fewer than two clusters, where every resample would be the sample itself.
    """
    return bootstrap(differences, [1] * len(differences), clusters, resamples=resamples, seed=seed)


def bootstrap(
    above: Columns, below: Columns, clusters: Sequence[Hashable], *, resamples: int = 4000, seed: int = 0
) -> tuple[float, float] | None:
    """The same for a ratio of totals. With several columns above or below the line, their totals are multiplied.

    None also where the ratio has no upper bound.
    """
    numbers = {cluster: number for number, cluster in enumerate(dict.fromkeys(clusters))}
    if len(numbers) < 2:
        return None
    membership = [numbers[cluster] for cluster in clusters]
    drawn = np.random.default_rng(seed).integers(len(numbers), size=(resamples, len(numbers)))
    top, bottom = (
        np.prod([np.bincount(membership, column)[drawn].sum(axis=1) for column in np.atleast_2d(side)], axis=0)
        for side in (above, below)
    )
    ratios = np.divide(top, bottom, out=np.full(resamples, np.inf), where=bottom != 0)
    low, high = np.quantile(ratios, [ALPHA / 2, 1 - ALPHA / 2], method="nearest")
    return (float(low), float(high)) if math.isfinite(high) else None
