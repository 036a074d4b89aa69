"""Putting questions to a system of any shape."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Protocol

from trailbench.errors import Failure
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.records.answers import Answer, Query, Retrieval, Step
from trailbench.storage import read_lines
from trailbench.systems.agent.loop import run_agent, run_on_passages
from trailbench.systems.agent.troop import run_troop
from trailbench.systems.base.attempt import Attempt, Watch, run_attempt
from trailbench.systems.base.budget import Retrieving
from trailbench.systems.base.citing import take_citations
from trailbench.systems.base.naming import own_tools, searcher_of
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Agent, Components, Control, External, Retriever, Router, System, Tool, Troop
from trailbench.systems.base.viewing import Viewer
from trailbench.systems.tools.calculator import calculator
from trailbench.systems.tools.sql import query_tools
from trailbench.systems.tools.view import view_tool

Work = Callable[[Attempt], str]
FILTERS_IN_MEMORY = 32


class Answerer(Protocol):
    """Puts a question to one system. `watch` is given each step of the trace once it is done."""

    def __call__(self, query: Query, watch: Watch | None = None) -> Answer: ...


"""Finds evidence for an attempt's question, and returns the answer."""


def answerer(name: str, components: Components, chat: Chat, *, replay: bool = True) -> Answerer:
    """Return a function that puts a question to the named system. Several threads may call it at once.

    With `replay`, a retriever answers from what its own job of the workflow found, and does not search again.
    """
    system = load_system(components.settings.use or name)
    replaying = _replaying(name, components, chat) if replay and isinstance(system, Retriever) else None

    @lru_cache(FILTERS_IN_MEMORY)
    def work_within(documents: frozenset[str] | None) -> tuple[Components, Work]:
        part = components.only(documents)
        return part, replaying or _work_of(system, part, chat)

    def answer(query: Query, watch: Watch | None = None) -> Answer:
        part, work = work_within(query.only)
        library = part.library

        def within_scope(attempt: Attempt) -> str:
            attempt.language = library.language
            attempt.watch = watch
            attempt.viewer = _viewer(part, chat, has_budget=not isinstance(system, Control))
            library.require(query.document)
            return work(attempt)

        result = run_attempt(query, within_scope, components.settings)
        take_citations(result, query.document, [query.document] if query.document else library.listed)
        return result

    return answer


def shared_tools(components: Components) -> list[Tool]:
    """Return the tools that every agent has."""
    return [*query_tools(components), calculator(components.library.language)]


def _viewer(components: Components, chat: Chat, has_budget: bool = False) -> Viewer | None:
    """Return what shows a system's model pages as images, if it is shown any."""
    settings = components.settings
    if settings.pages == "text":
        return None
    return Viewer(components.library, chat.model, settings.pages, settings.reading.tokens if has_budget else None)


def _agents_tools(components: Components, chat: Chat) -> list[Tool]:
    """Return the shared tools, and `view` if the model sees images."""
    viewer = _viewer(components, chat)
    return [*shared_tools(components), view_tool(viewer)] if viewer else shared_tools(components)


def _work_of(system: System, components: Components, chat: Chat) -> Work:
    """Return the function that answers for a system, according to its shape."""
    settings = components.settings
    match system:
        case Troop():
            tools = [*system.tools(components), *_agents_tools(components, chat)]
            return partial(run_troop, tools, settings.agent, chat=chat)
        case Agent():
            tools = [*own_tools(system, components), *_agents_tools(components, chat)]
            briefing = partial(system.briefing, components)
            tokens = settings.reading.tokens if system.starts_with_passages else 0
            return partial(run_agent, tools, briefing, settings.agent, chat=chat, reading_tokens=tokens)
        case Router():
            return _routing(system, components, chat)
        case External():
            return system.answerer(components, chat)
        case Control():
            return _given_passages(system, components, chat)
        case Retriever():
            return _retrieving(system, components, chat)


def _routing(router: Router, components: Components, chat: Chat) -> Work:
    routes = {name: _work_of(route, components, chat) for name, route in router.routes.items()}

    def work(attempt: Attempt) -> str:
        chosen = router.choose(attempt, chat)
        attempt.trace.append(Step("route", chosen))
        return routes[chosen](attempt)

    return work


def _given_passages(control: Control, components: Components, chat: Chat) -> Work:
    passages = control.passages(components)
    if control.has_tools and not chat.model.is_reader:
        tools = shared_tools(components)
        return lambda attempt: run_on_passages(tools, passages(attempt.query), components.settings.agent, attempt, chat)
    return lambda attempt: answer_from(passages(attempt.query), attempt, chat)


def _retrieving(retriever: Retriever, components: Components, chat: Chat) -> Work:
    searcher = searcher_of(retriever, components)

    def work(attempt: Attempt) -> str:
        reading = components.settings.reading
        search = Retrieving(searcher, attempt.query, reading, attempt.meter, components.library.language)
        return answer_from(search.passages, attempt, chat)

    return work


def _replaying(name: str, components: Components, chat: Chat) -> Work:
    """Return the work of a retriever that has done its searching in a job of its own."""
    retrievals = {line.id: line for line in read_lines(components.library.files.retrieval(name), Retrieval)}

    def work(attempt: Attempt) -> str:
        retrieval = retrievals[attempt.query.id]
        attempt.meter = Meter(dict(retrieval.search_usage), retrieval.search_seconds)
        if retrieval.status != "ok":
            raise Failure(retrieval.status, retrieval.error or "")
        return answer_from(retrieval.passages, attempt, chat)

    return work
