"""A forest's nodes and links, and what building it came to."""

from typing import Literal

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored

NodeKind = Literal["corpus", "folder", "document", "table", "section"]
LinkKind = Literal["child", "author", "reference", "mention", "model", "shortcut"]
NO_TARGET = "link with no target"
CONFIDENCE: dict[LinkKind, float] = {"child": 1.0, "author": 1.0, "reference": 0.9, "mention": 0.7, "model": 0.5}


class Passport(Struct):
    """Nodes are numbered in reading order, so a node's descendants are those after it, up to `last`."""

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
    """Both are separated by semicolons."""
    summary: str = ""


class Link(Struct, frozen=True):
    source: int
    target: int
    kind: LinkKind
    context: str = ""
    """The words around the place where the source refers to the target."""


class Problem(Struct):
    kind: str
    subject: str
    detail: str
    failure: FailureKind | None = None


class ForestStats(Stored):
    nodes: dict[str, int]
    links: dict[str, int]
    broken_links: int
    passports: dict[str, int]
    """By who wrote the summary: author, extract, model, or fallback where the model's would not do."""
    within_contract: int
    problems: list[Problem]
    seconds: dict[str, float]
    """By document: its tree, and its share of the forest."""
