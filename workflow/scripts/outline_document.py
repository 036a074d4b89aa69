"""Builds the tree of each document in one file, with no model."""

from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.job import run
from trailbench.records.documents import Source
from trailbench.storage import write_lines
from trailbench.tree.building import build_trees


def main(corpus: str, source: Source) -> None:
    write_lines(CorpusFiles(corpus).outline(document_key(source.id)), build_trees(source))


if __name__ == "__main__":
    run(main)
