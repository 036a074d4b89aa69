"""Writes a corpus's manifest."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.datasets.contents import list_contents
from trailbench.documents.library import build_manifest
from trailbench.errors import NOTHING_READABLE
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.storage import write_json


def main(corpus: str, settings: Corpus, cache: Path) -> list[str]:
    files, contents = CorpusFiles(corpus), list_contents(corpus, settings, cache)
    manifest = build_manifest(files, contents.sources, contents.ignored, settings.language, settings.metadata)
    write_json(files.manifest, manifest)
    return [] if manifest.has_text else [NOTHING_READABLE]


if __name__ == "__main__":
    run(main)
