"""Trails for `trailbench serve`: learned from an agent's own reports, and kept in a file."""

import threading
import time
from pathlib import Path

from trailbench.indexes.forest.trails.guidance import UNGUIDED
from trailbench.indexes.forest.trails.memory import Trails, stops_of
from trailbench.records.answers import Query
from trailbench.records.trails import Trail, TrailKind
from trailbench.storage import append_line, locked, read_journal
from trailbench.systems.base.system import Bench, ToolError
from trailbench.systems.tools.forest import Navigator

SECONDS_A_DAY = 86400


class Learner:
    """One hunt at a time. It starts with `hunt`, or else with the first `locate`, and ends with `report`."""

    def __init__(self, bench: Bench, navigator: Navigator, kind: TrailKind, path: Path) -> None:
        self._forest, self._navigator, self._path = bench.forest, navigator, path
        self._trails = Trails(bench.forest, kind)
        for trail in read_journal(path, Trail):
            self._trails.add(trail)
        self._turn = threading.RLock()
        self._query: Query | None
        self._end()

    def begin(self, query: Query) -> None:
        with self._turn:
            self._query, self._hops = query, 0
            self._visits = self._navigator.begin(self._trails.guidance(query, time.time() / SECONDS_A_DAY))

    def count(self, tool: str, argument: str, document: str | None) -> None:
        with self._turn:
            if self._query is None and tool == "locate":
                self.begin(Query("mcp", argument, document))
            self._hops += 1

    def report(self, success: bool) -> str:
        with self._turn:
            stops, query, hops = stops_of(self._forest, self._visits), self._query, self._hops
            if query is None or not stops:
                raise ToolError("There is nothing to learn from: begin a hunt, and look at or pick a node.")
            trail = Trail(query.text, query.document, stops, hops, success, time.time() / SECONDS_A_DAY)
            with locked(self._path) as file:
                append_line(file, trail)
            self._trails.add(trail)
            self._end()
        return f"Noted, with the nodes visited: {len(stops)}."

    def _end(self) -> None:
        self._query = None
        self._hops, self._visits = 0, self._navigator.begin(UNGUIDED)
