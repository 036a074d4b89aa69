"""Extracts the text of a batch of files, after fetching those that have a URL."""

from pathlib import Path

from trailbench.corpus.extraction import extract
from trailbench.corpus.pdf import Extractor
from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.batches import Listing, run_batch, sources_of
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.records.documents import Document, Reading, Source


def main(
    corpus: str, batch: str, listing: Listing, reading: Reading, extractor: Extractor, structured: bool, code: str
) -> None:
    files = CorpusFiles(corpus)

    def read(source: Source) -> list[Document]:
        if source.url:
            from trailbench.corpus.download import DownloadError, download

            try:
                download(source.url, Path(source.path), begins=b"%PDF")
            except DownloadError as error:
                retry_if_passing(files.pages(document_key(source.id)), ["connection_error"])
                return [Document(source.id, "", [], str(error), fault="connection_error")]
        return extract(source, extractor, reading, structured=structured)

    sources = sources_of(corpus, batch, listing, reading)
    run_batch(files.batch("pages", batch), sources, files.pages, read, reading, [extractor, structured, code])


if __name__ == "__main__":
    run(main)
