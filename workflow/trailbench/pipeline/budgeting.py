"""Spending a capped budget evenly: seeded batches of questions, each put to every system and judged before the next.

This only fills the cache, and says which questions it could afford. The systems' own jobs then replay those.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest

from tqdm import tqdm

from trailbench.config.roles import ChatModel
from trailbench.config.systems import SystemSettings
from trailbench.datasets.sampling import seeded_order
from trailbench.documents.library import Library
from trailbench.engine.answering import answerer
from trailbench.judging.judge import judge, largest_judgment
from trailbench.layout import CorpusFiles
from trailbench.models.billing.prices import bill, is_billed, token_price
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.answers import Answer, Query
from trailbench.records.gold import Question
from trailbench.records.usage import Usage
from trailbench.storage import read_lines
from trailbench.systems.base.system import Components
from trailbench.text.languages import Language

# A batch holds up to this many times the model's concurrency, since the endpoint drains at the end of each.
BATCHES = 4


@dataclass(frozen=True, eq=False)
class Case:
    corpus: str
    query: Query
    question: Question
    systems: dict[str, Callable[[Query], Answer]]
    language: Language


def load_cases(
    corpora: list[str],
    systems: dict[str, SystemSettings],
    models: Models,
    chats: dict[str, Chat],
    sample: int | None,
    seed: int,
) -> list[Case]:
    """Every question to be asked, with the corpora taking turns."""
    by_corpus = []
    for corpus in corpora:
        library = Library(files := CorpusFiles(corpus))
        ready = {
            name: answerer(name, Components(library, settings, models), chats[name])
            for name, settings in systems.items()
        }
        questions = {question.id: question for question in read_lines(files.questions, Question)}
        queries = seeded_order(read_lines(files.queries, Query), seed)[:sample]
        by_corpus.append([Case(corpus, query, questions[query.id], ready, library.language) for query in queries])
    return [case for turn in zip_longest(*by_corpus) for case in turn if case]


class Budgeting:
    def __init__(self, models: Models, answering: dict[str, Chat], judging: Chat | None, tolerance: float) -> None:
        self._wallet = models.wallet
        self._answering = answering
        self._judging = judging
        self._tolerance = tolerance
        self._dearest: float | None = None
        """The most that one question has cost, over all systems."""

    def admit(self, cases: list[Case]) -> list[Case]:
        """The cases that every system answered, and the judge judged, within the budget."""
        waiting, admitted = deque(cases), []
        largest = BATCHES * max((chat.model.concurrency for chat in self._answering.values()), default=1)
        near_cap = spent = False
        with tqdm(desc="asking within the budget", total=len(cases)) as bar:
            while waiting:
                size = 1 if near_cap else min(self._affordable(waiting[0]), largest, len(waiting))
                batch = [waiting.popleft() for _ in range(size)]
                done = self._ask(batch, spent, together=not near_cap)
                admitted += done
                bar.update(len(done))
                if len(done) < len(batch) and not near_cap:
                    waiting.extendleft(reversed([case for case in batch if case not in done]))
                    near_cap = True
                elif not done:
                    spent = True  # later questions may still be in the cache, which is free
        return admitted

    def _affordable(self, case: Case) -> int:
        """A batch that will very likely be finished, so that little goes on questions that only some systems saw."""
        if self._dearest is None:
            return 1
        left = (self._wallet.budget_usd or 0.0) - self._wallet.spent()
        return max(1, int(left / max(2 * self._dearest + self._judge_share(case), 1e-9)))

    def _ask(self, batch: list[Case], spent: bool, together: bool) -> list[Case]:
        costs = dict.fromkeys(batch, 0.0)
        for systems in self._turns(together):
            chat, asked = self._answering[systems[0]], [(case, system) for system in systems for case in batch]
            self._wallet.held_back = math.inf if spent else sum(self._judge_share(case) for case, _ in asked)
            answers = in_flight(asked, lambda each: each[0].systems[each[1]](each[0].query), chat.slots)
            self._wallet.held_back = math.inf if spent else 0.0
            answered = [(case, answer) for (case, _), answer in zip(asked, answers, strict=True)]
            judged = in_flight(answered, self._judge, (self._judging or chat).slots)
            for (case, answer), usd in zip(answered, judged, strict=True):
                costs[case] += _usd(chat.model, answer.usage) + (usd or 0.0)
                batch = [each for each in batch if each is not case or usd is not None]
        self._dearest = max(self._dearest or 0.0, *costs.values())
        return batch

    def _turns(self, together: bool) -> list[list[str]]:
        """Systems that share a model overlap, except near the cap, where a question stops at the first refusal."""
        turns: dict[object, list[str]] = {}
        for system, chat in self._answering.items():
            turns.setdefault(chat if together else system, []).append(system)
        return list(turns.values())

    def _judge(self, answered: tuple[Case, Answer]) -> float | None:
        """What judging cost, or None if the budget could not bear it. A free judge waits for its own job."""
        if answered[1].status == "budget_exhausted":
            return None
        if not self._judging or not is_billed(self._judging.model):
            return 0.0
        judgment = judge(answered[0].question, answered[1], self._judging, self._tolerance, answered[0].language)
        return None if judgment.status == "budget_exhausted" else _usd(self._judging.model, judgment.usage)

    def _judge_share(self, case: Case) -> float:
        if not self._judging:
            return 0.0
        model = self._judging.model
        longest = max(
            (chat.model for chat in self._answering.values()), key=lambda each: each.max_tokens, default=model
        )
        return _usd(model, largest_judgment(case.question, model, longest, self._tolerance))


def _usd(model: ChatModel, usage: Usage) -> float:
    price = token_price(model)
    return bill(price, usage) if price else 0.0
