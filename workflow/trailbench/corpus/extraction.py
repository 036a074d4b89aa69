"""From a source to its documents. A file that cannot be read becomes a document that says why."""

import time
from pathlib import Path

from trailbench.corpus import collections
from trailbench.corpus.pdf import Extractor, UnreadableError, read_pdf
from trailbench.corpus.tabular import parse_csv
from trailbench.corpus.text_files import MARKDOWN, SUFFIXES, read_text
from trailbench.records.documents import Document, Source
from trailbench.storage import file_digest


def extract(source: Source, extractor: Extractor) -> list[Document]:
    path, start = Path(source.path), time.process_time()
    if collections.is_many(source):
        documents = collections.read_collection(path)
    else:
        documents = [_read(source.id, path, extractor)]
    share = (time.process_time() - start) / len(documents)
    for document in documents:
        document.seconds = share
    return documents


def _read(name: str, path: Path, extractor: Extractor) -> Document:
    document, suffix = Document(name, "", []), path.suffix.lower()
    try:
        document.sha256 = file_digest(path)
        if suffix == ".csv":
            document.table, text = parse_csv(read_text(path))
            document.pages = [text]
        else:
            document.pages = [read_text(path)] if suffix in SUFFIXES else read_pdf(path, extractor)
            document.markdown = suffix in MARKDOWN
    except OSError as error:
        document.error = f"it cannot be opened: {error.strerror}"
    except UnreadableError as error:
        document.error = str(error)
    return document
