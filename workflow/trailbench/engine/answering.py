"""Putting questions to a system of any shape."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from trailbench.errors import Failure
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.records.answers import Answer, Query, Retrieval, Step
from trailbench.storage import read_lines
from trailbench.systems.agent.loop import run_agent, run_on_passages
from trailbench.systems.agent.troop import run_troop
from trailbench.systems.base.attempt import Attempt, run_attempt
from trailbench.systems.base.budget import Retrieving
from trailbench.systems.base.citing import take_citations
from trailbench.systems.base.naming import own_tools, searcher_of
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Agent, Components, Control, External, Retriever, Router, System, Tool, Troop
from trailbench.systems.tools.calculator import calculator
from trailbench.systems.tools.sql import query_tools


def answerer(name: str, components: Components, chat: Chat, *, replay: bool = True) -> Callable[[Query], Answer]:
    """The named system, ready for questions from several threads."""
    system = load_system(components.settings.use or name)
    work = (
        _replay(name, components, chat) if replay and isinstance(system, Retriever) else _work(system, components, chat)
    )

    def within_scope(attempt: Attempt) -> str:
        components.library.require(attempt.query.document)
        return work(attempt)

    def answer(query: Query) -> Answer:
        result = run_attempt(query, within_scope, components.settings)
        take_citations(result, query.document, components.library.listed)
        return result

    return answer


def only(admitted: set[str], answer: Callable[[Query], Answer]) -> Callable[[Query], Answer]:
    """The system, put only the questions that the budget could afford for every system."""

    def if_admitted(query: Query) -> Answer:
        if query.id in admitted:
            return answer(query)
        return Answer(query.id, "budget_exhausted", error="budget_usd was reached before every system could be asked")

    return if_admitted


def answer_together(
    systems: Sequence[tuple[list[Query], Callable[[Query], Answer]]], chat: Chat, alone: int, label: str
) -> list[list[Answer]]:
    """Each system's answers, with the next system's questions taking the slots that the last one leaves.

    The first `alone` of each that the cache cannot answer go one at a time, to be timed without a queue. The rest go
    document by document, which suits a prefix cache.
    """
    answers: list[dict[str, Answer]] = [{} for _ in systems]

    def ask(place: int, query: Query) -> None:
        answers[place][query.id] = systems[place][1](query)

    waiting = []
    for place, (queries, _) in enumerate(systems):
        left, timed = deque(queries), 0
        while left and timed < alone:
            before = chat.fresh_calls
            in_flight([left.popleft()], partial(ask, place), lambda: 1)
            timed += chat.fresh_calls > before
        waiting += [(place, query) for query in sorted(left, key=lambda query: query.document or "")]
    in_flight(waiting, lambda each: ask(*each), chat.slots, label)
    return [[found[query.id] for query in queries] for found, (queries, _) in zip(answers, systems, strict=True)]


def shared_tools(components: Components) -> list[Tool]:
    """Those that every agent has."""
    return [*query_tools(components), calculator(components.library.language)]


def _work(system: System, components: Components, chat: Chat) -> Callable[[Attempt], str]:
    match system:
        case Troop():
            return partial(
                run_troop, [*system.tools(components), *shared_tools(components)], components.settings.agent, chat=chat
            )
        case Agent():
            tools = [*own_tools(system, components), *shared_tools(components)]
            briefing = partial(system.briefing, components)
            tokens = components.settings.reading.tokens if system.starts_with_passages else 0
            return partial(run_agent, tools, briefing, components.settings.agent, chat=chat, reading_tokens=tokens)
        case Router():
            routes = {name: _work(route, components, chat) for name, route in system.routes.items()}
            return lambda attempt: routes[_route(system, attempt, chat)](attempt)
        case External():
            return system.answerer(components, chat)
        case Control():
            passages = system.passages(components)
            if system.has_tools and not chat.model.is_reader:
                tools = shared_tools(components)
                return lambda attempt: run_on_passages(
                    tools, passages(attempt.query), components.settings.agent, attempt, chat
                )
            return lambda attempt: answer_from(passages(attempt.query), attempt, chat)
        case Retriever():
            searcher, reading = searcher_of(system, components), components.settings.reading
            return lambda attempt: answer_from(
                Retrieving(searcher, attempt.query, reading, attempt.meter, components.library.language).passages,
                attempt,
                chat,
            )


def _route(router: Router, attempt: Attempt, chat: Chat) -> str:
    attempt.trace.append(Step("route", router.choose(attempt, chat)))
    return attempt.trace[-1].argument


def _replay(name: str, components: Components, chat: Chat) -> Callable[[Attempt], str]:
    """A listed retriever has done its searching in a job of its own."""
    retrieved = {line.id: line for line in read_lines(components.library.files.retrieval(name), Retrieval)}
    return lambda attempt: _answer_retrieved(retrieved[attempt.query.id], attempt, chat)


def _answer_retrieved(retrieval: Retrieval, attempt: Attempt, chat: Chat) -> str:
    attempt.meter = Meter(dict(retrieval.search_usage), retrieval.search_seconds)
    if retrieval.status != "ok":
        raise Failure(retrieval.status, retrieval.error or "")
    return answer_from(retrieval.passages, attempt, chat)
