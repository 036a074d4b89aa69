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
    path = corpus.questions or _only_csv(corpus.source)
    rows = read_csv(path)
    start, _ = find_header(rows)
    header = [plain_name(name).replace(" ", "_") for name in rows.get(start, [])]
    if missing := [name for name in COLUMNS if name not in header]:
        raise TrailbenchError(f"{path} is not OfficeQA's file of questions: it has no column `{missing[0]}`.")
    if not (body := {number: cells for number, cells in rows.items() if number > start and any(cells)}):
        raise TrailbenchError(f"{path} holds no questions.")
    for number, cells in body.items():
        row = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        fields = {"id": row["uid"], "question": row["question"], "answer": row["answer"], "kind": row.get("difficulty")}
        yield f"{path}, row {number}", fields | {"evidence": _evidence(row["source_docs"], row["source_files"])}


def _only_csv(folder: Path) -> Path:
    files = sorted(file for file in folder.glob("*.[cC][sS][vV]") if not file.name.startswith("."))
    if len(files) != 1:
        found = ", ".join(file.name for file in files) or "no CSV file"
        raise TrailbenchError(f"{folder} holds {found}. Give the path of OfficeQA's questions as `questions`.")
    return files[0]


def _evidence(records: str, files: str) -> list[dict[str, Any]] | None:
    """None unless every source has a page, as before V2: a part of the evidence would be scored as all of it."""
    pages = []
    for record in _RECORD_END.split(records.strip("; \n")):
        fields = {key.strip(): value.strip() for key, _, value in (part.partition("=") for part in record.split("|"))}
        name, page = fields.get("corpus_file"), fields.get("pdf_page_number", "")
        if not (name and any(map(str.isdigit, page))):
            return None
        pages.append({"document": name.removesuffix(".txt"), "page": page})
    named = {name.strip().removesuffix(".txt") for name in re.split("[;\n]", files) if name.strip()}
    return pages if named <= {page["document"] for page in pages} else None
