"""FinanceBench (Islam et al., 2023), in its publisher's layout: a folder, or a base URL."""

from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.strict import suggest
from trailbench.documents.jsonl import read_rows
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Page, Source
from trailbench.records.gold import Question

QUESTIONS = "data/financebench_open_source.jsonl"
# `select: study` takes the filings that have at least this many questions.
STUDY_QUESTIONS = 3


def read_financebench(corpus: FinanceBenchCorpus, cache: Path) -> tuple[list[Source], list[Question]]:
    """Return the selected filings and their questions. From a URL, this fetches the questions and no PDF."""
    url = corpus.url
    folder = corpus.folder(cache)
    if url and not (folder / QUESTIONS).exists():
        _fetch_questions(url, folder)
    questions = _read_questions(folder / QUESTIONS)
    selected = _select(corpus, Counter(question.document or "" for question in questions))
    questions = [question for question in questions if question.document in selected]
    cited = {gold.document for question in questions for gold in question.evidence or []}
    sources = []
    for name in sorted(selected | cited):
        pdf_url = f"{url}/pdfs/{quote(name)}.pdf" if url else None
        sources.append(Source(name, str(folder / "pdfs" / f"{name}.pdf"), pdf_url))
    return sources, questions


def _fetch_questions(url: str, folder: Path) -> None:
    from trailbench.documents.download import DownloadError, download

    try:
        download(f"{url}/{QUESTIONS}", folder / QUESTIONS, begins=b'"financebench_id"')
    except DownloadError as error:
        raise TrailbenchError(f"FinanceBench's questions are not to be had: {error}. Check `source`.") from error


def _read_questions(path: Path) -> list[Question]:
    questions = []
    for location, row in read_rows(path):
        try:
            questions.append(_to_question(row))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise TrailbenchError(f"{location}: not a FinanceBench question ({error!r}).") from error
    return questions


def _to_question(row: dict[str, Any]) -> Question:
    evidence = []
    for item in row["evidence"]:
        # The publisher counts pages from 0, and its README and its data differ on the document's field.
        filing = _filing(item.get("doc_name") or item["evidence_doc_name"])
        evidence.append(Page(filing, item["evidence_page_num"] + 1))
    return Question(
        id=row["financebench_id"],
        question=row["question"].strip(),
        answer=str(row["answer"]).strip(),
        document=_filing(row["doc_name"]),
        evidence=list(dict.fromkeys(evidence)),
        kind=row.get("question_type"),
    )


def _filing(name: str) -> str:
    """Return a filing's name, having checked that it is a plain file name and no path."""
    if Path(name).name != name:
        raise ValueError(f"{name} is not the name of a file")
    return name


def _select(corpus: FinanceBenchCorpus, question_counts: Counter[str]) -> set[str]:
    """Return the names of the filings that the corpus's `select` asks for."""
    if isinstance(corpus.select, list):
        for name in corpus.select:
            if name not in question_counts:
                raise TrailbenchError(
                    f"select: FinanceBench asks nothing of `{name}`. {suggest(name, question_counts)}"
                )
        return set(corpus.select)
    least = STUDY_QUESTIONS if corpus.select == "study" else 1
    selected = {name for name, count in question_counts.items() if count >= least}
    if not selected:
        raise TrailbenchError(f"select: no filing in {corpus.source} has {least} or more questions.")
    return selected
