"""Trails for `trailbench serve`: learned from an agent's own reports, and kept in a file."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from trailbench.indexes.forest.trails.guidance import UNGUIDED
from trailbench.indexes.forest.trails.memory import Trails, in_a_line, stops_of
from trailbench.records.answers import Query
from trailbench.records.trails import Trail, TrailKind
from trailbench.storage import append_line, locked, read_journal
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.forest import Navigator

SECONDS_A_DAY = 86400


class Learner:
    """One hunt at a time. It starts with `hunt`, or else with the first `locate`, and ends with `report`."""

    def __init__(self, navigator: Navigator, kind: TrailKind, path: Path) -> None:
        self._forest, self._navigator, self._path = navigator.forest, navigator, path
        self._trails = Trails(navigator.forest, kind)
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

    def report(self, success: bool, marked: Sequence[int] = ()) -> str:
        """The nodes that are `marked` stand for the whole hunt."""
        with self._turn:
            query = self._query
            scope = self._forest.scope(query.document if query else None)
            if not all(0 <= number <= scope.last - scope.id for number in marked):
                raise ToolError(f"nodes run from #0 to #{scope.last - scope.id}.")
            stops = stops_of(self._forest, in_a_line([scope.id + number for number in marked]) or self._visits)
            if query is None or not stops:
                raise ToolError("There is nothing to learn from: begin a hunt, and look at or pick a node.")
            facts = (query.text, query.document, stops, self._hops, success, time.time() / SECONDS_A_DAY)
            trail = Trail(*facts, marked=bool(marked))
            with locked(self._path) as file:
                append_line(file, trail)
            self._trails.add(trail)
            self._end()
        return f"Noted, with the nodes visited: {len(stops)}."

    def _end(self) -> None:
        self._query = None
        self._hops, self._visits = 0, self._navigator.begin(UNGUIDED)
