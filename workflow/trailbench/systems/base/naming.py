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
    searcher: Searcher
    library: Library

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        return _with_ids(self.searcher.search(text, document, count, meter), self.library)


def searcher_of(system: Retriever, components: Components) -> Searcher:
    return _WithIds(system.searcher(components), components.library)


def own_tools(system: Agent, components: Components) -> list[Tool]:
    def with_ids(tool: Tool) -> Tool:
        def run(argument: str, query: Query, meter: Meter) -> Observation:
            found = tool.run(argument, query, meter)
            return replace(found, passages=_with_ids(found.passages, components.library))

        return replace(tool, run=run)

    return list(map(with_ids, system.tools(components)))


def _with_ids(passages: Iterable[Passage], library: Library) -> list[Passage]:
    try:
        return [
            each
            if each.document in library.listed
            else msgspec.structs.replace(each, document=resolve_name(each.document, library.listed))
            for each in passages
        ]
    except ValueError as error:
        raise TrailbenchError(f"A system gave a passage whose document is not known: {error}") from None
