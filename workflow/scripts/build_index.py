"""Builds one index of a corpus. The cache spares the model calls of documents that have not changed."""

from typing import Any

from trailbench.config.roles import Runtime
from trailbench.documents.library import Library
from trailbench.engine.indexes import build_index, index_named
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import converted, run


def main(
    corpus: str, name: str, settings: dict[str, Any], variant_folders: dict[str, str], runtime: Runtime
) -> list[str]:
    index, library = index_named(name), Library(CorpusFiles(corpus, variant_folders=variant_folders))
    return [*build_index(index, library, converted(index.build, settings), runtime).failures]


if __name__ == "__main__":
    run(main)
