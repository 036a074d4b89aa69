"""Has the PageIndex SDK index a corpus. The cache spares the unchanged documents."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.config.roles import ChatModel, Runtime
from trailbench.corpus.contents import list_contents
from trailbench.corpus.library import Library
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_json
from trailbench.systems.sdk.indexing import build_index


def main(corpus: str, settings: Corpus, model: ChatModel, runtime: Runtime) -> None:
    files = CorpusFiles(corpus)
    pdfs = {source.id: Path(source.path) for source in list_contents(corpus, settings, Path(runtime.cache)).sources}
    build = build_index(Library(files), pdfs, Models(runtime, indexing=True).chat("index", model), runtime.cache)
    write_json(files.index("pageindex"), build)
    retry_if_passing(files.index("pageindex"), (kind for kind, _ in build.failed.values()))


if __name__ == "__main__":
    run(main)
