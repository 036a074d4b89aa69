"""A corpus's questions, whatever its format, and the part of them that systems may see."""

from pathlib import Path

from trailbench.config.corpora import Corpus, FinanceBenchCorpus, FolderCorpus, Scope
from trailbench.corpus.contents import list_contents
from trailbench.corpus.financebench import read_financebench
from trailbench.corpus.questions import read_questions
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Query
from trailbench.records.gold import Question


def load_questions(name: str, corpus: Corpus, cache: Path) -> list[Question]:
    """The built-in corpus must have been generated first."""
    if isinstance(corpus, FinanceBenchCorpus):
        return read_financebench(corpus, cache)[1]
    path = corpus.questions if isinstance(corpus, FolderCorpus) else CorpusFiles(name).generated / "questions.jsonl"
    return read_questions(path, set(list_contents(name, corpus, cache).documents()))


def as_query(question: Question, scope: Scope) -> Query:
    """A question that names no document is asked of the whole corpus: its evidence must not narrow the search."""
    return Query(question.id, question.question, question.document if scope == "document" else None)
