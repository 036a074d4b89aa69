"""Writes the built-in corpus."""

from trailbench.datasets.builtin.generate import write_corpus
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run


def main(corpus: str, sizes: dict[str, int]) -> None:
    try:
        write_corpus(CorpusFiles(corpus).generated, **sizes)
    except ValueError as error:
        raise TrailbenchError(f"corpora.{corpus}: {error}") from error


if __name__ == "__main__":
    run(main)
