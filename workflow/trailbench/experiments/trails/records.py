"""The record that the trail experiment stores for each hunt."""

from typing import Literal

from trailbench.records.answers import Status
from trailbench.records.stored import Stored

# The systems that can follow trails.
SYSTEMS = ("forest", "forest_scout")

Arm = Literal["control", "global", "conditioned", "memo"]
"""`control` learns nothing, `global` and `conditioned` learn trails, and `memo` replays a question's earlier hunt."""
Split = Literal["repeated", "related", "unrelated"]
"""Only `repeated` questions are learned from. See `draw_splits`."""


class HuntRecord(Stored):
    """The hunt for one question in one pass, by one arm under one seed."""

    seed: int
    arm: Arm
    number: int
    """The number of the pass. The cold pass is 0."""
    split: Split
    id: str
    hops: int
    """The calls made until all the evidence was read, or the budget plus one if it never was."""
    searches: int
    """How many of those calls were `locate` or `sniff`."""
    floor: int
    """The fewest hops needed: one search, and one call for each document with evidence. Capped at `hops`."""
    tokens: int
    correct: bool
    status: Status = "ok"
    misled_by: list[str] = []
    """The trails that bore on the hunt, if the question was right in the cold pass and is wrong in this one."""
