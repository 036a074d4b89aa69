"""A forest's nodes and links, and the statistics of its build."""

from typing import Literal

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored

NodeKind = Literal["corpus", "folder", "document", "table", "section"]
LinkKind = Literal["child", "author", "reference", "mention", "model", "shortcut"]
NO_TARGET = "link with no target"
CONFIDENCE: dict[LinkKind, float] = {"child": 1.0, "author": 1.0, "reference": 0.9, "mention": 0.7, "model": 0.5}


class Passport(Struct):
    """A node's position in the forest, and the short description by which it is found.

    Nodes are numbered in reading order, so a node's descendants are those after it, up to `last`.
    """

    id: int
    last: int
    parent: int | None
    kind: NodeKind
    document: str
    start: int
    end: int
    title: str
    aliases: str = ""
    tags: str = ""
    """Tags are separated by semicolons, as aliases are."""
    summary: str = ""


class Link(Struct, frozen=True):
    """A directed link between two nodes, given by their ids."""

    source: int
    target: int
    kind: LinkKind
    context: str = ""
    """The words around the place where the source refers to the target."""


class Problem(Struct):
    """Something that went wrong while a forest was built, such as a link with no target."""

    kind: str
    subject: str
    detail: str
    failure: FailureKind | None = None


class ForestStats(Stored):
    """What a built forest holds, what went wrong, and how long the build took."""

    nodes: dict[str, int]
    links: dict[str, int]
    broken_links: int
    passports: dict[str, int]
    """Counts by the summary's origin: author, extract, model, or fallback where the model gave no usable one."""
    within_contract: int
    problems: list[Problem]
    seconds: dict[str, float]
    """For each document, the time for its tree plus its share of the time for the forest."""
