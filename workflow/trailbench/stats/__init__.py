"""Intervals and tests. Unless one says otherwise, it is two-sided, at 95%."""

from trailbench.stats.clustered import Sample, components, mean_interval, quantile_interval, share_interval
from trailbench.stats.independent import ALPHA, Estimate, holm, kappa, mcnemar, newcombe, proportion, wilson
from trailbench.stats.paired import Comparison, compare

__all__ = [
    "ALPHA",
    "Comparison",
    "Estimate",
    "Sample",
    "compare",
    "components",
    "holm",
    "kappa",
    "mcnemar",
    "mean_interval",
    "newcombe",
    "proportion",
    "quantile_interval",
    "share_interval",
    "wilson",
]
