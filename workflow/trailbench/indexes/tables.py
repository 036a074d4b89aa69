"""A corpus's tables in SQLite, for agents to query."""

from collections.abc import Iterator

from trailbench.documents.library import Library
from trailbench.documents.tables.database import Database, database_of, load_tables
from trailbench.indexes.index import Index
from trailbench.models.pool import Models
from trailbench.records.documents import Document
from trailbench.records.indexes import IndexBuild
from trailbench.storage import file_digest


def build(library: Library, models: Models) -> IndexBuild:
    """Load every document that has a table into the corpus's database."""
    load_tables(_with_tables(library), library.files.database, library.language)
    return IndexBuild(file_digest(library.files.database), sum(listed.table for listed in library.listed.values()))


def _with_tables(library: Library) -> Iterator[Document]:
    return (library.document(name) for name, listed in library.listed.items() if listed.table)


INDEX = Index(
    name="tables",
    rule="load_tables",
    build=build,
    open=lambda indexes: Database(indexes.library.stored.database(indexes.library.files.database)),
    narrow=lambda whole, part: Database(database_of(_with_tables(part.library), part.library.language)),
    files=lambda files: [files.database],
    reported=False,
)
