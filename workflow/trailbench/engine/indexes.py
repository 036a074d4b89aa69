"""Every index, and building one. A new index is a module that defines `INDEX`, and an entry here."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from trailbench.config.roles import PLUMBING, Model, Runtime
from trailbench.config.settings import Settings
from trailbench.documents.library import Library
from trailbench.errors import is_retryable
from trailbench.indexes.index import Index
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.records.indexes import IndexBuild
from trailbench.storage import digest, read_json, write_json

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
    index: Index[Any] = import_module(INDEX_MODULES[name]).INDEX
    return index


def with_sources(names: Iterable[str]) -> list[Index[Any]]:
    """These indexes, each after those that it is built from."""
    chains = ([*with_sources(index.built_from), index] for index in map(index_named, names))
    return list(dict.fromkeys(index for chain in chains for index in chain))


def files_of(indexes: Iterable[Index[Any]], files: CorpusFiles) -> list[Path]:
    return [path for index in indexes for path in (files.index(index.name), *index.files(files))]


def record_of(index: Index[Any], files: CorpusFiles) -> IndexBuild | None:
    return read_json(path, IndexBuild) if (path := files.index(index.name)).exists() else None


def build_index(
    index: Index[Any], library: Library, settings: Mapping[str, Any], runtime: Runtime, code: str = ""
) -> IndexBuild:
    library.files.index(index.name).unlink(missing_ok=True)  # or a build that is cut short would pass for the last one
    built = index.build(library, Models(runtime, indexing=True), **settings)
    built.made_from, built.code = _made_from(index, library, settings), code
    write_json(library.files.index(index.name), built)
    return built


def is_current(index: Index[Any], library: Library, settings: Mapping[str, Any]) -> bool:
    """Whether it is whole, and was built with these settings from what there is now. Its sources are not checked."""
    record, of_first_release = record_of(index, library.files), not library.manifest.content
    if not all(map(Path.exists, index.files(library.files))):
        return False
    if record is None:
        return of_first_release and not index.reported  # which kept no record of those
    made_from = _made_from(index, library, settings) if record.made_from or not of_first_release else ""
    return record.made_from == made_from and not any(map(is_retryable, record.failures))


def _made_from(index: Index[Any], library: Library, settings: Mapping[str, Any]) -> str:
    sources = (record_of(index_named(name), library.files) for name in index.built_from)
    return digest([library.manifest.content, [record and record.content for record in sources], _values(settings)])


def settings_hash(index: Index[Any], settings: Settings) -> str:
    """Hash the settings that an index and its sources are built with. Variants with equal hashes share the index."""
    return digest(
        [_values(index.settings(settings)), [settings_hash(index_named(name), settings) for name in index.built_from]]
    )[:8]


def _values(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value.model_dump(mode="json", exclude=PLUMBING if isinstance(value, Model) else None)
        if hasattr(value, "model_dump")
        else value
        for key, value in settings.items()
    }
