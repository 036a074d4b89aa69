"""The units of the runner's work: a system that can be asked, and one question put to it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from trailbench.models.chat import Chat
from trailbench.models.concurrency import Slots
from trailbench.pipeline.runner.store import AnswerStore
from trailbench.records.answers import Answer, Query
from trailbench.records.scores import AnswerScore

Ask = Callable[[Query, int], Answer]
"""Puts a question to a system. The number is that of the repeat, counted from 1."""


@dataclass(frozen=True, eq=False)
class AskedSystem:
    """One system on one corpus, as the runner sees it."""

    corpus: str
    name: str
    queries: list[Query]
    open: Callable[[], Ask]
    """Loads the system. It is not called if the store has every answer."""
    repeats: int = 1
    store: AnswerStore | None = None
    """None if the answers are read from a file, or are not to be kept."""
    slots: Slots = field(default_factory=Slots)
    """Limits the questions in flight. Systems that share a model share these."""
    chat: Chat | None = None
    """The answer model, if trailbench runs the system."""
    most_calls: int = 1
    """About the most calls that one question can make of that model."""
    timed_alone: int = 0
    """How many questions go one at a time, so that they are timed without a queue."""


@dataclass(eq=False)
class Task:
    """One question put to one system once. The runner fills in its answer and its scores."""

    system: AskedSystem
    query: Query
    repeat: int
    answer: Answer | None = None
    scores: list[AnswerScore] | None = None

    @property
    def question_key(self) -> tuple[str, str]:
        """The corpus and the id, which together name the question."""
        return self.system.corpus, self.query.id

    @property
    def statuses(self) -> list[str]:
        """How the answer and each of the scores ended."""
        statuses: list[str] = [score.status for score in self.scores or []]
        if self.answer:
            statuses.append(self.answer.status)
        return statuses


def tasks_of(system: AskedSystem) -> list[Task]:
    """Return a system's tasks, with the repeats of each question together."""
    repeats = range(1, system.repeats + 1)
    return [Task(system, query, repeat) for query in system.queries for repeat in repeats]


def by_question(tasks: Iterable[Task]) -> dict[tuple[str, str], list[Task]]:
    """Group tasks by their corpus and question."""
    groups = defaultdict(list)
    for task in tasks:
        groups[task.question_key].append(task)
    return dict(groups)
