"""Writes the scores of one system's answers, by every scorer other than correctness."""

from trailbench.config.roles import Runtime
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.pipeline.runner.recorded import score_recorded
from trailbench.pipeline.runner.scoring import ScoringJob
from trailbench.storage import write_lines


def main(system: str, others: list[str], job: ScoringJob, runtime: Runtime) -> list[str]:
    scores = score_recorded(system, others, job, runtime)
    write_lines(CorpusFiles(job.corpus).scores(system), scores)
    return [score.status for score in scores]


if __name__ == "__main__":
    run(main)
