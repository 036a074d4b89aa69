"""What a retriever reads for each question, with no language model."""

from functools import lru_cache

from trailbench.engine.answering import FILTERS_IN_MEMORY
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.billing.meter import Meter
from trailbench.models.concurrency import in_flight
from trailbench.records.answers import Query, Retrieval
from trailbench.records.documents import pages_of, unscored
from trailbench.systems.base.budget import Retrieving
from trailbench.systems.base.naming import searcher_of
from trailbench.systems.base.registry import load_system
from trailbench.systems.base.system import Components, Retriever


def retrieve_all(queries: list[Query], name: str, components: Components, label: str) -> list[Retrieval]:
    """Run the named retriever on every question. A search that fails is recorded, and the others go on."""
    system = load_system(components.settings.use or name)
    if not isinstance(system, Retriever):
        raise TrailbenchError(f"{name} needs a language model to find its evidence.")
    searcher_within = lru_cache(FILTERS_IN_MEMORY)(lambda documents: searcher_of(system, components.only(documents)))
    library = components.library

    def retrieve(query: Query) -> Retrieval:
        meter = Meter()
        try:
            library.require(query.document)
            search = Retrieving(
                searcher_within(query.only), query, components.settings.reading, meter, library.language
            )
            ranked, reached = search.ranking()
        except Failure as failure:
            return Retrieval(query.id, [], [], failure.kind, str(failure), meter.usage, meter.seconds)
        passages = [unscored(passage) for passage in search.passages]
        read = pages_of(passages)
        return Retrieval(query.id, read, passages, "ok", None, meter.usage, meter.seconds, ranked, reached)

    slots = components.embedder.slots if components.settings.embedding else lambda: 1
    return in_flight(queries, retrieve, slots, label)
