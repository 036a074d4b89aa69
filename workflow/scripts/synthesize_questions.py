"""Attempts questions for a corpus, and records how each attempt fared."""

from trailbench.config.corpora import Scope
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.synthesis import SynthesisSettings
from trailbench.config.systems import SystemSettings
from trailbench.corpus.library import Library
from trailbench.experiments.synthesis.rounds import Synthesis
from trailbench.languages import Language
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_lines


def main(
    corpus: str,
    scope: Scope,
    language: Language,
    settings: SynthesisSettings,
    systems: dict[str, SystemSettings],
    writer: ChatModel,
    answer: ChatModel,
    judge: ChatModel,
    tolerance: float,
    seed: int,
    runtime: Runtime,
) -> None:
    files = CorpusFiles(corpus)
    synthesis = Synthesis(Library(files), language, settings, writer, answer, judge, tolerance)
    candidates = synthesis.run(scope, systems, Models(runtime, indexing=True), seed)
    write_lines(files.candidates, candidates)
    retry_if_passing(files.candidates, (kind for candidate in candidates for kind in candidate.failures))


if __name__ == "__main__":
    run(main)
