"""Builds a corpus's BM25 indexes."""

from trailbench.corpus.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.search.bm25 import build_bm25
from trailbench.storage import write_json


def main(corpus: str, per_document: bool) -> None:
    files = CorpusFiles(corpus)
    write_json(files.index("bm25"), build_bm25(files, per_document=per_document, language=Library(files).language))


if __name__ == "__main__":
    run(main)
