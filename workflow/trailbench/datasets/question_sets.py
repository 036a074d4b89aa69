"""A corpus's questions, whatever its format, and the part of them that systems may see."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from trailbench.config.corpora import BeirCorpus, Corpus, FinanceBenchCorpus, FolderCorpus, OfficeQACorpus, Scope
from trailbench.datasets.beir import beir_questions
from trailbench.datasets.contents import list_contents
from trailbench.datasets.financebench import read_financebench
from trailbench.datasets.lengths import count_pages, listed_lengths
from trailbench.datasets.officeqa import officeqa_rows
from trailbench.datasets.questions.validation import read_questions, to_questions
from trailbench.documents.library import Library
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Query
from trailbench.records.documents import Manifest
from trailbench.records.gold import Question
from trailbench.storage import read_lines


def load_questions(name: str, corpus: Corpus, cache: Path, manifest: Manifest | None = None) -> list[Question]:
    """Return a corpus's given and synthetic questions. Built-in and synthetic ones must have been made first.

    Cited pages are checked against the manifest. Without one, the pages of the cited files are counted.
    """
    return [*given_questions(name, corpus, cache, manifest), *synthetic_questions(name, corpus)]


def synthetic_questions(name: str, corpus: Corpus) -> list[Question]:
    """Return the synthetic questions that were accepted, if the corpus asks for any."""
    if isinstance(corpus, FolderCorpus) and corpus.synthesized:
        return read_lines(CorpusFiles(name).accepted_questions, Question)
    return []


def given_questions(name: str, corpus: Corpus, cache: Path, manifest: Manifest | None = None) -> list[Question]:
    """Return the questions that come with a corpus, without the synthetic ones."""
    if isinstance(corpus, FinanceBenchCorpus):
        _, questions = read_financebench(corpus, cache)
        return questions
    if isinstance(corpus, FolderCorpus) and not corpus.has_questions:
        return []
    contents = list_contents(name, corpus, cache)
    documents = set(contents.documents())
    reading = corpus.reading(cache)

    def lengths(cited: set[str]) -> Mapping[str, int]:
        return listed_lengths(manifest) if manifest else count_pages(contents.sources, cited, reading)

    if isinstance(corpus, BeirCorpus):
        return beir_questions(corpus, documents, lengths)
    if isinstance(corpus, OfficeQACorpus):
        return to_questions(officeqa_rows(corpus), documents, lengths)
    path = corpus.questions if isinstance(corpus, FolderCorpus) else CorpusFiles(name).generated / "questions.jsonl"
    return read_questions(path, documents, lengths)


def as_query(question: Question, scope: Scope) -> Query:
    """Return what a system may see of a question.

    A question that names no document is asked of the whole corpus: its evidence must not narrow the search.
    """
    document = question.document if scope == "document" else None
    return Query(question.id, question.question, document, question.history, question.own_document)


def with_filter(query: Query, question: Question, library: Library) -> Query:
    """Return the query with the documents that the question's filter allows."""
    try:
        allowed = library.allowed(question.documents, question.where)
    except TrailbenchError as error:
        raise TrailbenchError(f"Question `{question.id}`: {error}") from None
    if allowed is None:
        return query
    if query.document and query.document not in allowed:
        return replace(query, document=None, allowed=[])
    return replace(query, allowed=sorted(allowed))
