"""What a hunt leaves behind, and what the trail experiment saw of each."""

from typing import Literal

from msgspec import Struct

from trailbench.records.answers import Status
from trailbench.records.stored import Stored

SYSTEMS = ("forest", "forest_scout")

TrailKind = Literal["global", "conditioned"]
Arm = Literal["control", "global", "conditioned", "memo"]
Split = Literal["repeated", "related", "unrelated"]


class Stop(Struct, frozen=True):
    """A node that a hunt visited. It is named and not numbered, since rebuilding a forest renumbers it."""

    document: str
    page: int
    title: str
    after: int | None = None
    """Which earlier stop led here, counted from 0."""
    read: bool = True


class Trail(Stored):
    question: str
    document: str | None
    """The scope of the question."""
    stops: list[Stop]
    hops: int
    success: bool
    day: float
    name: str = ""
    direct: bool = False
    """It began at the best entry that `locate` gave, and so owed its start to no other search."""


class Hunted(Stored):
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
