"""OfficeQA (Databricks), from a user's own copy: a CSV file of questions beside a folder `pdfs/`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trailbench.config.corpora import OfficeQACorpus
from trailbench.datasets.questions.files import find_header, read_csv
from trailbench.documents.jsonl import Row
from trailbench.documents.tables.question_headers import plain_name
from trailbench.errors import TrailbenchError

COLUMNS = ("uid", "question", "answer", "source_docs", "source_files")
# A description may hold a semicolon, so a record ends only where another field begins.
_RECORD_END = re.compile(r"[;\n]\s*(?=\w+\s*=)")


def officeqa_rows(corpus: OfficeQACorpus) -> Iterator[Row]:
    """Yield OfficeQA's questions, as the rows of a question file."""
    path = corpus.questions or _only_csv(corpus.source)
    rows = read_csv(path)
    header_row, _ = find_header(rows)
    header = [plain_name(name).replace(" ", "_") for name in rows.get(header_row, [])]
    for name in COLUMNS:
        if name not in header:
            raise TrailbenchError(f"{path} is not OfficeQA's file of questions: it has no column `{name}`.")
    body = {number: cells for number, cells in rows.items() if number > header_row and any(cells)}
    if not body:
        raise TrailbenchError(f"{path} holds no questions.")
    for number, cells in body.items():
        row = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        fields = {
            "id": row["uid"],
            "question": row["question"],
            "answer": row["answer"],
            "kind": row.get("difficulty"),
            "evidence": _evidence(row["source_docs"], row["source_files"]),
        }
        yield f"{path}, row {number}", fields


def _only_csv(folder: Path) -> Path:
    """Return the CSV file in a folder, which must have exactly one."""
    files = sorted(file for file in folder.glob("*.[cC][sS][vV]") if not file.name.startswith("."))
    if len(files) != 1:
        listing = ", ".join(file.name for file in files) or "no CSV file"
        raise TrailbenchError(f"{folder} holds {listing}. Give the path of OfficeQA's questions as `questions`.")
    return files[0]


def _evidence(records: str, files: str) -> list[dict[str, Any]] | None:
    """Return a question's gold pages, given its cells `source_docs` and `source_files`.

    Return None if any source lacks a page, as before V2, since a part of the evidence would be scored as all of it.
    """
    pages = []
    for record in _RECORD_END.split(records.strip("; \n")):
        fields = _record_fields(record)
        name = fields.get("corpus_file")
        page = fields.get("pdf_page_number", "")
        if not name or not any(character.isdigit() for character in page):
            return None
        pages.append({"document": name.removesuffix(".txt"), "page": page})
    named = {name.strip().removesuffix(".txt") for name in re.split("[;\n]", files) if name.strip()}
    with_pages = {page["document"] for page in pages}
    return pages if named <= with_pages else None


def _record_fields(record: str) -> dict[str, str]:
    """Parse a record such as `corpus_file=a.txt | pdf_page_number=3`."""
    fields = {}
    for part in record.split("|"):
        key, _, value = part.partition("=")
        fields[key.strip()] = value.strip()
    return fields
