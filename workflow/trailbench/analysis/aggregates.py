"""Reducing a column of the outcomes' frame to a figure for a table. A figure that is not known is None."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import TYPE_CHECKING, Any

from trailbench.stats import Sample, share_interval

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Share = tuple[float | None, float | None, float | None]
"""A proportion, and the two ends of its interval."""


def mean(column: "Series[Any]") -> float | None:
    """Return the mean of the values that are known."""
    known = column.dropna()
    return fmean(known.tolist()) if len(known) else None


def quantile(column: "Series[Any]", level: float) -> float | None:
    """Return a quantile of the values that are known."""
    known = column.dropna()
    return float(known.astype(float).quantile(level)) if len(known) else None


def whole_sum(column: "Series[Any]") -> float | None:
    """Return the sum of a column, which is not known if any value is not."""
    return None if column.isna().any() else float(column.sum())


def per_correct(rows: "DataFrame", column: str) -> float | None:
    """Return how much of something, such as tokens, the questions with a gold answer took for each correct answer."""
    graded = rows[rows.correctness.notna()]
    amount = whole_sum(graded[column])
    correct = float(graded.correctness.sum())
    return amount / correct if amount is not None and correct else None


def by_question(rows: "DataFrame", values: "Series[Any]") -> dict[str, float]:
    """Return the mean of each question's known values, over its repeats. The question is the unit of every test."""
    known = values.notna()
    return mean_by_question(zip(rows.id[known].tolist(), values[known].tolist(), strict=True))


def mean_by_question(values: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Average values that each come after a question's id."""
    of_question = defaultdict(list)
    for question_id, value in values:
        of_question[question_id].append(value)
    return {question_id: fmean(repeats) for question_id, repeats in of_question.items()}


def share(values: dict[str, float], clusters: dict[str, int]) -> Share:
    """Return the mean of each question's value from 0 to 1, with an interval that allows for clusters."""
    if not values:
        return None, None, None
    return share_interval(Sample(list(values.values()), [clusters[question_id] for question_id in values]))
