"""Every index, and building one. A new index is a module that defines `INDEX`, and an entry here."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from trailbench.config.roles import IMAGE_KEYS, PLUMBING, Model, Runtime
from trailbench.config.settings import Settings
from trailbench.documents.library import Library
from trailbench.indexes.index import Index
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.records.indexes import IndexBuild
from trailbench.snapshots import ON_DISK, StoredFiles
from trailbench.storage import digest, write_json

# By name and not imported, so that a change to one index's code rebuilds no other.
INDEX_MODULES = {
    "chunks": "trailbench.indexes.search.chunks",
    "bm25": "trailbench.indexes.search.bm25",
    "vectors": "trailbench.indexes.search.vectors",
    "tables": "trailbench.indexes.tables",
    "trees": "trailbench.indexes.tree.index",
    "forest": "trailbench.indexes.forest.index",
    "passports": "trailbench.indexes.forest.vectors",
    "pageindex": "trailbench.systems.pageindex.index",
}


def index_named(name: str) -> Index[Any]:
    """Import the index with this name."""
    index: Index[Any] = import_module(INDEX_MODULES[name]).INDEX
    return index


def with_sources(names: Iterable[str]) -> list[Index[Any]]:
    """Return these indexes, each after those that it is built from."""
    in_order: list[Index[Any]] = []
    for name in names:
        index = index_named(name)
        in_order += [*with_sources(index.built_from), index]
    return list(dict.fromkeys(in_order))


def files_of(indexes: Iterable[Index[Any]], files: CorpusFiles) -> list[Path]:
    """Return the record and the other files of each index."""
    paths = []
    for index in indexes:
        paths += [files.index(index.name), *index.files(files)]
    return paths


def record_of(index: Index[Any], files: CorpusFiles, stored: StoredFiles = ON_DISK) -> IndexBuild | None:
    """Return the record of an index's last complete build, if there is one."""
    path = files.index(index.name)
    return stored.record(path, IndexBuild) if stored.exists(path) else None


def build_index(
    index: Index[Any], library: Library, settings: Mapping[str, Any], runtime: Runtime, code: str = ""
) -> IndexBuild:
    """Build an index, and write its record."""
    library.files.index(index.name).unlink(missing_ok=True)  # or a build that is cut short would pass for the last one
    record = index.build(library, Models(runtime, indexing=True), **settings)
    record.made_from = made_from(index, library, settings)
    record.code = code
    write_json(library.files.index(index.name), record)
    return record


def made_from(index: Index[Any], library: Library, settings: Mapping[str, Any]) -> str:
    """Hash the pages, the other indexes and the settings that an index would now be built from."""
    sources = [record_of(index_named(name), library.files, library.stored) for name in index.built_from]
    contents = [record.content if record else None for record in sources]
    return digest([library.manifest.content, contents, _plain_values(settings)])


def settings_hash(index: Index[Any], settings: Settings) -> str:
    """Hash the settings that an index and its sources are built with. Variants with equal hashes share the index."""
    of_sources = [settings_hash(index_named(name), settings) for name in index.built_from]
    return digest([_plain_values(index.settings(settings)), of_sources])[:8]


def _plain_values(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings as JSON's types, without the keys of a model that have no bearing on what it says."""
    values = {}
    for key, value in settings.items():
        if isinstance(value, Model):
            values[key] = value.model_dump(mode="json", exclude=PLUMBING | IMAGE_KEYS)
        elif hasattr(value, "model_dump"):
            values[key] = value.model_dump(mode="json")
        else:
            values[key] = value
    return values
