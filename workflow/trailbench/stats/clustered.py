"""Values that come in clusters, as questions do in documents, and intervals that allow for it."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from trailbench.stats.independent import ALPHA, Estimate, proportion, z_of
from trailbench.stats.sign_flips import Floats, typical_values

Key = TypeVar("Key", bound=Hashable)


def components(members: Mapping[Key, Iterable[Hashable]]) -> dict[Key, int]:
    """Numbers the groups that are joined by what their members share, from 0, in order of appearance."""
    parents: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while (parent := parents.setdefault(node, node)) != node:
            parents[node] = node = parents.setdefault(parent, parent)
        return node

    for key, shared in members.items():
        for each in shared:
            parents[root(("member", key))] = root(("shared", each))
    numbers: dict[Hashable, int] = {}
    return {key: numbers.setdefault(root(("member", key)), len(numbers)) for key in members}


@dataclass(frozen=True)
class Sample:
    """A value for each question, and the number of its cluster."""

    values: Sequence[float]
    clusters: Sequence[int]
    slack: float = 0.0
    """The weight of one error each way that a sample of reviews may have missed. See `prediction_powered`."""

    @cached_property
    def _grouped(self) -> tuple[Floats, Floats]:
        numbers = np.unique(self.clusters, return_inverse=True)[1]
        return np.bincount(numbers, np.asarray(self.values, float)).astype(float), np.bincount(numbers).astype(float)

    @property
    def totals(self) -> Floats:
        """Of each cluster, and then of the slack."""
        return np.append(self._grouped[0], [self.slack, -self.slack] if self.slack else [])

    @property
    def sizes(self) -> Floats:
        return np.append(self._grouped[1], [0, 0] if self.slack else [])

    @property
    def mean(self) -> float:
        return float(np.mean(self.values))

    @property
    def effective_clusters(self) -> float:
        """Kish's: as many clusters of equal size as these are worth."""
        return len(self.values) ** 2 / float(np.sum(self.sizes**2))

    @property
    def variance(self) -> float:
        """Of the mean, by leaving out one cluster at a time. It is infinite with only one."""
        rest, clusters = len(self.values) - self.sizes, int(np.count_nonzero(self.sizes))
        if clusters < 2:
            return math.inf
        return float(np.sum(((self.totals - self.mean * self.sizes) / rest) ** 2)) * (clusters - 1) / clusters


def share_interval(sample: Sample) -> Estimate:
    """Wilson's interval, on as many questions as the clusters are worth (Korn and Graubard, 1998)."""
    from scipy.special import stdtrit

    share, count, clusters = min(1.0, max(0.0, sample.mean)), len(sample.values), sample.effective_clusters
    worth = share * (1 - share) / sample.variance if sample.variance else count * (0 < share < 1)
    worth *= (z_of() / float(stdtrit(max(1, clusters - 1), 1 - ALPHA / 2))) ** 2
    # At worst, each cluster is one question; and each review, where there is slack, stands for many.
    worth = min(count, max(worth, min(clusters, count / (1 + sample.slack))))
    return Estimate(share, *proportion(share * worth, worth)[1:])


def mean_interval(sample: Sample, tail: float = ALPHA / 2) -> tuple[float, float] | None:
    """By inverting the sign-flip test. There is none with fewer than six clusters."""
    return typical_values(sample.totals, sample.sizes, tail)


def quantile_interval(sample: Sample, level: float) -> tuple[float, float] | None:
    """Woodruff's (1952), from the interval of the share below the quantile. None where an end lies beyond the data."""
    values = np.sort(sample.values)
    below = np.argsort(np.argsort(sample.values, kind="stable")) < level * len(values)
    _, low, high = share_interval(Sample(below.tolist(), sample.clusters))
    first, last = math.floor(min(low, level) * len(values)), math.ceil(high * len(values))
    return (float(values[first - 1]), float(values[last])) if first >= 1 and last < len(values) else None
