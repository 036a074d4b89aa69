"""Loads a corpus's tables into SQLite."""

from trailbench.corpus.database import load_tables
from trailbench.corpus.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run


def main(corpus: str) -> None:
    library = Library(files := CorpusFiles(corpus))
    load_tables(
        (library.document(name) for name, listed in library.listed.items() if listed.table),
        files.database,
        library.language,
    )


if __name__ == "__main__":
    run(main)
