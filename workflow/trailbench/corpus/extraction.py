"""From a source to its documents. A file that cannot be read becomes a document that says why."""

import time
from pathlib import Path

from trailbench.corpus import collections
from trailbench.corpus.guard import UnreadableError, guarded
from trailbench.corpus.headers import find_fields
from trailbench.corpus.mending import read_scans, reread_right_to_left, right_to_left
from trailbench.corpus.pageless import read_pageless
from trailbench.corpus.pdf import Extractor, opened, read_pdf
from trailbench.corpus.text_files import SUFFIXES
from trailbench.records.documents import USUAL_READING, Document, Reading, Source
from trailbench.storage import file_digest


def extract(
    source: Source, extractor: Extractor, reading: Reading = USUAL_READING, *, structured: bool = False
) -> list[Document]:
    path, start = Path(source.path), time.process_time()
    if collections.is_many(source):
        documents = collections.read_collection(path)
        share = (time.process_time() - start) / len(documents)
        for document in documents:
            document.seconds = share
        return documents
    try:
        return [guarded(lambda: _read(source.id, path, extractor, reading, structured), path, reading, "reading")]
    except UnreadableError as error:
        return [Document(source.id, "", [], str(error))]


def _read(name: str, path: Path, extractor: Extractor, reading: Reading, structured: bool) -> Document:
    start, content = time.process_time(), file_digest(path)
    try:
        pageless = path.suffix.lower() in SUFFIXES
        document = read_pageless(path, reading) if pageless else _read_pdf(path, extractor, reading)
        if structured and not pageless:
            _find_tables(document, path, reading)
    except UnreadableError as error:
        document = Document("", "", [], str(error))
    if any({"question", "answer"} <= find_fields(tuple(table.columns), True).keys() for table in document.sheets):
        document.caveats["document of questions and answers"] = (
            "Systems can read it. If it is a copy of the questions, move it out of the documents folder."
        )
    document.id, document.sha256, document.seconds = name, content, time.process_time() - start
    return document


def _find_tables(document: Document, path: Path, reading: Reading) -> None:
    from trailbench.corpus.structured.pages import structure  # plain extraction is spared the import

    with opened(path, reading) as pdf:
        document.pages, document.tables = structure(pdf, document.pages)


def _read_pdf(path: Path, extractor: Extractor, reading: Reading) -> Document:
    document = Document("", "", read_pdf(path, extractor, reading))
    reread = reread_right_to_left(path, document.pages, reading) if extractor == "pypdfium2" else {}
    if numbers := right_to_left(document.pages):
        document.caveats["right-to-left text"] = (
            f"A PDF does not record the order of such words, so check {len(numbers)} of its pages, from page "
            f"{numbers[0]}." + f" pypdf read {len(reread)} of them in place of pypdfium2." * bool(reread)
        )
    scans = read_scans(path, document.pages, reading)
    document.ocr_pages = list(scans)
    for number, text in (reread | scans).items():
        document.pages[number - 1] = text
    return document
