"""Writes the synthetic questions as they stand after review, their funnel, and their part of the report."""

from trailbench.analysis.synthesis import add_synthesis, reviewed_questions
from trailbench.config.settings import Settings
from trailbench.judging.reviews import read_reviews
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.records.synthesis import Candidate
from trailbench.records.tables import Tables
from trailbench.report.experiments import write_experiment_report, write_experiment_tables
from trailbench.storage import read_lines, write_lines


def main(settings: Settings, corpora: list[str]) -> None:
    tables, reviews = Tables(), read_reviews(settings.reviews)
    for files in map(CorpusFiles, corpora):
        candidates = read_lines(files.candidates, Candidate)
        write_lines(files.synthetic_questions, reviewed_questions(candidates, reviews))
        add_synthesis(tables, files.corpus, candidates, reviews, settings)
    write_experiment_tables("synthesis", tables)
    write_experiment_report("synthesis", tables, settings)


if __name__ == "__main__":
    run(main)
