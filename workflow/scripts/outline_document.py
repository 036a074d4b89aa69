"""Builds the tree of each document in a batch of files, with no model."""

from trailbench.documents.incremental import PerFile
from trailbench.indexes.tree.building import build_trees
from trailbench.layout import CorpusFiles
from trailbench.pipeline.batches import Listing, run_batch
from trailbench.pipeline.job import run
from trailbench.records.documents import Reading


def main(corpus: str, batch: str, listing: Listing, reading: Reading, code: str) -> list[str]:
    return run_batch(PerFile(CorpusFiles(corpus), "outline", reading), batch, listing, build_trees, code)


if __name__ == "__main__":
    run(main)
