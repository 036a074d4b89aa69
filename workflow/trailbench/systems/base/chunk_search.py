"""The handling of tables that every search over chunks shares."""

from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import preferring_tables
from trailbench.indexes.search.whole_tables import WholeTables
from trailbench.systems.base.system import Components


def table_aware(chunk_searcher: Searcher, components: Components) -> Searcher:
    """Wrap a searcher so that it keeps tables whole, and ranks them higher if `search.prefer_tables` is set."""
    ranked = preferring_tables(chunk_searcher, components.settings.search.prefer_tables)
    return WholeTables(ranked, components.library)
