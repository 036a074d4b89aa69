"""A file without pages as a document of one. Its caller gives it an id and a hash."""

from pathlib import Path

from trailbench.corpus.tabular import parse_csv
from trailbench.corpus.text_files import MARKDOWN, TEXT, WORKBOOKS, read_text
from trailbench.records.documents import Document, Reading


def read_pageless(path: Path, reading: Reading) -> Document:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        table, text = parse_csv(read_text(path))
        return Document("", "", [text], table=table)
    if suffix in TEXT:
        return Document("", "", [read_text(path)], markdown=suffix in MARKDOWN)
    if suffix in WORKBOOKS:
        from trailbench.corpus.workbooks import read_workbook

        return read_workbook(path, reading)
    from trailbench.corpus.markup import read_html, read_word

    return Document("", "", [read_word(path, reading) if suffix == ".docx" else read_html(path)], markdown=True)
