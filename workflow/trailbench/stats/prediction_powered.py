"""Correcting a judge's scores by a person's scores of a random sample (Angelopoulos et al., 2023: PPI++)."""

import math
from collections.abc import Sequence

import numpy as np


def rectified(judged: Sequence[float], reviewed: Sequence[float | None]) -> list[float]:
    """Return a value for each answer, whose mean is the corrected one. If all were reviewed, it is the person's score.

    The judge counts for as much as it predicts the person. Each reviewed answer also carries its error on behalf of
    those that were not reviewed, so a test of these values allows for how few the reviews are.
    """
    judge = np.asarray(judged, float)
    person = np.array(reviewed, float)
    seen = ~np.isnan(person)
    spread = judge[seen].var()
    weight = np.clip(np.cov(judge[seen], person[seen], bias=True)[0, 1] / spread, 0, 1) if spread else 0.0
    predicted = weight * judge + np.mean(person[seen] - weight * judge[seen])
    values: list[float] = np.where(seen, predicted + (person - predicted) / seen.mean(), predicted).tolist()
    return person.tolist() if seen.all() else values


def slack(reviewed: int, answers: int) -> float:
    """Return the weight of one error that is imagined each way, since a sample may hold none of the judge's."""
    share = reviewed / answers
    return math.sqrt(1 - share) / share
