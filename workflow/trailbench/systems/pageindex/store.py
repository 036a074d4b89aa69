"""The SDK's document store, as files.

The SDK gives each document a random id and the time of day, and shows both to the model, so no prompt would ever be
found in the cache again. Each document is therefore indexed in a store of its own, and copied into the corpus's store
under an id and a date that never change.
"""

import shutil
from pathlib import Path
from typing import Any

from msgspec import Struct

from trailbench.layout import CorpusFiles
from trailbench.storage import digest, read_json, write_json

_CREATED = "2000-01-01T00:00:00"
_EXTENSION = ".pdf"


class SdkDocument(Struct):
    """The content of the three files that the SDK stores for a document."""

    doc: dict[str, Any]
    tree: list[Any]
    pages: list[Any]


def corpus_store(files: CorpusFiles) -> Path:
    """Return the folder of the store that holds all of a corpus's documents."""
    return files.index("pageindex").with_suffix("")


def pageindex_id(document: str) -> str:
    """Return the id that a document has in the SDK's store, which is the same in every run."""
    return f"pi-{digest(document)[:32]}"


def document_named(name: str) -> str:
    """Return our id for the document that the SDK's tools call `name`."""
    return name.removesuffix(_EXTENSION)


def read_sole_document(store: Path) -> SdkDocument:
    """Read the one document of a store, without the id, name and date that differ from run to run."""
    (folder,) = (store / "docs").iterdir()
    return SdkDocument(
        doc=read_json(folder / "doc.json", dict[str, Any]) | {"id": "", "name": "", "createdAt": _CREATED},
        tree=read_json(folder / "tree.json", list[Any]),
        pages=read_json(folder / "pages.json", list[Any]),
    )


def clear(store: Path) -> None:
    """Delete a store, if it exists."""
    if store.exists():
        shutil.rmtree(store)


def add(store: Path, document: str, entry: SdkDocument) -> None:
    """Write a document's files to a store, under its fixed id and our name for it."""
    folder = store / "docs" / pageindex_id(document)
    write_json(folder / "tree.json", entry.tree)
    write_json(folder / "pages.json", entry.pages)
    write_json(folder / "doc.json", entry.doc | {"id": pageindex_id(document), "name": document + _EXTENSION})
