"""Counting what one piece of work used, and how long calls kept a model busy."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from trailbench.records.usage import Usage


@dataclass
class Meter:
    """The usage of one question or index, by role. A cache hit counts as what the original call used."""

    usage: dict[str, Usage] = field(default_factory=dict)
    seconds: float = 0.0

    def add(self, role: str, usage: Usage) -> None:
        """Add usage to a role's total."""
        self.usage[role] = self.usage.get(role, Usage()) + usage

    def include(self, other: "Meter") -> None:
        """Add all that another meter has counted to this one."""
        self.seconds += other.seconds
        for role, usage in other.usage.items():
            self.add(role, usage)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Time work that calls no model, by this thread's CPU clock: waiting for other questions is not its cost."""
        start = time.thread_time()
        try:
            yield
        finally:
            self.seconds += time.thread_time() - start


@dataclass
class CallTiming:
    """How long one call took, and its share of that time among the calls in flight."""

    seconds: float = 0.0
    busy_seconds: float = 0.0


class SharedClock:
    """Divides each moment equally among the calls in flight, so that their shares add up to the time that passed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._in_flight = 0
        self._share = 0.0
        self._last_change = time.perf_counter()

    @contextmanager
    def call(self) -> Iterator[CallTiming]:
        """Time one call. The timing that is yielded is filled in when the block ends."""
        timing = CallTiming()
        start, share_at_start = self._advance(+1)
        try:
            yield timing
        finally:
            end, share_at_end = self._advance(-1)
            timing.seconds = end - start
            timing.busy_seconds = share_at_end - share_at_start

    def _advance(self, change: int) -> tuple[float, float]:
        """Change the count of calls in flight. Return the time, and the running total of one call's share."""
        with self._lock:
            now = time.perf_counter()
            if self._in_flight:
                self._share += (now - self._last_change) / self._in_flight
            self._last_change = now
            self._in_flight += change
            return now, self._share
