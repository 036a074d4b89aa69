"""Limits on how much a report may hold, in a browser and in a GitHub issue."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

ISSUE_CHARACTERS = 65_536


@dataclass(frozen=True)
class SizeLimits:
    """How much of each part of a report is shown."""

    rows: int
    """The most rows of a table that grows with the corpus. At 0, Failures has one line for each kind."""
    subjects: int
    """The most questions or documents that are named on one line of Failures."""
    characters: int
    """The most characters of one value."""
    omitted: tuple[str, ...] = ()
    """The tables that are left to their CSV files."""
    corpora: int = sys.maxsize
    """The most corpora that are shown."""
    config: int = sys.maxsize
    """The most characters of a config that is shown."""
    for_issue: bool = True
    """Whether the text is for a GitHub issue, and not for report.html."""
    systems: int = sys.maxsize
    """The most systems in the ranked table."""


# These are the tables to omit, in ever larger sets, as a report has to shrink.
_DETAIL = ("differences", "break_even", "slices")
_PARTS = (
    *_DETAIL,
    "paired",
    "corrected_paired",
    "citations",
    "depths",
    "reading_curve",
    "hops",
    "links",
    "locate",
    "indexing",
    "retrieval",
    "routing",
)
_MOST = (*_PARTS, "trees", "forests", "tokens", "latency", "tolerances", "questions", "review_changes", "solvers")
_EXPERIMENTS = ("trail_effects", "generalisation", "ranking", "texts", "funnel", "criteria")
_ALL_BUT_ACCURACY = (
    *_MOST,
    *_EXPERIMENTS,
    "evidence",
    "diagnoses",
    "cost",
    "reviewed",
    "corrected",
    "sweeps",
    "unanswerable",
    "synthesis",
)

IN_A_BROWSER = SizeLimits(rows=2000, subjects=2000, characters=2000, for_issue=False)
IN_AN_ISSUE = (
    SizeLimits(rows=40, subjects=25, characters=300),
    SizeLimits(rows=20, subjects=15, characters=300, omitted=_DETAIL),
    SizeLimits(rows=10, subjects=10, characters=300, omitted=_PARTS),
    SizeLimits(rows=4, subjects=5, characters=200, omitted=_MOST, config=12_000),
    SizeLimits(rows=2, subjects=3, characters=160, omitted=_ALL_BUT_ACCURACY, config=8000),
    SizeLimits(rows=0, subjects=0, characters=160, omitted=_ALL_BUT_ACCURACY, corpora=8, config=8000),
    SizeLimits(
        rows=0, subjects=0, characters=80, omitted=(*_ALL_BUT_ACCURACY, "accuracy"), corpora=1, config=0, systems=40
    ),
)
"""The first limits under which the report fits are used. Under the last, nothing grows with the size of a run."""


def if_it_fits(pieces: Iterable[str]) -> str | None:
    """Join the pieces of a report, or return None as soon as they are too long for a GitHub issue."""
    kept = []
    size = 0
    for piece in pieces:
        kept.append(piece)
        # No way of counting characters finds more than the bytes. A browser sends two for the end of a line.
        size += len(piece.encode()) + piece.count("\n")
        if size > ISSUE_CHARACTERS:
            return None
    return "".join(kept)
