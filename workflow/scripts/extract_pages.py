"""Extracts the text of one file, after fetching it if it has a URL."""

from pathlib import Path

from trailbench.corpus.extraction import extract
from trailbench.corpus.pdf import Extractor
from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.job import run
from trailbench.pipeline.rereading import record_means
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.records.documents import USUAL_READING, Document, Reading, Source
from trailbench.storage import write_json, write_lines


def main(
    corpus: str, source: Source, extractor: Extractor, reading: Reading = USUAL_READING, structured: bool = False
) -> None:
    output = CorpusFiles(corpus).pages(document_key(source.id))
    if source.url:
        from trailbench.corpus.download import DownloadError, download

        try:
            download(source.url, Path(source.path), begins=b"%PDF")
        except DownloadError as error:
            write_json(output, Document(source.id, "", [], str(error)))
            retry_if_passing(output, ["connection_error"])
            return
    write_lines(output, extract(source, extractor, reading, structured=structured))
    record_means(output, reading)


if __name__ == "__main__":
    run(main)
