"""The arms of the trail experiment: how each hunts, and what it learns."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from trailbench.experiments.trails.drivers import HuntDriver, HuntResult
from trailbench.experiments.trails.records import Arm, Split
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.indexes.forest.trails.memory import Trails, marked_visits, stops_of
from trailbench.records.answers import Query, Step
from trailbench.records.documents import Page
from trailbench.records.trails import Trail

MOST_BLAMED = 3


class ArmRun:
    """One arm under one seed. Each run keeps what it learns to itself, so that nothing can reach another."""

    def __init__(self, forest: Forest, arm: Arm, seed: int, splits: dict[str, Split]) -> None:
        self.arm = arm
        self.seed = seed
        self.splits = splits
        self._forest = forest
        self._trails = Trails(forest, arm) if arm == "global" or arm == "conditioned" else None
        self._memo: dict[tuple[str, str | None], HuntResult] = {}

    def shuffled(self, queries: list[Query], pass_number: int) -> list[Query]:
        """Return the questions in a pass's random order, which is the same in every arm."""
        return random.Random(f"{self.seed}:{pass_number}").sample(queries, len(queries))

    def hunt(self, driver: HuntDriver, query: Query, day: float) -> HuntResult:
        """Replay the question's hunt if one is memorised, and else hunt with whatever trails the arm has."""
        earlier = self._memo.get(_memo_key(query))
        if earlier is not None:
            return driver.replay(query, earlier)
        return driver.hunt(query, self._guidance(query, day))

    def learn(self, query: Query, result: HuntResult, success: bool, day: float, pages: Sequence[Page] = ()) -> None:
        """Learn from a hunt, given its `success` and perhaps the `pages` that mattered.

        Every arm that learns is told the same. Only the `repeated` questions are learned from.
        """
        if self.splits[query.id] != "repeated" or result.answer.status != "ok":
            return
        marked = marked_visits(self._forest, result.visits, pages)
        if self._trails:
            trail = Trail(
                question=query.text,
                document=query.document,
                stops=stops_of(self._forest, marked or result.visits),
                hops=len(result.calls),
                success=success or bool(marked),
                day=day,
                name=query.id,
                marked=bool(marked),
            )
            self._trails.add(trail)
        elif self.arm == "memo" and marked:
            self._memo.setdefault(_memo_key(query), self._shortened(query, result, marked, pages))
        elif self.arm == "memo" and success:
            self._memo.setdefault(_memo_key(query), result)

    def blame(self, query: Query, cold: HuntResult, latest: HuntResult, day: float) -> list[str]:
        """Describe the trails that hold most of the nodes which the latest hunt visited and the cold one did not."""
        if _memo_key(query) in self._memo:
            return [f"{query.id}: its own path, replayed"]
        visited = {visit.node for visit in latest.visits}
        strayed = visited - {visit.node for visit in cold.visits}
        nodes_by_trail = {}
        overlaps = {}
        for source in self._guidance(query, day).sources:
            nodes = [visit.node for visit in source.visits]
            nodes_by_trail[source.name] = nodes
            # The second count breaks ties.
            overlaps[source.name] = (len(strayed.intersection(nodes)), len(visited.intersection(nodes)))
        greatest = max(overlaps.values(), default=None)
        blamed = sorted(name for name, overlap in overlaps.items() if overlap == greatest)
        return [f"{name}: {self._titles(nodes_by_trail[name])}" for name in blamed[:MOST_BLAMED]]

    def _guidance(self, query: Query, day: float) -> Guidance:
        return self._trails.guidance(query, day) if self._trails else UNGUIDED

    def _shortened(self, query: Query, result: HuntResult, marked: list[Visit], pages: Sequence[Page]) -> HuntResult:
        """Return a hunt that goes straight to the marked nodes, and picks only those."""
        scope_id = self._forest.scope(query.document).id
        calls = [Step("pick", f"#{visit.node - scope_id}", read=list(pages)) for visit in marked if visit.read]
        return replace(result, visits=marked, calls=calls)

    def _titles(self, nodes: Iterable[int]) -> str:
        return " → ".join(self._forest.node(node).title for node in nodes)


def _memo_key(query: Query) -> tuple[str, str | None]:
    return query.text, query.document
