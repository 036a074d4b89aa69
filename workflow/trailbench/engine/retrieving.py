"""What a retriever reads for each question, with no language model."""

from trailbench.errors import Failure, TrailbenchError
from trailbench.models.billing.meter import Meter
from trailbench.models.concurrency import in_flight
from trailbench.records.answers import Query, Retrieval
from trailbench.records.documents import pages_of
from trailbench.systems.base.budget import Retrieving
from trailbench.systems.base.naming import searcher_of
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Components, Retriever


def retrieve_all(queries: list[Query], name: str, components: Components, label: str) -> list[Retrieval]:
    system = load_system(components.settings.use or name)
    if not isinstance(system, Retriever):
        raise TrailbenchError(f"{name} needs a language model to find its evidence.")
    searcher = searcher_of(system, components)

    def retrieve(query: Query) -> Retrieval:
        meter = Meter()
        try:
            components.library.require(query.document)
            found = Retrieving(searcher, query, components.settings.reading, meter, components.library.language)
            ranking = found.ranking()
        except Failure as failure:
            return Retrieval(query.id, [], [], failure.kind, str(failure), meter.usage, meter.seconds)
        return Retrieval(
            query.id, pages_of(found.passages), found.passages, "ok", None, meter.usage, meter.seconds, *ranking
        )

    return in_flight(
        queries, retrieve, components.embedder.slots if components.settings.embedding else lambda: 1, label
    )
