"""Measures each way of locating on a corpus's questions."""

from trailbench.analysis.locating import compare_locators
from trailbench.config.roles import EmbeddingModel, Runtime
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.storage import write_lines


def main(corpus: str, model: EmbeddingModel, runtime: Runtime) -> list[str]:
    files = CorpusFiles(corpus)
    rows = compare_locators(files, Models(runtime).embedder(model))
    write_lines(files.locating, rows)
    return [row.error for row in rows if row.error]


if __name__ == "__main__":
    run(main)
