"""Finds how a corpus's files differ from those that were read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from trailbench.documents.readers.collection import is_many, read_collection
from trailbench.records.documents import Manifest, Source


def changed_documents(manifest: Manifest, sources: Sequence[Source], hashes: Mapping[str, str]) -> list[str]:
    """Describe each document that was deleted, added or changed since the manifest was made.

    `hashes` are by path. A file that has no hash is taken to be unchanged.
    """
    current: dict[str, str | None] = {}
    for source in sources:
        if is_many(source):
            current |= {document.id: document.sha256 for document in read_collection(Path(source.path))}
        else:
            current[source.id] = hashes.get(source.path)
    recorded = {listed.id: listed.sha256 for listed in manifest.documents}

    changes = [f"{name} was deleted" for name in recorded if name not in current]
    changes += [f"{name} was added" for name in current if name not in recorded]
    for name, sha256 in current.items():
        if sha256 and recorded.get(name) and recorded[name] != sha256:
            changes.append(f"{name} has changed")
    return changes
