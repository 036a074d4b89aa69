"""Builds a corpus's forest from its trees."""

import gc

from trailbench.config.roles import ChatModel, Runtime
from trailbench.forest.building import build_forest
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_json


def main(corpus: str, model: ChatModel | None, runtime: Runtime) -> None:
    gc.set_threshold(1_000_000)  # nearly all that is made here lives to the end
    files = CorpusFiles(corpus)
    build, census = build_forest(files, Models(runtime, indexing=True).chat("index", model) if model else None)
    build.lapses = [problem.failure for problem in census.problems if problem.failure]
    write_json(files.index("forest"), build)
    write_json(files.census, census)
    retry_if_passing(files.forest, build.failures)


if __name__ == "__main__":
    run(main)
