"""Extracts the text of a batch of files, after fetching those that have a URL."""

from trailbench.documents.extraction import extract
from trailbench.documents.incremental import PerFile
from trailbench.layout import CorpusFiles
from trailbench.pipeline.batches import Listing, run_batch
from trailbench.pipeline.job import run
from trailbench.records.documents import Reading


def main(corpus: str, batch: str, listing: Listing, reading: Reading, code: str) -> list[str]:
    return run_batch(PerFile(CorpusFiles(corpus), "pages", reading), batch, listing, extract, code)


if __name__ == "__main__":
    run(main)
