"""How much a report may hold."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

ISSUE_CHARACTERS = 65_536


@dataclass(frozen=True)
class SizeLimits:
    rows: int
    """Of a table that grows with the corpus. With none, Failures has one line for each kind."""
    subjects: int
    """On a line of Failures."""
    characters: int
    """Of one value."""
    omitted: tuple[str, ...] = ()
    """Tables that are left to their CSV files."""
    corpora: int = sys.maxsize
    config: int = sys.maxsize
    """The most characters of a config that is shown."""
    for_issue: bool = True
    systems: int = sys.maxsize
    """In the ranked table."""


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
    "cost",
    "reviewed",
    "corrected",
    "sweeps",
    "unanswerable",
    "synthesis",
)

IN_A_BROWSER = SizeLimits(2000, 2000, 2000, for_issue=False)
IN_AN_ISSUE = (
    SizeLimits(40, 25, 300),
    SizeLimits(20, 15, 300, _DETAIL),
    SizeLimits(10, 10, 300, _PARTS),
    SizeLimits(4, 5, 200, _MOST, config=12_000),
    SizeLimits(2, 3, 160, _ALL_BUT_ACCURACY, config=8000),
    SizeLimits(0, 0, 160, _ALL_BUT_ACCURACY, corpora=8, config=8000),
    SizeLimits(0, 0, 80, (*_ALL_BUT_ACCURACY, "accuracy"), corpora=1, config=0, systems=40),
)
"""The first that fits is used. Nothing in the last grows with a run."""


def if_it_fits(pieces: Iterable[str]) -> str | None:
    """A browser sends two characters for the end of a line, and no way of counting finds more than the bytes."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        if (size := size + len(piece.encode()) + piece.count("\n")) > ISSUE_CHARACTERS:
            return None
    return "".join(kept)
