"""A corpus's tables in SQLite, for agents to query."""

from trailbench.documents.library import Library
from trailbench.documents.tables.database import Database, load_tables
from trailbench.indexes.index import Index
from trailbench.models.pool import Models
from trailbench.records.indexes import IndexBuild
from trailbench.storage import file_digest


def build(library: Library, models: Models) -> IndexBuild:
    """Load every document that has a table into the corpus's database."""
    documents = [name for name, listed in library.listed.items() if listed.table]
    load_tables(map(library.document, documents), library.files.database, library.language)
    return IndexBuild(file_digest(library.files.database), len(documents))


INDEX = Index(
    name="tables",
    rule="load_tables",
    build=build,
    open=lambda indexes: Database(indexes.library.files.database),
    files=lambda files: [files.database],
    reported=False,
)
