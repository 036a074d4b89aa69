"""Runs the rules over FinanceBench's graded answers."""

from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.judging.calibration import by_rules, load_graded
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.storage import write_lines


def main(corpus: str, settings: FinanceBenchCorpus, cache: Path, tolerance: float) -> None:
    lines = (by_rules(graded, tolerance) for graded in load_graded(settings, cache))
    write_lines(CorpusFiles(corpus).calibration("rules"), lines)


if __name__ == "__main__":
    run(main)
