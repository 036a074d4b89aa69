"""A CSV file, as a table to query and as text."""

from pathlib import Path

from trailbench.documents.readers.reader import Reader
from trailbench.documents.readers.text import read_text
from trailbench.documents.tables.rows import parse_csv
from trailbench.records.documents import Document, Reading


def read(path: Path, reading: Reading) -> Document:
    table, text = parse_csv(read_text(path))
    return Document("", "", [text], table=table)


READER = Reader((".csv",), read, has_tables=True, isolated=False)
