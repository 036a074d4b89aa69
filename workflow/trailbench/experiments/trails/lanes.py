"""One arm under one seed. A lane owns what it learns, so nothing can reach another."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from trailbench.experiments.trails.hunters import Hunter, Result
from trailbench.experiments.trails.records import Arm, Split
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance
from trailbench.indexes.forest.trails.memory import Trails, marked_visits, stops_of
from trailbench.records.answers import Query, Step
from trailbench.records.documents import Page
from trailbench.records.trails import Trail

MOST_BLAMED = 3


class Lane:
    def __init__(self, forest: Forest, arm: Arm, seed: int, splits: dict[str, Split]) -> None:
        self.arm, self.seed, self.splits = arm, seed, splits
        self._forest = forest
        self._trails = Trails(forest, arm) if arm == "global" or arm == "conditioned" else None
        self._memo: dict[tuple[str, str | None], Result] = {}

    def order(self, queries: list[Query], number: int) -> list[Query]:
        """The same in every arm."""
        return random.Random(f"{self.seed}:{number}").sample(queries, len(queries))

    def guidance(self, query: Query, day: float) -> Guidance:
        return self._trails.guidance(query, day) if self._trails else UNGUIDED

    def hunt(self, hunter: Hunter, query: Query, day: float) -> Result:
        if earlier := self._memo.get((query.text, query.document)):
            return hunter.replay(query, earlier)
        return hunter.hunt(query, self.guidance(query, day))

    def learn(self, query: Query, result: Result, success: bool, day: float, pages: Sequence[Page] = ()) -> None:
        """A lane is told `success`, and perhaps which `pages` mattered. Every arm that learns is told the same."""
        if self.splits[query.id] != "repeated" or result.answer.status != "ok":
            return
        marked = marked_visits(self._forest, result.visits, pages)
        if self._trails:
            stops = stops_of(self._forest, marked or result.visits)
            facts = (query.text, query.document, stops, len(result.calls), success or bool(marked), day, query.id)
            self._trails.add(Trail(*facts, marked=bool(marked)))
        elif self.arm == "memo" and marked:
            first = self._forest.scope(query.document).id
            calls = [Step("pick", f"#{visit.node - first}", read=list(pages)) for visit in marked if visit.read]
            self._memo.setdefault((query.text, query.document), replace(result, visits=marked, calls=calls))
        elif self.arm == "memo" and success:
            self._memo.setdefault((query.text, query.document), result)

    def blame(self, query: Query, cold: Result, now: Result, day: float) -> list[str]:
        """The trails that hold most of the nodes which this hunt visited and the cold one did not."""
        if (query.text, query.document) in self._memo:
            return [f"{query.id}: its own path, replayed"]
        visited = {visit.node for visit in now.visits}
        strayed = visited - {visit.node for visit in cold.visits}
        paths = {path.name: [visit.node for visit in path.visits] for path in self.guidance(query, day).sources}
        overlap = {name: (len(strayed & {*nodes}), len(visited & {*nodes})) for name, nodes in paths.items()}
        most = max(overlap.values(), default=None)
        return [f"{name}: {self._titles(paths[name])}" for name in sorted(paths) if overlap[name] == most][:MOST_BLAMED]

    def _titles(self, nodes: Iterable[int]) -> str:
        return " → ".join(self._forest.node(node).title for node in nodes)
