"""Trying candidates out on models, one model at a time. Whoever tries is given a `Query`, which holds no answer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from trailbench.config.roles import ChatModel
from trailbench.documents.library import Library
from trailbench.engine.answering import answerer
from trailbench.experiments.synthesis.records import CALL_FAILED, Candidate, Stage, Trial
from trailbench.experiments.synthesis.settings import Solver
from trailbench.judging.judge import judge
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.answers import Answer, Query
from trailbench.records.documents import Page
from trailbench.systems.base.attempt import run_attempt
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.system import Components
from trailbench.text.languages import Language

Item = TypeVar("Item")
Result = TypeVar("Result")

# For each check: whether its try must agree with the proposed answer, and the reason if it does otherwise.
_CHECKS: dict[Stage, tuple[bool, str]] = {
    "answerability": (True, "the cited pages did not lead to the answer"),
    "closed_book": (False, "it was answered without the documents"),
    "single_source": (False, "one of its sources was enough"),
}


class Turns:
    """Keeps one chat open. Another model may take the card, and a chat from before would then hold a dead server."""

    def __init__(self, models: Models, label: str) -> None:
        self._models, self._label = models, label
        self._chat: Chat | None = None

    def chat(self, role: str, model: ChatModel) -> Chat:
        if self._chat is None or (self._chat.role, self._chat.model) != (role, model):
            self._chat = self._models.chat(role, model)
        return self._chat

    def each(self, items: Sequence[Item], work: Callable[[Item], Result], chat: Chat, task: str) -> list[Result]:
        return in_flight(items, work, chat.slots, f"{self._label}: {task}" if items else None)


def try_checks(candidate: Candidate, library: Library, chat: Chat) -> None:
    """The reader answers from all the cited pages, from none, and from each alone."""
    pages = candidate.pages
    readings: list[tuple[Stage, list[Page]]] = [("answerability", pages), ("closed_book", [])]
    if len(pages) > 1:
        readings += [("single_source", [page]) for page in pages]
    for stage, given in readings:
        answer = run_attempt(_query(candidate), partial(answer_from, list(map(library.passage, given)), chat=chat))
        candidate.checks.append(_trial(candidate, stage, answer, chat, "answer"))
        if answer.status != "ok":
            return


def judge_checks(candidate: Candidate, chat: Chat, tolerance: float, language: Language) -> None:
    """A check that could not be made is not passed."""
    for stage, (must_agree, reason) in _CHECKS.items():
        for trial in (trial for trial in candidate.checks if trial.system == stage):
            compare(candidate, trial, chat, tolerance, language)
            if trial.verdict == "unjudged":
                candidate.reject(stage, CALL_FAILED, trial.failure or "")
                return
            if trial.agrees != must_agree:
                candidate.reject(stage, reason, trial.answer)
                return


def solve(
    candidates: list[Candidate],
    solvers: Sequence[Solver],
    components_by_name: dict[str, Components],
    answer: ChatModel,
    turns: Turns,
) -> None:
    """Solvers that share a model work one after another, the answer role's first. They are recorded as listed."""
    models = [solver.chat_model(answer) for solver in solvers]
    names = [answer.name, *(model.name for model in models)]
    trials: dict[int, list[Trial]] = {}
    for number in sorted(range(len(solvers)), key=lambda number: names.index(models[number].name)):
        system, chat = solvers[number].system, turns.chat("answer", models[number])
        work = answerer(system, components_by_name[system], chat, replay=False)
        answers = turns.each(list(map(_query, candidates)), work, chat, f"solver {number + 1}, {system}")
        trials[number] = [
            _trial(candidate, system, each, chat, "solver") for candidate, each in zip(candidates, answers, strict=True)
        ]
    for row, candidate in enumerate(candidates):
        candidate.solvers = [trials[number][row] for number in sorted(trials)]


def compare(candidate: Candidate, trial: Trial, chat: Chat, tolerance: float, language: Language) -> None:
    question = candidate.as_question()
    judgment = judge(question, Answer(question.id, trial.status, trial.answer), chat, tolerance, language)
    candidate.account({"judge": judgment.usage}, judgment.status)
    trial.verdict, trial.agrees = judgment.verdict, judgment.verdict == "correct"
    if judgment.status != "ok":
        trial.failure = judgment.status


def _query(candidate: Candidate) -> Query:
    return Query(str(candidate.attempt), candidate.proposed.question, candidate.drawn.document)


def _trial(candidate: Candidate, system: str, answer: Answer, chat: Chat, role: str) -> Trial:
    candidate.account({role: answer.usage, **answer.search_usage}, answer.status)
    working = answer.trace[-1].thought if answer.trace else ""
    model, failure = chat.model, None if answer.status == "ok" else answer.status
    return Trial(
        system,
        model.name,
        model.seed,
        answer.status,
        answer.answer,
        working,
        answer.read,
        answer.usage,
        failure=failure,
    )
