"""Reads the documents of a source. A file that cannot be read becomes a document that says why."""

import time
from importlib import import_module
from pathlib import Path

from trailbench.documents.isolation import UnreadableError, guarded
from trailbench.documents.readers.collection import is_many, read_collection
from trailbench.documents.readers.registry import reader_of
from trailbench.documents.tables.question_headers import find_fields
from trailbench.records.documents import USUAL_READING, Document, Reading, Source
from trailbench.storage import file_digest


def extract(source: Source, reading: Reading = USUAL_READING) -> list[Document]:
    """Return the documents of a source, after downloading it if it has a URL. Only a collection has several."""
    path = Path(source.path)
    start = time.process_time()
    if source.url:
        from trailbench.documents.download import DownloadError, download

        try:
            download(source.url, path, begins=b"%PDF")
        except DownloadError as error:
            return [Document(source.id, "", [], str(error), fault="connection_error")]
    if is_many(source):
        documents = read_collection(path)
        share = (time.process_time() - start) / len(documents)
        for document in documents:
            document.seconds = share
        return documents
    reader = reader_of(path)
    if reader.preload:
        import_module(reader.preload)
    try:
        return [guarded(lambda: _read(source.id, path, reading), path, reading, "reading", reader.isolated)]
    except UnreadableError as error:
        return [Document(source.id, "", [], str(error))]


def _read(name: str, path: Path, reading: Reading) -> Document:
    """Read one file, and fill in its document's id, hash and reading time."""
    start = time.process_time()
    sha256 = file_digest(path)
    try:
        document = reader_of(path).read(path, reading)
    except UnreadableError as error:
        document = Document("", "", [], str(error))
    if len(document.pages) > reading.max_pages:
        document = Document("", "", [], f"it has {len(document.pages):,} pages, and max_pages is {reading.max_pages:,}")
    if any(_has_questions_and_answers(table.columns) for table in document.sheets):
        document.caveats["document of questions and answers"] = (
            "Systems can read it. If it is a copy of the questions, move it out of the documents folder."
        )
    document.id = name
    document.sha256 = sha256
    document.seconds = time.process_time() - start
    return document


def _has_questions_and_answers(columns: list[str]) -> bool:
    fields = find_fields(tuple(columns), spreadsheet=True)
    return "question" in fields and "answer" in fields
