"""Intervals and tests for independent trials."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import NormalDist
from typing import NamedTuple

ALPHA = 0.05


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def z_of(tail: float = ALPHA / 2) -> float:
    return NormalDist().inv_cdf(1 - tail)


def wilson(successes: float, trials: float, tail: float = ALPHA / 2) -> tuple[float, float]:
    """Wilson's (1927) score interval for a proportion. With no trials, it is all of [0, 1]."""
    if trials == 0:
        return 0.0, 1.0
    z = z_of(tail)
    centre, reach = successes + z**2 / 2, z * math.sqrt(max(0, successes * (trials - successes) / trials) + z**2 / 4)
    return max(0.0, (centre - reach) / (trials + z**2)), min(1.0, (centre + reach) / (trials + z**2))


def newcombe(first: Estimate, second: Estimate, correlation: float = 0.0) -> tuple[float, float]:
    """Newcombe's (1998) interval for one proportion less another, from the interval of each."""

    def reach(a: float, b: float) -> float:
        return math.sqrt(max(0, a**2 + b**2 - 2 * correlation * a * b))

    gap = first.value - second.value
    return (
        gap - reach(first.value - first.low, second.high - second.value),
        gap + reach(first.high - first.value, second.value - second.low),
    )


def proportion(successes: float, trials: float, tail: float = ALPHA / 2) -> Estimate:
    return Estimate(successes / trials, *wilson(successes, trials, tail))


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
