"""A JSONL file of many documents, in BEIR's form: `_id`, `text`, and optionally `title`."""

from functools import cache
from pathlib import Path

from trailbench.documents.jsonl import read_rows
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Document, Source
from trailbench.storage import digest

SUFFIX = ".jsonl"


def is_collection(path: Path) -> bool:
    """Other JSONL files, such as questions, may lie among the documents."""
    with path.open("rb") as file:
        return b'"_id"' in next((line for line in file if line.strip()), b"")


def is_many(source: Source) -> bool:
    return source.path.lower().endswith(SUFFIX)


def collection_ids(path: Path) -> list[str]:
    """Planning a run asks more than once."""
    status = path.stat()
    return _ids(path, (status.st_ino, status.st_size, status.st_ctime_ns))


@cache
def _ids(path: Path, version: tuple[int, ...]) -> list[str]:
    return [document.id for document in read_collection(path)]


def read_collection(path: Path) -> list[Document]:
    documents = []
    for place, row in read_rows(path):
        name, title, text = str(row.get("_id", "")).strip(), str(row.get("title") or "").strip(), row.get("text")
        if not isinstance(text, str):
            raise TrailbenchError(f"{place}: a document needs a `text`.")
        # An id names the file of its tree.
        if any(part in ("", ".", "..") or len(part.encode()) > 240 or "\0" in part for part in name.split("/")):
            raise TrailbenchError(f"{place}: `_id` must be usable as a relative path, and {name[:80]!r} is not.")
        page = f"{title}\n{text.strip()}".strip()
        documents.append(Document(name, digest(page), [page], title=title))
    return documents
