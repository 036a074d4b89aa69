"""FinanceBench (Islam et al., 2023), in its publisher's layout: a folder, or a base URL."""

from collections import Counter
from pathlib import Path
from urllib.parse import quote

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.strict import suggest
from trailbench.documents.jsonl import read_rows
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Page, Source
from trailbench.records.gold import Question

QUESTIONS = "data/financebench_open_source.jsonl"
STUDY_QUESTIONS = 3


def read_financebench(corpus: FinanceBenchCorpus, cache: Path) -> tuple[list[Source], list[Question]]:
    """The selected filings and their questions. From a URL, this fetches the questions and no PDF."""
    url, folder = corpus.url, corpus.folder(cache)
    if url and not (folder / QUESTIONS).exists():
        _fetch_questions(url, folder)
    questions = _read(folder / QUESTIONS)
    selected = _select(corpus, Counter(question.document or "" for question in questions))
    questions = [question for question in questions if question.document in selected]
    names = sorted({*selected, *(gold.document for question in questions for gold in question.evidence or [])})
    sources = [
        Source(name, str(folder / "pdfs" / f"{name}.pdf"), url and f"{url}/pdfs/{quote(name)}.pdf") for name in names
    ]
    return sources, questions


def _fetch_questions(url: str, folder: Path) -> None:
    from trailbench.documents.download import DownloadError, download

    try:
        download(f"{url}/{QUESTIONS}", folder / QUESTIONS, begins=b'"financebench_id"')
    except DownloadError as error:
        raise TrailbenchError(f"FinanceBench's questions are not to be had: {error}. Check `source`.") from error


def _read(path: Path) -> list[Question]:
    questions = []
    for place, row in read_rows(path):
        try:
            evidence = [
                # The publisher counts pages from 0, and its README and its data differ on the document's field.
                Page(_filing(item.get("doc_name") or item["evidence_doc_name"]), item["evidence_page_num"] + 1)
                for item in row["evidence"]
            ]
            questions.append(
                Question(
                    id=row["financebench_id"],
                    question=row["question"].strip(),
                    answer=str(row["answer"]).strip(),
                    document=_filing(row["doc_name"]),
                    evidence=list(dict.fromkeys(evidence)),
                    kind=row.get("question_type"),
                )
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise TrailbenchError(f"{place}: not a FinanceBench question ({error!r}).") from error
    return questions


def _filing(name: str) -> str:
    if Path(name).name != name:
        raise ValueError(f"{name} is not the name of a file")
    return name


def _select(corpus: FinanceBenchCorpus, questions: Counter[str]) -> set[str]:
    if isinstance(corpus.select, list):
        for name in corpus.select:
            if name not in questions:
                raise TrailbenchError(f"select: FinanceBench asks nothing of `{name}`. {suggest(name, questions)}")
        return set(corpus.select)
    least = STUDY_QUESTIONS if corpus.select == "study" else 1
    if not (selected := {name for name, count in questions.items() if count >= least}):
        raise TrailbenchError(f"select: no filing in {corpus.source} has {least} or more questions.")
    return selected
