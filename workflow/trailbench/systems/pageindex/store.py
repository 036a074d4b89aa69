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


class Entry(Struct):
    """A document's three files."""

    doc: dict[str, Any]
    tree: list[Any]
    pages: list[Any]


def corpus_store(files: CorpusFiles) -> Path:
    return files.index("pageindex").with_suffix("")


def pageindex_id(document: str) -> str:
    return f"pi-{digest(document)[:32]}"


def document_named(name: str) -> str:
    """Our id for the document that the SDK's tools call `name`."""
    return name.removesuffix(_EXTENSION)


def only_entry(store: Path) -> Entry:
    (folder,) = (store / "docs").iterdir()
    return Entry(
        read_json(folder / "doc.json", dict[str, Any]) | {"id": "", "name": "", "createdAt": _CREATED},
        read_json(folder / "tree.json", list[Any]),
        read_json(folder / "pages.json", list[Any]),
    )


def clear(store: Path) -> None:
    if store.exists():
        shutil.rmtree(store)


def add(store: Path, document: str, entry: Entry) -> None:
    folder = store / "docs" / pageindex_id(document)
    write_json(folder / "tree.json", entry.tree)
    write_json(folder / "pages.json", entry.pages)
    write_json(folder / "doc.json", entry.doc | {"id": pageindex_id(document), "name": document + _EXTENSION})
