"""Checks a corpus's questions against its pages, and parts what systems may see from the gold data."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.datasets.question_sets import as_query, given_questions, synthetic_questions, with_filter
from trailbench.datasets.questions.evidence import every_gold_page, settle_evidence
from trailbench.datasets.questions.validation import check_pages
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.storage import write_json, write_lines


def main(corpus: str, settings: Corpus, cache: Path) -> None:
    files = CorpusFiles(corpus)
    library = Library(files)
    questions = settle_evidence(given_questions(corpus, settings, cache, library.manifest), library)
    questions += synthetic_questions(corpus, settings)
    check_pages(questions, library.manifest)
    write_lines(files.questions, questions)
    write_lines(
        files.queries, (with_filter(as_query(question, settings.scope), question, library) for question in questions)
    )
    labelled = (each for each in questions if each.evidence is not None)
    write_json(files.gold_pages, {each.id: every_gold_page(each, library) for each in labelled})


if __name__ == "__main__":
    run(main)
