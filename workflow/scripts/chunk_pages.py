"""Cuts a corpus's pages into chunks."""

from trailbench.config.systems import ChunkSettings
from trailbench.corpus.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.search.chunks import split_page
from trailbench.storage import write_lines


def main(corpus: str, settings: ChunkSettings) -> None:
    files = CorpusFiles(corpus)
    write_lines(files.chunks, (chunk for page in Library(files).passages(None) for chunk in split_page(page, settings)))


if __name__ == "__main__":
    run(main)
