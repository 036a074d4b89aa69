"""Checks a corpus's questions against its pages, and parts what systems may see from the gold data."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.datasets.question_sets import as_query, load_questions
from trailbench.datasets.questions.validation import check_pages
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.records.documents import Manifest
from trailbench.storage import read_json, write_json, write_lines


def main(corpus: str, settings: Corpus, cache: Path) -> None:
    files = CorpusFiles(corpus)
    manifest = read_json(files.manifest, Manifest)
    questions = load_questions(corpus, settings, cache, manifest)
    check_pages(questions, manifest)
    write_lines(files.questions, questions)
    write_lines(files.queries, (as_query(question, settings.scope) for question in questions))
    write_json(files.gold_pages, {each.id: each.evidence for each in questions if each.evidence is not None})


if __name__ == "__main__":
    run(main)
