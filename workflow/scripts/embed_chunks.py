"""Embeds a corpus's chunks. It is one job, so that the model loads once; the cache spares the unchanged documents."""

from trailbench.config.roles import EmbeddingModel, Runtime
from trailbench.layout import CorpusFiles
from trailbench.models.embedder import Embedder
from trailbench.models.owner import exit_with_owner
from trailbench.models.wallet import Wallet
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.search.vectors import build_vectors
from trailbench.storage import write_json


def main(corpus: str, model: EmbeddingModel, runtime: Runtime) -> None:
    exit_with_owner()
    files, wallet = CorpusFiles(corpus), Wallet(runtime.budget_usd)
    wallet.hold_back_half()
    build = build_vectors(files, Embedder(model, runtime, wallet))
    write_json(files.index("vectors"), build)
    retry_if_passing(files.index("vectors"), (kind for kind, _ in build.failed.values()))


if __name__ == "__main__":
    run(main)
