"""Reads a JSONL file of many documents, in BEIR's form: `_id`, `text`, and optionally `title` and `metadata`."""

from functools import cache
from pathlib import Path

from trailbench.documents.jsonl import read_rows
from trailbench.documents.metadata_values import as_metadata
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Document, Source
from trailbench.storage import digest

SUFFIX = ".jsonl"
LONGEST_FILE_NAME_BYTES = 240


def is_collection(path: Path) -> bool:
    """Say whether a JSONL file's first line has an `_id`. Others, such as questions, may lie among the documents."""
    with path.open("rb") as file:
        first_line = next((line for line in file if line.strip()), b"")
    return b'"_id"' in first_line


def is_many(source: Source) -> bool:
    """Say whether a source is a collection of documents."""
    return source.path.lower().endswith(SUFFIX)


def collection_ids(path: Path) -> list[str]:
    """Return the ids of a collection's documents. They are cached, since planning a run asks more than once."""
    status = path.stat()
    return _ids(path, (status.st_ino, status.st_size, status.st_ctime_ns))


@cache
def _ids(path: Path, version: tuple[int, ...]) -> list[str]:
    """Read the ids. `version` is there only to key the cache."""
    return [document.id for document in read_collection(path)]


def read_collection(path: Path) -> list[Document]:
    """Return a document of one page for each line of the file."""
    documents = []
    for location, row in read_rows(path):
        name = str(row.get("_id", "")).strip()
        title = str(row.get("title") or "").strip()
        text = row.get("text")
        if not isinstance(text, str):
            raise TrailbenchError(f"{location}: a document needs a `text`.")
        # An id names the file of its tree.
        if not all(_is_file_name(part) for part in name.split("/")):
            raise TrailbenchError(f"{location}: `_id` must be usable as a relative path, and {name[:80]!r} is not.")
        page = f"{title}\n{text.strip()}".strip()
        documents.append(Document(name, digest(page), [page], title=title, metadata=as_metadata(row.get("metadata"))))
    return documents


def _is_file_name(name: str) -> bool:
    return name not in ("", ".", "..") and len(name.encode()) <= LONGEST_FILE_NAME_BYTES and "\0" not in name
