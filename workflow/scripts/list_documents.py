"""Writes a corpus's manifest, with a model's descriptions of the figures if they are asked for."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.config.roles import ChatModel, Runtime
from trailbench.datasets.contents import list_contents
from trailbench.documents.library import build_manifest
from trailbench.errors import NOTHING_READABLE
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.storage import write_json


def main(corpus: str, settings: Corpus, cache: Path, describer: tuple[ChatModel, Runtime] | None = None) -> list[str]:
    files = CorpusFiles(corpus)
    contents = list_contents(corpus, settings, cache)
    manifest = build_manifest(files, contents.sources, contents.ignored, settings.language, settings.metadata)
    manifest.password_env = settings.password_env
    if describer:
        from trailbench.documents.pictures.describing import describe_figures
        from trailbench.models.pool import Models

        model, runtime = describer
        describe_figures(manifest, files, model, Models(runtime, indexing=True))
    write_json(files.manifest, manifest)
    failures = manifest.describing.failures if manifest.describing else []
    return [*failures] if manifest.has_text else [NOTHING_READABLE]


if __name__ == "__main__":
    run(main)
