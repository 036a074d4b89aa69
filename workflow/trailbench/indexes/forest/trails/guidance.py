"""What trails say to one hunt. A hunt outside the experiment gets the empty guidance, and sees the bare forest."""

from dataclasses import dataclass, field

from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import CONFIDENCE, Link, Passport

HEAT_WEIGHT = 0.3
HOT = 0.2
UNCERTAIN = 0.5
PROMOTED = 0.8


@dataclass(frozen=True)
class Visit:
    node: int
    after: int | None = None
    """The node that led here."""
    read: bool = True


@dataclass(frozen=True)
class Path:
    """A trail, in the numbers of the forest at hand."""

    name: str
    visits: list[Visit]

    def onward(self, node: int) -> list[Visit]:
        """The node, and all that it led to."""
        found: dict[int, Visit] = {}
        for visit in self.visits:
            if visit.node == node or visit.after in found:
                found[visit.node] = visit if found else Visit(node)
        return list(found.values())


@dataclass(frozen=True)
class Guidance:
    heat: dict[int, float] = field(default_factory=dict)
    shortcuts: dict[tuple[int, int], float] = field(default_factory=dict)
    prunes: bool = False
    """The trails are old enough for a cold link to count as unused."""
    own: Path | None = None
    """The trail of this very question."""
    similar: list[Path] = field(default_factory=list)
    """Those of questions like it, the most alike first."""
    dead_ends: dict[int, int] = field(default_factory=dict)
    """How often this question failed with each node among the last that it read."""
    sources: list[Path] = field(default_factory=list)
    """Every trail that the heat and shortcuts come from."""

    def warmth(self, node: int) -> float:
        """What a node's strength is multiplied by."""
        return 1 + HEAT_WEIGHT * self.heat.get(node, 0.0)

    def links(self, forest: Forest, node: Passport, scope: Passport, *, inbound: bool = False) -> dict[Link, float]:
        """A node's shortcuts and then its links, each with its confidence."""
        links = {
            Link(source, target, "shortcut"): confidence
            for (source, target), confidence in self.shortcuts.items()
            if source == node.id and not inbound and scope.id <= target <= scope.last
        }
        for link in forest.links(node, scope, inbound=inbound):
            confidence, ends = CONFIDENCE[link.kind], [self.heat.get(end, 0.0) for end in (link.source, link.target)]
            if not (self.prunes and confidence <= UNCERTAIN and not any(ends)):
                links[link] = max(confidence, PROMOTED) if min(ends) >= HOT else confidence
        return links

    def route(self, entry: int | None, most: int) -> list[Visit]:
        """What to read before searching further: the question's own trail, or a like one's from where this joins it."""
        if self.own:
            first, *rest = self.own.visits
            rest.sort(key=lambda visit: (first.node, visit.node) not in self.shortcuts)
            return [visit for visit in (first, *rest) if visit.read]
        joined = next((onward for path in self.similar if entry is not None and (onward := path.onward(entry))), [])
        return [visit for visit in joined if visit.read][:most]


UNGUIDED = Guidance()
