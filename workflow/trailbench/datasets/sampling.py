"""The seeded order in which questions are sampled, and asked under a budget."""

from collections.abc import Sequence

from trailbench.records.answers import Query
from trailbench.storage import digest


def seeded_order(queries: Sequence[Query], seed: int) -> list[Query]:
    """Shuffle queries by a hash of the seed and each id, so that adding a query never reorders the rest."""
    return sorted(queries, key=lambda query: digest([seed, query.id]))


def sampled(queries: Sequence[Query], size: int | None, seed: int) -> list[Query]:
    """Return a sample of `size` queries, or all, in their given order. A larger sample holds every smaller one."""
    chosen = {query.id for query in seeded_order(queries, seed)[:size]}
    return [query for query in queries if query.id in chosen]
