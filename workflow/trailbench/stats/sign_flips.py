"""Totals of clusters under every choice of their signs, or under a seeded sample of those choices."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

EXACT_CLUSTERS = 13
DRAWS = 8192
_BLOCK = 128


def flipped(totals: Floats) -> Floats:
    """From clusters by columns to flips by columns. The first flip changes no sign, and each has its opposite."""
    if (clusters := len(totals)) <= EXACT_CLUSTERS:
        return np.asarray((1.0 - 2 * (np.arange(1 << clusters)[:, None] >> np.arange(clusters) & 1)) @ totals)
    blocks = (totals[start : start + _BLOCK] for start in range(0, clusters, _BLOCK))
    half = np.sum([_signs(number)[:, : len(block)] @ block for number, block in enumerate(blocks)], axis=0)
    return np.concatenate([half, -half])


@lru_cache(8)
def _signs(block: int) -> Floats:
    signs = np.random.default_rng(block).choice([1.0, -1.0], (DRAWS // 2, _BLOCK))
    signs[0] = 1
    return signs


def as_extreme(statistics: Floats, observed: float) -> float:
    return float(np.mean(statistics >= observed * (1 - 1e-9)))


def p_value(totals: Floats) -> float:
    """Exact for whole numbers. With totals of one question each, it is McNemar's test."""
    totals = totals[totals != 0]
    sizes = np.abs(totals).astype(int)
    if not np.array_equal(sizes, np.abs(totals)) or sizes.sum() > 100_000:
        return as_extreme(np.abs(flipped(totals)), abs(totals.sum()))
    chances = _chances(tuple(np.bincount(sizes).tolist()))
    return min(1.0, 2 * float(chances[: min(sizes[totals > 0].sum(), sizes[totals < 0].sum()) + 1].sum()))


@lru_cache(64)
def _chances(counts: tuple[int, ...]) -> Floats:
    """Of each sum of a random half of some clusters, given how many there are of each size."""
    chances, top = np.zeros(1 + sum(size * count for size, count in enumerate(counts))), 1
    chances[0] = 1
    for size, count in enumerate(counts):
        for _ in range(count):
            chances[:top] /= 2
            chances[size : size + top] += chances[:top]
            top += size
    return chances


def max_t(totals: Floats) -> Floats:
    """Westfall and Young's (1993) step-down p-values, which hold for all the columns at once."""
    scale = np.sqrt((totals**2).sum(axis=0))
    statistics = np.abs(flipped(totals / np.where(scale > 0, scale, 1)))
    order = np.argsort(statistics[0], kind="stable")
    largest, p_values = np.zeros(len(statistics)), []
    for column in np.ascontiguousarray(statistics.T)[order]:
        p_values.append(as_extreme(np.maximum(largest, column, out=largest), column[0]))
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[::-1])[::-1]
    return adjusted


def typical_values(totals: Floats, sizes: Floats, tail: float) -> tuple[float, float] | None:
    """The values of sum(totals) / sum(sizes) that the test would not reject (Hartigan, 1969).

    None where the clusters are too few for it to reject any.
    """
    both = flipped(np.column_stack([totals, sizes]))
    total, size = (both[0] - both).T  # of the clusters whose sign was changed, twice over
    counted = size > 1e-9
    # A flip of no question is as extreme as the data at every value, on the side that its total says.
    ends = [
        np.sort(
            np.where(counted, side * total / np.where(counted, size, 1), np.where(side * total > 1e-9, np.inf, -np.inf))
        )
        for side in (1, -1)
    ]
    low, high = (float(values[int(np.ceil(tail * len(values))) - 1]) for values in ends)
    return (low, -high) if np.isfinite([low, high]).all() else None
