"""Learn trails from an agent's own reports during `trailbench serve`, and keep them in a file."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from trailbench.errors import Failure
from trailbench.indexes.forest.trails.guidance import UNGUIDED
from trailbench.indexes.forest.trails.memory import Trails, in_a_line, stops_of
from trailbench.records.answers import Query
from trailbench.records.trails import Trail, TrailKind
from trailbench.storage import append_line, locked, read_journal
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.forest import Navigator

SECONDS_A_DAY = 86400


class Learner:
    """Follows an agent's hunts, one at a time, and learns a trail from each.

    A hunt starts with the `hunt` tool, or else with the first `locate`, and ends with `report`.
    """

    def __init__(self, kind: TrailKind, path: Path) -> None:
        self._kind = kind
        self._path = path
        self._lock = threading.RLock()
        self._query: Query | None = None

    def follow(self, navigator: Navigator) -> None:
        """Follow the hunts in this navigator's forest. The stops of trails that lie outside it are passed over."""
        with self._lock:
            self._forest = navigator.forest
            self._navigator = navigator
            self._trails = Trails(navigator.forest, self._kind)
            for trail in read_journal(self._path, Trail):
                self._trails.add(trail)
            self._reset()

    def begin(self, query: Query) -> None:
        """Start a hunt, guided by the trails of earlier ones."""
        with self._lock:
            try:
                self._forest.scope(query.document)
            except Failure:
                raise ToolError(f'there is no document "{query.document}".') from None
            self._query = query
            self._hops = 0
            self._visits = self._navigator.begin(self._trails.guidance(query, _current_day()))

    def count(self, tool: str, argument: str, document: str | None) -> None:
        """Count a tool call as one hop. A `locate` outside a hunt starts one."""
        with self._lock:
            if self._query is None and tool == "locate":
                self.begin(Query("mcp", argument, document))
            self._hops += 1

    def report(self, success: bool, marked: Sequence[int] = ()) -> str:
        """End the hunt, store its trail, and return the reply to the agent.

        If the agent names the nodes that mattered in `marked`, the trail holds those, and not the nodes visited.
        """
        with self._lock:
            query = self._query
            scope = self._forest.scope(query.document if query else None)
            # The agent sees nodes numbered from the root of its scope.
            last_number = scope.last - scope.id
            if not all(0 <= number <= last_number for number in marked):
                raise ToolError(f"nodes run from #0 to #{last_number}.")
            visits = in_a_line([scope.id + number for number in marked]) if marked else self._visits
            stops = stops_of(self._forest, visits)
            if query is None or not stops:
                raise ToolError("There is nothing to learn from: begin a hunt, and look at or pick a node.")

            trail = Trail(query.text, query.document, stops, self._hops, success, _current_day(), marked=bool(marked))
            with locked(self._path) as file:
                append_line(file, trail)
            self._trails.add(trail)
            self._reset()
        return f"Noted, with the nodes visited: {len(stops)}."

    def _reset(self) -> None:
        """Go back to the state between hunts, in which no trail guides the navigator."""
        self._query = None
        self._hops = 0
        self._visits = self._navigator.begin(UNGUIDED)


def _current_day() -> float:
    """Return the time in days since 1970, which is how trails are dated."""
    return time.time() / SECONDS_A_DAY
