"""Runs one retriever over all of a corpus's questions."""

from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library
from trailbench.engine.retrieving import retrieve_all
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.records.answers import Query
from trailbench.storage import read_lines, write_lines
from trailbench.systems.base.system import Components


def main(corpus: str, system: str, settings: SystemSettings, runtime: Runtime) -> list[str]:
    files = CorpusFiles(corpus)
    components = Components(Library(files), settings, Models(runtime))
    retrieved = retrieve_all(read_lines(files.queries, Query), system, components, f"{corpus}: {system} retrieves")
    write_lines(files.retrieval(system), retrieved)
    return [line.status for line in retrieved]


if __name__ == "__main__":
    run(main)
