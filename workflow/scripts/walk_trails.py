"""Runs the trail experiment for one system."""

from trailbench.config.experiments import TrailSettings
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.corpus.library import Library
from trailbench.experiments.trails import subjects
from trailbench.experiments.trails.passes import load_asked, run_passes
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_lines
from trailbench.systems.kit.system import Bench


def main(
    corpus: str,
    system: str,
    settings: SystemSettings,
    trails: TrailSettings,
    models: dict[str, ChatModel],
    tolerance: float,
    sample: int | None,
    seed: int,
    runtime: Runtime,
) -> None:
    files = CorpusFiles(corpus)
    bench = Bench(Library(files), settings, Models(runtime))
    subject = subjects.agent(bench, models["answer"], models["judge"], tolerance) if models else subjects.scout(bench)
    hunts = list(run_passes(subject, bench.forest, load_asked(files, sample, seed), trails, seed))
    write_lines(files.trails(system), hunts)
    retry_if_passing(files.trails(system), (hunt.status for hunt in hunts))


if __name__ == "__main__":
    run(main)
