"""The queue through which every question is asked, and every answer scored."""

import threading
from collections.abc import Sequence

from msgspec.structs import replace
from tqdm import tqdm

from trailbench.errors import is_retryable
from trailbench.models.concurrency import in_flight
from trailbench.pipeline.runner.scoring import Scoring
from trailbench.pipeline.runner.stopping import StoppingRule
from trailbench.pipeline.runner.tasks import AskedSystem, Task, by_question, tasks_of
from trailbench.records.answers import Answer


class Runner:
    """Asks systems their questions. With `scoring`, it scores a question's answers as soon as it has them all."""

    def __init__(self, systems: Sequence[AskedSystem], scoring: Scoring | None = None) -> None:
        self._scoring = scoring
        self._tasks = [task for system in systems for task in tasks_of(system)]
        self._questions = by_question(self._tasks)
        self._unanswered = {key: set(tasks) for key, tasks in self._questions.items()}
        self._lock = threading.Lock()

        self._slots = {system.slots for system in systems}
        if scoring:
            self._slots.update(scoring.slots)

        to_be_asked = {task.system for task in self._tasks if _stored_answer(task) is None}
        self._ask = {system: system.open() for system in systems if system in to_be_asked}

    def run(self, rule: StoppingRule, label: str | None = None) -> list[Task]:
        """Do the tasks that the rule lets start, and return all tasks, system by system."""
        with tqdm(desc=label, total=len(self._tasks), disable=not label) as progress:

            def do(task: Task) -> None:
                if task.answer is None:
                    progress.update()
                self._do(task)

            for turn in rule.turns(self._tasks):
                in_flight(turn, do, self._most_in_flight)

        # Failures are kept only now, since a rule may have a task tried again.
        for task in self._tasks:
            if task.system.store and task.answer:
                task.system.store.put(task.query, task.answer)
        return self._tasks

    def _most_in_flight(self) -> int:
        """Return how many tasks it takes to keep every model busy."""
        return sum(slots.limit() for slots in self._slots)

    def _do(self, task: Task) -> None:
        """Get a task's answer from the store or from its system. The last task of a question also scores them all."""
        task.answer = _stored_answer(task) or self._fresh_answer(task)
        if not self._is_last_of_question(task):
            return

        tasks = self._questions[task.question_key]
        if self._scoring:
            self._scoring.score(tasks)
        else:
            for answered in tasks:
                answered.scores = []

    def _fresh_answer(self, task: Task) -> Answer:
        """Ask the system, and keep a finished answer at once, so that a kill does not lose it."""
        system = task.system
        with system.slots.taken():
            answer = self._ask[system](task.query, task.repeat)
        answer = replace(answer, repeat=task.repeat)
        if system.store and not is_retryable(answer.status):
            system.store.put(task.query, answer)
        return answer

    def _is_last_of_question(self, task: Task) -> bool:
        """Note that a task has its answer, and say whether all others of its question have theirs."""
        key = task.question_key
        with self._lock:
            self._unanswered[key].discard(task)
            if self._unanswered[key]:
                return False
            self._unanswered[key] = set(self._questions[key])  # in case the rule tries this question again
            return True


def _stored_answer(task: Task) -> Answer | None:
    store = task.system.store
    return store.get(task.query, task.repeat) if store else None
