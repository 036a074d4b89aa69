"""What a team says of its documents, from a table or from the files themselves, and filtering by it."""

import csv
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from trailbench.config.strict import suggest
from trailbench.documents.isolation import UnreadableError
from trailbench.documents.jsonl import read_rows, read_text_file
from trailbench.documents.metadata_values import plain_key, values_as_text
from trailbench.documents.names import resolve_name
from trailbench.documents.tables.delimited import DELIMITERS, checked_cells
from trailbench.errors import TrailbenchError
from trailbench.records.documents import USUAL_READING, Manifest, Metadata

MOST_TITLE_ROWS = 20

Where = Mapping[str, Any]
"""For each key of the metadata, the value or the list of values that a document must have one of."""


class MetadataTable(NamedTuple):
    """A corpus's table of metadata."""

    rows: dict[str, Metadata]
    keys: list[str]
    unmatched: list[str]


def read_metadata_table(path: Path, documents: Collection[str]) -> MetadataTable:
    """Read a table with a `document` column. A document may have several rows, and a cell several values with `;`."""
    values: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    keys: dict[str, None] = {}
    unmatched = []
    for row in _table_rows(path):
        cells = {plain_key(key): cell for key, cell in row.items() if plain_key(key)}
        if "document" not in cells:
            raise TrailbenchError(f"{path} needs a column named `document`.")
        name = str(cells.pop("document")).strip()
        keys |= dict.fromkeys(cells)
        try:
            document = resolve_name(name, documents)
        except ValueError:
            unmatched.append(name)
            continue
        for key, cell in cells.items():
            values[document][key] += values_as_text(cell.split(";") if isinstance(cell, str) else cell)

    rows: dict[str, Metadata] = {}
    for document, fields in values.items():
        distinct = {key: list(dict.fromkeys(texts)) for key, texts in fields.items() if texts}
        rows[document] = {key: texts if len(texts) > 1 else texts[0] for key, texts in distinct.items()}
    return MetadataTable(rows, list(keys), unmatched)


class MetadataIndex:
    """Every document's metadata. Where the table and a file both have a key, the table's value counts."""

    def __init__(self, manifest: Manifest) -> None:
        self.of = {listed.id: listed.metadata | manifest.metadata.get(listed.id, {}) for listed in manifest.documents}
        self._having: dict[str, dict[str, set[str]]] = {key: {} for key in manifest.metadata_keys}
        for document, metadata in self.of.items():
            for key, value in metadata.items():
                for text in values_as_text(value):
                    self._having.setdefault(key, {}).setdefault(text, set()).add(document)

    def matching(self, where: Where) -> set[str]:
        """Return the documents that meet every condition."""
        if not isinstance(where, Mapping):
            raise TrailbenchError('`where` must be a mapping, such as {"team": ["legal", "all"]}.')
        matches = []
        for key, wanted in where.items():
            if plain_key(key) not in self._having:
                advice = suggest(plain_key(key), self._having) if self._having else "Give the corpus `metadata`."
                raise TrailbenchError(f"`where` has `{key}`, which is no key of the metadata. {advice}")
            having = self._having[plain_key(key)]
            matches.append({document for text in values_as_text(wanted) for document in having.get(text, ())})
        return set.intersection(*matches) if matches else set(self.of)


def _table_rows(path: Path) -> list[Mapping[str, Any]]:
    """Read a CSV, Excel or JSONL file as rows by their headers."""
    if path.suffix.lower() == ".jsonl":
        return [row for _, row in read_rows(path)]
    try:
        grid = _workbook_cells(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _csv_cells(path)
    except (OSError, ValueError, UnreadableError) as error:
        raise TrailbenchError(f"{path} cannot be read: {error}.") from error
    filled = [row for row in grid if any(cell.strip() for cell in row)]
    title_rows = next((number for number, row in enumerate(filled) if _is_header(row)), 0)
    header, *rows = filled[title_rows:] or [[]]
    if any(any(row[len(header) :]) for row in rows):
        raise TrailbenchError(f"{path} has a row with more cells than its header. Put quotation marks around a list.")
    return [dict(zip(header, [*row, *[""] * len(header)], strict=False)) for row in rows]


def _is_header(row: list[str]) -> bool:
    return "document" in map(plain_key, row)


def _csv_cells(path: Path) -> list[list[str]]:
    text = read_text_file(path)

    def names_the_document(delimiter: str) -> bool:
        first_lines = text.lstrip().splitlines()[:MOST_TITLE_ROWS]
        return any(map(_is_header, csv.reader(first_lines, delimiter=delimiter)))

    return list(checked_cells(text, max(DELIMITERS, key=names_the_document)))


def _workbook_cells(path: Path) -> list[list[str]]:
    from trailbench.documents.tables.workbooks import read_sheets

    first, *_ = read_sheets(path, USUAL_READING)
    return [[cell or "" for cell in row] for row in first.grid().values()]
