"""What the trail experiment saw of each hunt."""

from typing import Literal

from trailbench.records.answers import Status
from trailbench.records.stored import Stored

SYSTEMS = ("forest", "forest_scout")

Arm = Literal["control", "global", "conditioned", "memo"]
Split = Literal["repeated", "related", "unrelated"]


class HuntRecord(Stored):
    """One question in one pass."""

    seed: int
    arm: Arm
    number: int
    """Of the pass. The cold pass is 0."""
    split: Split
    id: str
    hops: int
    """Calls until all the evidence was read; the budget and one more if it never was."""
    searches: int
    """The calls among those that were `locate` or `sniff`."""
    floor: int
    tokens: int
    correct: bool
    status: Status = "ok"
    misled_by: list[str] = []
    """Where it was right in the cold pass and is wrong now: the trails that bore on it."""
