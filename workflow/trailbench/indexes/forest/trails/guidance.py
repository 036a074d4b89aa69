"""What trails say to one hunt. A hunt outside the experiment gets the empty guidance, and sees the bare forest."""

from dataclasses import dataclass, field

from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import CONFIDENCE, Link, Passport

HEAT_WEIGHT = 0.3
# A link is promoted once both of its ends have this much heat.
HOT = 0.2
# A new shortcut has this confidence, and a link with no more than this may be pruned.
UNCERTAIN = 0.5
# A promoted link or shortcut has at least this confidence.
PROMOTED = 0.8


@dataclass(frozen=True)
class Visit:
    """A hunt's stop at one node."""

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
        """Return the visit to a node, and all the visits that it led to. There are none if the trail missed it."""
        reached: dict[int, Visit] = {}
        for visit in self.visits:
            if visit.node == node or visit.after in reached:
                reached[visit.node] = visit if reached else Visit(node)
        return list(reached.values())


@dataclass(frozen=True)
class Guidance:
    """The heat, shortcuts and routes that earlier hunts offer to one question."""

    heat: dict[int, float] = field(default_factory=dict)
    shortcuts: dict[tuple[int, int], float] = field(default_factory=dict)
    prunes: bool = False
    """Whether the trails are old enough for a cold link to count as unused."""
    own_trail: Path | None = None
    """The trail of this very question."""
    similar: list[Path] = field(default_factory=list)
    """The trails of similar questions, the most alike first."""
    dead_ends: dict[int, int] = field(default_factory=dict)
    """How often this question failed with each node among the last that it read."""
    sources: list[Path] = field(default_factory=list)
    """Every trail that the heat and shortcuts come from."""

    def warmth(self, node: int) -> float:
        """Return the factor by which a node's heat raises its strength."""
        return 1 + HEAT_WEIGHT * self.heat.get(node, 0.0)

    def links(self, forest: Forest, node: Passport, scope: Passport, *, inbound: bool = False) -> dict[Link, float]:
        """Return a node's shortcuts and then its links, each with its confidence. Shortcuts lead only outwards."""
        links = {}
        if not inbound:
            for (source, target), confidence in self.shortcuts.items():
                if source == node.id and scope.id <= target <= scope.last:
                    links[Link(source, target, "shortcut")] = confidence
        for link in forest.links(node, scope, inbound=inbound):
            confidence = CONFIDENCE[link.kind]
            heats = [self.heat.get(link.source, 0.0), self.heat.get(link.target, 0.0)]
            if self.prunes and confidence <= UNCERTAIN and not any(heats):
                continue
            links[link] = max(confidence, PROMOTED) if min(heats) >= HOT else confidence
        return links

    def route(self, entry: int | None, most: int) -> list[Visit]:
        """Return what to read before searching further.

        That is all of the question's own trail, or else `most` visits of a similar question's, from `entry` onwards.
        """
        if self.own_trail:
            first, *rest = self.own_trail.visits
            # The ends of shortcuts come first.
            rest.sort(key=lambda visit: (first.node, visit.node) not in self.shortcuts)
            return [visit for visit in (first, *rest) if visit.read]
        if entry is None:
            return []
        for path in self.similar:
            onward = path.onward(entry)
            if onward:
                return [visit for visit in onward if visit.read][:most]
        return []


UNGUIDED = Guidance()
