"""Runs the model judge over a sample of FinanceBench's graded answers."""

from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.roles import ChatModel, Runtime
from trailbench.judging.calibration import by_model, load_graded
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_lines


def main(
    corpus: str,
    settings: FinanceBenchCorpus,
    model: ChatModel,
    tolerance: float,
    sample: int,
    seed: int,
    runtime: Runtime,
) -> None:
    output, chat = CorpusFiles(corpus).calibration("judge"), Models(runtime).chat("judge", model)
    lines = by_model(load_graded(settings, Path(runtime.cache)), chat, tolerance, sample, seed)
    write_lines(output, lines)
    retry_if_passing(output, (line.status for line in lines))


if __name__ == "__main__":
    run(main)
