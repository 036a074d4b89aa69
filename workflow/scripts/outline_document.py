"""Builds the tree of each document in one file, with no model."""

from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.job import run
from trailbench.pipeline.rereading import record_means
from trailbench.records.documents import USUAL_READING, Reading, Source
from trailbench.storage import write_lines
from trailbench.tree.building import build_trees


def main(corpus: str, source: Source, reading: Reading = USUAL_READING) -> None:
    output = CorpusFiles(corpus).outline(document_key(source.id))
    write_lines(output, build_trees(source, reading))
    record_means(output, reading)


if __name__ == "__main__":
    run(main)
