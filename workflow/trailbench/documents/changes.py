"""How a corpus's files differ from those that were read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from trailbench.documents.readers.collection import is_many, read_collection
from trailbench.records.documents import Manifest, Source


def changed_documents(manifest: Manifest, sources: Sequence[Source], hashes: Mapping[str, str]) -> list[str]:
    """Each with what happened to it. `hashes` are by path, and a file that has none is taken to be as it was."""
    now: dict[str, str | None] = {}
    for source in sources:
        if is_many(source):
            now |= {document.id: document.sha256 for document in read_collection(Path(source.path))}
        else:
            now[source.id] = hashes.get(source.path)
    then = {listed.id: listed.sha256 for listed in manifest.documents}
    return [
        *(f"{name} was deleted" for name in then if name not in now),
        *(f"{name} was added" for name in now if name not in then),
        *(f"{name} has changed" for name, sha256 in now.items() if sha256 and then.get(name) not in (None, "", sha256)),
    ]
