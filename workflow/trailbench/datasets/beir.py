"""A folder in BEIR's layout (Thakur et al., 2021): corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections import defaultdict
from collections.abc import Iterator

from trailbench.config.corpora import BeirCorpus
from trailbench.documents.jsonl import Row, read_rows, read_text_file
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Source


def beir_source(corpus: BeirCorpus) -> Source:
    if not (path := corpus.source / "corpus.jsonl").is_file():
        raise TrailbenchError(f"{corpus.source} is not a BEIR folder: it has no corpus.jsonl.")
    return Source("corpus", str(path))


def beir_rows(corpus: BeirCorpus) -> Iterator[Row]:
    """The queries that the split judges. Any positive score makes a document gold."""
    qrels = corpus.source / "qrels" / f"{corpus.split}.tsv"
    relevant: defaultdict[str, list[dict[str, object]]] = defaultdict(list)
    for number, line in enumerate(read_text_file(qrels).splitlines(), 1):
        match [cell.strip().strip('"') for cell in line.split("\t")]:
            case [query, document, score] if score.removeprefix("-").isdecimal():
                relevant[query] += [{"document": document, "page": 1}] * (int(score) > 0)
            case cells if any(cells) and number > 1:
                raise TrailbenchError(
                    f"{qrels}, line {number}: give a query's id, a document's id and a score, with tabs."
                )
    for place, row in read_rows(corpus.source / "queries.jsonl"):
        if (name := str(row.get("_id"))) in relevant:
            answer = metadata.get("answer") if isinstance(metadata := row.get("metadata"), dict) else None
            yield (
                place,
                {"id": name, "question": row.get("text"), "answer": answer, "evidence": relevant.pop(name) or None},
            )
    if relevant:
        raise TrailbenchError(f"{qrels} judges the query `{next(iter(relevant))}`, which queries.jsonl lacks.")
