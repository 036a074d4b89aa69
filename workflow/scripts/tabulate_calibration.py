"""Writes the calibration's tables, and its part of the report."""

from trailbench.analysis.calibration import calibration_tables
from trailbench.config.settings import Settings
from trailbench.pipeline.job import run
from trailbench.report.experiments import write_experiment_report, write_experiment_tables


def main(settings: Settings, corpus: str) -> None:
    tables = calibration_tables(corpus, settings.models.judge.name)
    write_experiment_tables("calibration", tables)
    write_experiment_report("calibration", tables, settings)


if __name__ == "__main__":
    run(main)
