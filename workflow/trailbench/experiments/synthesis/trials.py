"""Trying candidates out on models, one model at a time. A model is given only a `Query`, which holds no answer."""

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
Output = TypeVar("Output")

# For each check: whether its try must agree with the proposed answer, and the reason if it does otherwise.
_CHECKS: dict[Stage, tuple[bool, str]] = {
    "answerability": (True, "the cited pages did not lead to the answer"),
    "closed_book": (False, "it was answered without the documents"),
    "single_source": (False, "one of its sources was enough"),
}


class ChatSwitcher:
    """Keeps one chat open at a time. Another model may take the GPU, which leaves an older chat with a dead server."""

    def __init__(self, models: Models, label: str) -> None:
        self._models = models
        self._label = label
        self._chat: Chat | None = None

    def open(self, role: str, model: ChatModel) -> Chat:
        """Return a chat with this role and model, reusing the current one if it matches."""
        if self._chat is None or (self._chat.role, self._chat.model) != (role, model):
            self._chat = self._models.chat(role, model)
        return self._chat

    def run_all(self, items: Sequence[Item], work: Callable[[Item], Output], chat: Chat, task: str) -> list[Output]:
        """Work on as many items at once as the chat allows, under a progress bar that names the task."""
        label = f"{self._label}: {task}" if items else None
        return in_flight(items, work, chat.slots, label)


def try_checks(candidate: Candidate, library: Library, chat: Chat) -> None:
    """Have the reader answer from all the cited pages, from none, and from each alone. Stop at a failed call."""
    cited = candidate.pages
    readings: list[tuple[Stage, list[Page]]] = [("answerability", cited), ("closed_book", [])]
    if len(cited) > 1:
        readings += [("single_source", [page]) for page in cited]
    for stage, pages in readings:
        passages = [library.passage(page) for page in pages]
        answer = run_attempt(_query(candidate), partial(answer_from, passages, chat=chat))
        candidate.checks.append(_record_trial(candidate, stage, answer, chat, "answer"))
        if answer.status != "ok":
            return


def judge_checks(candidate: Candidate, chat: Chat, tolerance: float, language: Language) -> None:
    """Reject a candidate at the first check that it fails. A check that could not be made counts as failed."""
    for stage, (must_agree, reason) in _CHECKS.items():
        trials = [trial for trial in candidate.checks if trial.system == stage]
        for trial in trials:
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
    components_by_system: dict[str, Components],
    answer_model: ChatModel,
    chats: ChatSwitcher,
) -> None:
    """Have every solver try every candidate, and record the trials in the order in which the solvers are listed."""
    models = [solver.chat_model(answer_model) for solver in solvers]
    queries = [_query(candidate) for candidate in candidates]
    trials_by_solver: dict[int, list[Trial]] = {}
    for index in _running_order(models, answer_model):
        system = solvers[index].system
        chat = chats.open("answer", models[index])
        work = answerer(system, components_by_system[system], chat, replay=False)
        answers = chats.run_all(queries, work, chat, f"solver {index + 1}, {system}")
        trials_by_solver[index] = [
            _record_trial(candidate, system, answer, chat, "solver")
            for candidate, answer in zip(candidates, answers, strict=True)
        ]
    for row, candidate in enumerate(candidates):
        candidate.solvers = [trials_by_solver[index][row] for index in range(len(solvers))]


def _running_order(models: list[ChatModel], answer_model: ChatModel) -> list[int]:
    """Order the solvers' indices so that those which share a model run together, the answer model's first."""
    names = [answer_model.name, *(model.name for model in models)]
    return sorted(range(len(models)), key=lambda index: names.index(models[index].name))


def compare(candidate: Candidate, trial: Trial, chat: Chat, tolerance: float, language: Language) -> None:
    """Judge a trial's answer against the proposed one, and record the verdict in the trial."""
    question = candidate.as_question()
    judgment = judge(question, Answer(question.id, trial.status, trial.answer), chat, tolerance, language)
    candidate.record_work({"judge": judgment.usage}, judgment.status)
    trial.verdict = judgment.verdict
    trial.agrees = judgment.verdict == "correct"
    if judgment.status != "ok":
        trial.failure = judgment.status


def _query(candidate: Candidate) -> Query:
    return Query(str(candidate.attempt), candidate.proposed.question, candidate.drawn.document)


def _record_trial(candidate: Candidate, system: str, answer: Answer, chat: Chat, role: str) -> Trial:
    """Add an answer's usage to the candidate under this role, and return the answer as a trial."""
    candidate.record_work({role: answer.usage, **answer.search_usage}, answer.status)
    return Trial(
        system=system,
        model=chat.model.name,
        seed=chat.model.seed,
        status=answer.status,
        answer=answer.answer,
        working=answer.trace[-1].thought if answer.trace else "",
        read=answer.read,
        usage=answer.usage,
        failure=None if answer.status == "ok" else answer.status,
    )
