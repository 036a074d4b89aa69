"""The stopping rule of a run with `budget_usd`, which spends the money evenly over the systems."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from trailbench.config.roles import ChatModel
from trailbench.datasets.sampling import seeded_order
from trailbench.models.billing.prices import bill, token_price
from trailbench.models.billing.wallet import Wallet
from trailbench.pipeline.runner.stopping import agents_first
from trailbench.pipeline.runner.tasks import Task, by_question
from trailbench.records.answers import Answer
from trailbench.records.usage import Usage

QuestionTasks = list[Task]
"""All the tasks of one question."""

# A question starts only if the money left would pay for one this many times as dear as any so far.
SAFETY_FACTOR = 2
# Questions start in blocks of up to this many, within which the agents go first.
BLOCK_QUESTIONS = 16
NOT_ASKED = "budget_usd was reached before every system could be asked"


class UntilBudgetIsSpent:
    """Starts questions in a seeded order, each for every system, while the money left is likely to finish them.

    The wallet keeps the cap. This rule only sees to it that little goes on questions that some systems never get.
    """

    def __init__(self, wallet: Wallet, scoring_models: Mapping[str, ChatModel], seed: int) -> None:
        self._wallet = wallet
        self._scoring_models = scoring_models
        self._seed = seed
        self._started: list[QuestionTasks] = []
        self._dearest_usd: float | None = None

    def turns(self, tasks: list[Task]) -> Iterator[Iterable[Task]]:
        """Yield overlapping questions until the wallet refuses a call, and from then on one task at a time."""
        waiting = deque(self._in_order(tasks))
        refused: list[QuestionTasks] = []
        while waiting and not refused:
            yield self._while_affordable(waiting)
            self._note_finished()
            refused = self._started

        for question in [*refused, *waiting]:
            for task in question:
                yield [task]
                if task.answer and task.answer.status == "budget_exhausted":
                    break
            if _was_refused(question):
                _leave_out(question)
                self._wallet.held_back = math.inf  # later questions may still be in the cache, which is free

    def _in_order(self, tasks: list[Task]) -> list[QuestionTasks]:
        """Return the questions in the order of a sample, with the corpora taking turns."""
        questions = by_question(tasks)
        queries = defaultdict(list)
        for (corpus, _), (first, *_) in questions.items():
            queries[corpus].append(first.query)

        by_corpus = []
        for corpus, of_corpus in queries.items():
            by_corpus.append([questions[corpus, query.id] for query in seeded_order(of_corpus, self._seed)])
        return [question for row in zip_longest(*by_corpus) for question in row if question]

    def _while_affordable(self, waiting: deque[QuestionTasks]) -> Iterator[Task]:
        """Yield the tasks of at least one question, and of more for as long as the money left would finish them."""
        size = max(1, self._affordable(waiting[0]))
        while waiting and size > 0:
            block = [waiting.popleft() for _ in range(min(size, BLOCK_QUESTIONS, len(waiting)))]
            self._started += block
            block_tasks = [task for question in block for task in question]
            for system in agents_first(dict.fromkeys(task.system for task in block_tasks)):
                yield from (task for task in block_tasks if task.system is system)

            self._note_finished()
            if not waiting or any(map(_was_refused, self._started)):
                return
            size = self._affordable(waiting[0])

    def _affordable(self, question: QuestionTasks) -> int:
        """Return how many more questions can start, beside those that are in flight."""
        if self._dearest_usd is None:
            usd_a_question = sum(self._most_usd(task) for task in question)
        else:
            usd_a_question = SAFETY_FACTOR * self._dearest_usd
        usd_left = (self._wallet.budget_usd or 0.0) - self._wallet.spent()
        return int(usd_left / max(usd_a_question, 1e-9)) - len(self._started)

    def _note_finished(self) -> None:
        """Learn the cost of the started questions that have been answered and scored, and stop following them."""
        unfinished = []
        for question in self._started:
            if any(task.scores is None for task in question) or _was_refused(question):
                unfinished.append(question)
            else:
                usd = sum(self._spent_usd(task) for task in question)
                self._dearest_usd = max(self._dearest_usd or 0.0, usd)
        self._started = unfinished

    def _spent_usd(self, task: Task) -> float:
        """Return what a finished task's answer and scores cost."""
        usd = sum(_usd(self._scoring_models.get(score.role), score.usage) for score in task.scores or [])
        if task.system.chat and task.answer:
            usd += _usd(task.system.chat.model, task.answer.usage)
        return usd

    def _most_usd(self, task: Task) -> float:
        """Return what a task would cost if it made every call that it may, each with a full context."""
        usd = sum(_full_call_usd(model) for model in self._scoring_models.values())
        if task.system.chat:
            usd += task.system.most_calls * _full_call_usd(task.system.chat.model)
        return usd


def _was_refused(question: QuestionTasks) -> bool:
    """Say whether the wallet refused a call for one of a question's answers or scores."""
    return any("budget_exhausted" in task.statuses for task in question)


def _leave_out(question: QuestionTasks) -> None:
    """Mark a question as not asked of any system. Answers that were paid for stay in the store for the next run."""
    for task in question:
        task.answer = Answer(task.query.id, "budget_exhausted", error=NOT_ASKED, repeat=task.repeat)


def _full_call_usd(model: ChatModel) -> float:
    return _usd(model, Usage(1, model.context - model.max_tokens, 0, model.max_tokens))


def _usd(model: ChatModel | None, usage: Usage) -> float:
    price = token_price(model) if model else None
    return bill(price, usage) if price else 0.0
