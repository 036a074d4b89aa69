"""Stopping rules, which say in what order the runner's tasks start, and whether they do. `budget` has one more."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Protocol

from trailbench.models.concurrency import Slots
from trailbench.pipeline.runner.tasks import AskedSystem, Task


class StoppingRule(Protocol):
    """Decides which tasks start."""

    def turns(self, tasks: list[Task]) -> Iterator[Iterable[Task]]:
        """Yield the tasks in turns. The tasks of a turn overlap, and all end before the next turn is asked for."""


class UntilDone:
    """The rule of a run or a rerun with no budget: every task is done."""

    def turns(self, tasks: list[Task]) -> Iterator[Iterable[Task]]:
        """Yield one turn for each model, after the questions that are to be timed alone."""
        by_system: dict[AskedSystem, deque[Task]] = defaultdict(deque)
        for task in tasks:
            by_system[task.system].append(task)

        by_model: dict[Slots, list[Task]] = defaultdict(list)
        for system in agents_first(by_system):
            waiting = by_system[system]
            yield from _timed_alone(system, waiting)
            # Questions on one document go together, which suits a prefix cache.
            by_model[system.slots] += sorted(waiting, key=lambda task: task.query.document or "")
        yield from by_model.values()


def agents_first(systems: Iterable[AskedSystem]) -> list[AskedSystem]:
    """Order systems so that a turn does not end on the long questions of agents, with the model all but idle."""
    return sorted(systems, key=lambda system: system.most_calls == 1)


def _timed_alone(system: AskedSystem, waiting: deque[Task]) -> Iterator[list[Task]]:
    """Take tasks one at a time, until enough have been timed. A task that the cache answers is not timed."""
    timed = 0
    while waiting and system.chat and timed < system.timed_alone:
        calls_before = system.chat.fresh_calls
        yield [waiting.popleft()]
        if system.chat.fresh_calls > calls_before:
            timed += 1
