"""Builds the tree of each document in a batch of files, with no model."""

from trailbench.layout import CorpusFiles
from trailbench.pipeline.batches import Listing, run_batch, sources_of
from trailbench.pipeline.job import run
from trailbench.records.documents import Reading
from trailbench.tree.building import build_trees


def main(corpus: str, batch: str, listing: Listing, reading: Reading, code: str) -> None:
    files, sources = CorpusFiles(corpus), sources_of(corpus, batch, listing, reading)
    run_batch(
        files.batch("outline", batch), sources, files.outline, lambda each: build_trees(each, reading), reading, code
    )


if __name__ == "__main__":
    run(main)
