"""Embeds a forest's passports."""

from trailbench.config.roles import EmbeddingModel, Runtime
from trailbench.forest.locating import embed_passports
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_json


def main(corpus: str, model: EmbeddingModel, runtime: Runtime) -> None:
    files = CorpusFiles(corpus)
    build = embed_passports(files, Models(runtime, indexing=True).embedder(model))
    write_json(files.index("passports"), build)
    retry_if_passing(files.passport_vectors, (kind for kind, _ in build.failed.values()))


if __name__ == "__main__":
    run(main)
