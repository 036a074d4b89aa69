"""Whether what an index folder holds is stale: its pages against the files, and its indexes against the pages.

The engine asks this module alone. `pipeline/staleness.py` does the same for the outputs of the workflow.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from trailbench.config.settings import Settings
from trailbench.documents.library import Library
from trailbench.documents.readers.collection import is_many, read_collection
from trailbench.engine.indexes import INDEX_MODULES, index_named, made_from, record_of
from trailbench.errors import is_retryable
from trailbench.fingerprint import module_fingerprint
from trailbench.indexes.index import Index
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Manifest, Source


def changed_documents(manifest: Manifest, sources: Sequence[Source], hashes: Mapping[str, str]) -> list[str]:
    """Say which documents were deleted, added or changed since they were read.

    `hashes` are by path. A file that has none is taken to be as it was.
    """
    now: dict[str, str | None] = {}
    for source in sources:
        if is_many(source):
            now |= {document.id: document.sha256 for document in read_collection(Path(source.path))}
        else:
            now[source.id] = hashes.get(source.path)
    then = {listed.id: listed.sha256 for listed in manifest.documents}

    changes = [f"{name} was deleted" for name in then if name not in now]
    changes += [f"{name} was added" for name in now if name not in then]
    changes += [f"{name} has changed" for name in now if now[name] and then.get(name) and now[name] != then[name]]
    return changes


def stale_indexes(indexes: Iterable[Index[Any]], library: Library, settings: Settings) -> list[Index[Any]]:
    """Return the indexes that are not built, or are stale, or are built from such a one. Sources must come first."""
    stale: dict[str, Index[Any]] = {}
    for index in indexes:
        has_stale_source = any(name in stale for name in index.built_from)
        if has_stale_source or not is_current(index, library, index.settings(settings)):
            stale[index.name] = index
    return list(stale.values())


def is_current(index: Index[Any], library: Library, settings: Mapping[str, Any]) -> bool:
    """Say whether an index is whole, and was built with these settings from what there is now."""
    if not all(library.stored.exists(path) for path in index.files(library.files)):
        return False

    # Release 0.1 kept no hash of what an index was made from, and no record at all of an index that is not reported.
    is_of_first_release = not library.manifest.content
    record = record_of(index, library.files, library.stored)
    if record is None:
        return is_of_first_release and not index.reported
    if any(map(is_retryable, record.failures)):
        return False
    if is_of_first_release and not record.made_from:
        return True
    return record.made_from == made_from(index, library, settings)


def forget_indexes_of_other_code(files: CorpusFiles) -> None:
    """Remove the record of each index that other code built, so that it is built again when it is next needed."""
    for name, module in INDEX_MODULES.items():
        record = record_of(index_named(name), files)
        if record and record.code != module_fingerprint(module):
            files.index(name).unlink()
