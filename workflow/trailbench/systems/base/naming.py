"""A user's system may name a document as a question file may: `Report.pdf` for `annual/Report`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec

from trailbench.documents.library import Library
from trailbench.documents.names import resolve_name
from trailbench.errors import TrailbenchError
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.systems.base.system import Agent, Components, Observation, Retriever, Tool


@dataclass(frozen=True)
class _WithIds:
    """A searcher whose passages name their documents by id."""

    searcher: Searcher
    library: Library

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        return _with_ids(self.searcher.search(text, document, count, meter), self.library)


def searcher_of(system: Retriever, components: Components) -> Searcher:
    """Return the system's searcher, wrapped so that its passages name their documents by id."""
    return _WithIds(system.searcher(components), components.library)


def own_tools(system: Agent, components: Components) -> list[Tool]:
    """Return the agent's tools, wrapped so that their passages name their documents by id."""
    return [_tool_with_ids(tool, components.library) for tool in system.tools(components)]


def _tool_with_ids(tool: Tool, library: Library) -> Tool:
    def run(argument: str, query: Query, meter: Meter) -> Observation:
        observation = tool.run(argument, query, meter)
        return replace(observation, passages=_with_ids(observation.passages, library))

    return replace(tool, run=run)


def _with_ids(passages: Iterable[Passage], library: Library) -> list[Passage]:
    """Return the passages, each with its document's id in place of any other name for that document."""
    try:
        return [_with_id(passage, library) for passage in passages]
    except ValueError as error:
        raise TrailbenchError(f"A system gave a passage whose document is not known: {error}") from None


def _with_id(passage: Passage, library: Library) -> Passage:
    if passage.document in library.listed:
        return passage
    return msgspec.structs.replace(passage, document=resolve_name(passage.document, library.listed))
