"""From a source to a document. A file that cannot be read becomes a document that says why."""

import time
from pathlib import Path

from trailbench.corpus.pdf import Extractor, UnreadableError, read_pdf
from trailbench.corpus.text_files import SUFFIXES, read_text
from trailbench.records.documents import Document, Source
from trailbench.storage import file_digest


def extract(source: Source, extractor: Extractor) -> Document:
    path = Path(source.path)
    start = time.process_time()
    sha256 = ""
    try:
        sha256 = file_digest(path)
        pages = [read_text(path)] if path.suffix.lower() in SUFFIXES else read_pdf(path, extractor)
    except OSError as error:
        return Document(source.id, sha256, [], f"it cannot be opened: {error.strerror}")
    except UnreadableError as error:
        return Document(source.id, sha256, [], str(error))
    return Document(source.id, sha256, pages, seconds=time.process_time() - start)
