"""The stored record of a hunt through a forest."""

from typing import Literal

from msgspec import Struct

from trailbench.records.stored import Stored

TrailKind = Literal["global", "conditioned"]


class Stop(Struct, frozen=True):
    """A node that a hunt visited. It is named and not numbered, since rebuilding a forest renumbers it."""

    document: str
    page: int
    title: str
    after: int | None = None
    """Which earlier stop led here, counted from 0."""
    read: bool = True


class Trail(Stored):
    """The nodes that one hunt visited, and whether the hunt succeeded."""

    question: str
    document: str | None
    """The scope of the question."""
    stops: list[Stop]
    hops: int
    success: bool
    day: float
    name: str = ""
    direct: bool = False
    """Release 0.1 wrote this field, and nothing reads it."""
    marked: bool = False
    """Whether the stops are only those that the answer cited or a user marked."""
