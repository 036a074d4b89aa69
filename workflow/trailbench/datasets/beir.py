"""A folder in BEIR's layout (Thakur et al., 2021): corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections.abc import Collection, Iterator
from pathlib import Path

from trailbench.config.corpora import BeirCorpus
from trailbench.datasets.questions.validation import Lengths, to_questions
from trailbench.documents.jsonl import Row, read_rows, read_text_file
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Source
from trailbench.records.gold import Question


def beir_source(corpus: BeirCorpus) -> Source:
    """Return the one file that holds all the documents of a BEIR corpus."""
    path = corpus.source / "corpus.jsonl"
    if not path.is_file():
        raise TrailbenchError(f"{corpus.source} is not a BEIR folder: it has no corpus.jsonl.")
    return Source("corpus", str(path))


def beir_questions(corpus: BeirCorpus, documents: Collection[str], lengths: Lengths) -> list[Question]:
    """Return the queries that the split judges. A judged document that the corpus lacks is only noted."""
    rows = list(_rows(corpus))
    absent = {}
    for _, row in rows:
        judged = row["evidence"] or []
        absent[row["id"].strip()] = [page["document"] for page in judged if page["document"] not in documents]
        row["evidence"] = [page for page in judged if page["document"] in documents] or None

    questions = to_questions(rows, documents, lengths)
    for question in questions:
        question.absent = absent[question.id]
        is_gold = any(page.document == question.id for page in question.evidence or [])
        question.own_document = question.id if question.id in documents and not is_gold else None
    return questions


def _rows(corpus: BeirCorpus) -> Iterator[Row]:
    """Yield the queries that the split judges, as the rows of a question file."""
    qrels = corpus.source / "qrels" / f"{corpus.split}.tsv"
    evidence_by_query = _read_qrels(qrels)
    for location, row in read_rows(corpus.source / "queries.jsonl"):
        query = str(row.get("_id"))
        if query not in evidence_by_query:
            continue
        metadata = row.get("metadata")
        answer = metadata.get("answer") if isinstance(metadata, dict) else None
        evidence = evidence_by_query.pop(query)
        yield location, {"id": query, "question": row.get("text"), "answer": answer, "evidence": evidence or None}
    if evidence_by_query:
        missing = next(iter(evidence_by_query))
        raise TrailbenchError(f"{qrels} judges the query `{missing}`, which queries.jsonl lacks.")


def _read_qrels(path: Path) -> dict[str, list[dict[str, object]]]:
    """Return the gold pages of each query that is judged at all. Any positive score makes a document gold."""
    evidence_by_query: dict[str, list[dict[str, object]]] = {}
    for number, line in enumerate(read_text_file(path).splitlines(), 1):
        match [cell.strip().strip('"') for cell in line.split("\t")]:
            case [query, document, score] if score.removeprefix("-").isdecimal():
                evidence = evidence_by_query.setdefault(query, [])
                if int(score) > 0:
                    evidence.append({"document": document, "page": 1})
            case cells if any(cells) and number > 1:  # The first line may be a header.
                raise TrailbenchError(
                    f"{path}, line {number}: give a query's id, a document's id and a score, with tabs."
                )
    return evidence_by_query
