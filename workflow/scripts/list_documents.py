"""Writes a corpus's manifest."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.corpus.contents import list_contents
from trailbench.corpus.library import build_manifest
from trailbench.errors import NOTHING_READABLE
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_json


def main(corpus: str, settings: Corpus, cache: Path) -> None:
    files, contents = CorpusFiles(corpus), list_contents(corpus, settings, cache)
    manifest = build_manifest(files, [source.id for source in contents.sources], contents.ignored, settings.language)
    write_json(files.manifest, manifest)
    retry_if_passing(files.manifest, [] if manifest.has_text else [NOTHING_READABLE])


if __name__ == "__main__":
    run(main)
